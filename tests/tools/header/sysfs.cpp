// What a header leaves to the running kernel, and what it will not guess.
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"
#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

TEST(HeaderSysfs, ReadsEachMatchingAliasOnACpuThatNoTableHas) {
  const Probe probe(make_header({"imc/CAS_count_read*/"}).out);
  FakeSysfs sysfs;
  const auto answer = [&] { return probe.answers("GenuineIntel-99-1-0 " + sysfs.path().string()); };
  EXPECT_THAT(answer(), testing::EndsWith(": -7\n"));
  sysfs.intel_pmu("uncore_imc_3", 20);
  EXPECT_THAT(answer(), testing::EndsWith(": -4\n"));
  sysfs.pmu("uncore_imc_3", {{"events/cas_count_read_sch0", "event=0x05,umask=0xcf"},
                             {"events/cas_count_read_sch0.scale", "2.5e-1"},
                             {"events/cas_count_read_sch0.unit", "MiB"},
                             {"events/cas_count_read_sch1", "event=0x06,umask=0xcf,edge"}});
  EXPECT_THAT(answer(), testing::ContainsRegex("28. 1 0.25 'MiB' 14,0,0,0,..,0,0,0,5,cf,0,.* 1 1 '' 14,.*,6,cf,4,"));
  sysfs.pmu("uncore_imc_3", {{"events/cas_count_read_sch1", "event=0x106"}});
  EXPECT_THAT(answer(), testing::EndsWith(": -14\n"));
}

TEST(HeaderSysfs, FindsAnUncorePmuUnderItsOtherName) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("uncore_hbm_1", 20);
  EXPECT_THAT(Probe(make_header({"unc_mchbm_cas_count.rd"}).out).answers("sapphirerapids " + sysfs.path().string()),
              testing::HasSubstr(": uncore_hbm_1 [0,28] 1 "));
}

TEST(HeaderSysfs, LeavesOutACoreTypeThatHasNoCpu) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4, {{"cpus", "0-11"}}).intel_pmu("cpu_atom", 10, {{"cpus", ""}});
  const std::string answer = Probe(make_header({"cycles"}).out).answers("alderlake " + sysfs.path().string());
  EXPECT_THAT(answer, testing::HasSubstr("cpu_core [0-11]"));
  EXPECT_THAT(answer, testing::Not(testing::HasSubstr("cpu_atom")));
}

TEST(HeaderSysfs, TakesAnArchitecturalEventOnAnyArmCoreThatListsIt) {
  const Probe probe(make_header({"l2d_cache_refill"}).out);
  FakeSysfs sysfs;
  const std::string tree = ' ' + sysfs.path().string() + '\n';
  const std::string machines = "neoverse-n1" + tree + "0x00000000410ffff0" + tree;
  sysfs.pmu("armv8_pmuv3_0", {{"type", "8"}, {"cpus", "0-1"}, {"events/cpu_cycles", "event=0x0011"}});
  EXPECT_EQ(probe.answers(machines), "l2d_cache_refill: -4\nl2d_cache_refill: -4\n");
  sysfs.pmu("armv8_pmuv3_0", {{"events/l2d_cache_refill", "event=0x0017"}});
  EXPECT_THAT(probe.answers(machines), testing::ContainsRegex("(: armv8_pmuv3_0 .0-1. 0 1 '' 8,.*,17,.*){2}"));
}

TEST(HeaderSysfs, GivesAnUnknownAmdModelCodesOnlyIfAModelIsNamed) {
  EXPECT_EQ(Probe(make_header({"ex_ret_brn"}).out).answers("AuthenticAMD-25-F0-0 -"), "ex_ret_brn: -5\n");
  EXPECT_THAT(Probe(make_header({"ex_ret_brn"}).out).answers("amdzen4 -"), testing::HasSubstr(": cpu "));
  EXPECT_EQ(make_header({"--cpu", "AuthenticAMD-25-F0-0", "ex_ret_brn"}).status, 2);
}

TEST(HeaderSysfs, RefusesAWildcardOverAliasesThatMayOverlap) {
  for (const char* event : {"power/energy-*/", "gadget/bytes*/"}) EXPECT_EQ(make_header({event}).status, 1) << event;
}

TEST(HeaderSysfs, AndTheLibraryGiveArmCoreTypesTheirOwnCodesBeforeLinux66) {
  const TempDir root;
  for (const std::string cpu : {"0", "1"}) {
    const std::string pmu = "sys/bus/event_source/devices/armv8_pmuv3_" + cpu;
    root.write(pmu + "/type", "1" + cpu);
    root.write(pmu + "/cpus", cpu);
    root.write(pmu + "/format/event", "config:0-15");
    root.write(pmu + "/events/cpu_cycles", "event=0x0011");
    root.write("sys/devices/system/cpu/cpu" + cpu + "/regs/identification/midr_el1",
               cpu == "0" ? "0x410fd050" : "0x410fd0b0");
  }
  const std::string sysfs = root.path() / "sys";
  const Probe probe(make_header({"cycles"}).out);
  root.write("proc/sys/kernel/osrelease", "6.1.0-37-arm64\n");
  EXPECT_EQ(encoded(Machine::open({.sysfs = sysfs}).value(), "cycles"), "10:0x11, 11:0x11");
  EXPECT_THAT(probe.answers("cortex-a55 " + sysfs),
              testing::ContainsRegex("'' a,0,0,0,..,0,0,0,11,.*'' b,0,0,0,..,0,0,0,11,"));
  root.write("proc/sys/kernel/osrelease", "6.12.38+deb13-arm64\n");
  EXPECT_EQ(encoded(Machine::open({.sysfs = sysfs}).value(), "cycles"), "0:0xa00000000, 0:0xb00000000");
  EXPECT_THAT(probe.answers("cortex-a55 " + sysfs), testing::ContainsRegex("'' 0,0,0,0,..,0,0,0,0,0,0,0,a,"));
}

}  // namespace
}  // namespace pmucat::test
