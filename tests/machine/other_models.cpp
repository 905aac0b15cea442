// A CPU gets no codes that are another's.
#include <pmucat/constant_encoding.hpp>
#include <pmucat/counters.hpp>
#include <pmucat/group.hpp>
#include <pmucat/models/power10.hpp>

#include "lib/machine/host_model.hpp"
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

template <typename T>
bool is_other_cpus(const Result<T>& opened) {
  return !opened && opened.error().code == Code::not_on_this_cpu;
}

/// Makes the tree that of an arm64 host whose first CPU has this MIDR.
Machine arm_host(FakeSysfs& sysfs, const std::string& midr) {
  sysfs.write("devices/system/cpu/cpu0/regs/identification/midr_el1", midr + '\n');
  sysfs.pmu("armv8_pmuv3_0", {{"type", "8"}, {"cpus", "0"}, {"format/event", "config:0-15"}});
  return sysfs.open("");
}

TEST(NamedModel, MustBeTheCpusOwnIfTheTablesKnowTheCpu) {
  EXPECT_TRUE(machine::check_cpu_is("GenuineIntel-6-55-4", "skylakex"));
  EXPECT_TRUE(machine::check_cpu_is("0x00000000410fd490", "neoverse-n2"));
  for (const char* other : {"cascadelakex", "amdzen4", "power10", "only-in-a-users-table"}) {
    EXPECT_TRUE(is_other_cpus(machine::check_cpu_is("GenuineIntel-6-55-4", other))) << other;
  }
}

TEST(NamedModel, IsBelievedOfAnUnknownCpuOfItsVendorAndArchitecture) {
  using Pair = std::pair<const char*, const char*>;
  for (const auto& [id, name] : {Pair{"GenuineIntel-6-FE-0", "skylakex"}, Pair{"AuthenticAMD-26-F0-0", "amdzen5"},
                                 Pair{"0x410fd0c0", "pmuv3"}, Pair{"0x410ffff0", "neoverse-n1"}}) {
    EXPECT_TRUE(machine::check_cpu_is(id, name)) << id;
  }
  for (const auto& [id, name] : {Pair{"GenuineIntel-6-FE-0", "amdzen4"}, Pair{"AuthenticAMD-26-F0-0", "skylakex"},
                                 Pair{"0x410ffff0", "power10"}, Pair{"0x611f0320", "neoverse-n1"}}) {
    EXPECT_TRUE(is_other_cpus(machine::check_cpu_is(id, name))) << id;
  }
}

#ifndef __powerpc__
TEST(NamedModel, OpensNoCodeOnAnotherHost) {
  const Machine power = model("power10");
  for (const char* event : {"PM_CYC", "r100f0", "cpu/event=0x100f0/"}) {
    EXPECT_TRUE(is_other_cpus(Group::open(power, event))) << event;
    EXPECT_TRUE(is_other_cpus(Counters::open(power, event))) << event;
    EXPECT_TRUE(is_other_cpus(open_counter(power.encode(event).value(), {}))) << event;
  }
  constexpr Encoding constant = encoding_of<"power10">("pm_cyc");
  EXPECT_TRUE(is_other_cpus(Group::open({constant})));
  EXPECT_TRUE(is_other_cpus(Group::open("power10::PM_CYC")));
  // These go to the kernel, which may have its own reasons to refuse them.
  for (const char* event : {"cycles:u", "page-faults:u"}) EXPECT_FALSE(is_other_cpus(Group::open(power, event)));
}
#endif

TEST(Prefix, OfAnotherModelIsRefusedOnAKnownHost) {
  FakeSysfs sysfs;
  expect_encodings(arm_host(sysfs, "0x00000000410fd0c0"), {{"arm_n1::INST_RETIRED", "8:0x8"},
                                                           {"arm_n2::INST_RETIRED", "not_on_this_cpu"},
                                                           {"cycles,skx::L2_RQSTS:MISS", "not_on_this_cpu"}});
}

TEST(Prefix, NamesTheModelOfAnUnknownHostForTheWholeList) {
  FakeSysfs sysfs;
  expect_encodings(arm_host(sysfs, "0x00000000410ffff0"),
                   {{"l1d_cache_rd", "unknown_cpu"},
                    {"l1d_cache_rd,neoverse-n1::l1d_cache_wr", "8:0x40, 8:0x41"},
                    {"neoverse-n1::l1d_cache_rd,neoverse-v1::l1d_cache_rd", "conflict"},
                    {"skx::L2_RQSTS:MISS", "not_on_this_cpu"}});
}

TEST(UnknownAmdModel, GetsOnlyTheEventsOnWhichItsFamilyAgrees) {
  const Machine unknown = model("AuthenticAMD-26-F0-0");
  EXPECT_EQ(unknown.model(), "");
  EXPECT_EQ(encoded(unknown, "ex_ret_instr"), "4:0xc0");
  const char* event = "ls_dmnd_fills_from_sys.all";
  ASSERT_NE(encoded(model("amdzen5"), event), encoded(model("amdzen6"), event));
  EXPECT_EQ(encoded(unknown, event), "unknown_cpu");
  EXPECT_THAT(refusal(unknown, event).message, HasSubstr("amdzen6::ls_dmnd_fills_from_sys.all"));
}

// In drivers/perf/apple_m1_cpu_pmu.c, 0x8 counts page walks for data.
TEST(AppleCore, DoesNotGetArmsArchitecturalCodes) {
  EXPECT_EQ(encoded(model("0x611f0320"), "inst_retired"), "not_on_this_cpu");
  EXPECT_EQ(encoded(model("0x410ffff0"), "inst_retired"), "armv8_pmuv3:0x8");
}

}  // namespace
}  // namespace pmucat::test
