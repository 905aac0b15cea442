// The models whose only table is libpfm's. Codes are libpfm's, and counters are those of Linux's drivers.
#include <pmucat/fit.hpp>
#include <pmucat/list.hpp>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

Fits fits_on(const char* cpu, std::string_view events) { return fit(model(cpu), events, {true, false}).value().fits; }

TEST(LibpfmModels, AreFoundByIdAndListTheirEvents) {
  EXPECT_EQ(model("AuthenticAMD-21-2-0").model(), "amdfam15h");
  EXPECT_EQ(model("AuthenticAMD-22-30-1").model(), "amdfam16h");
  EXPECT_EQ(model("0x412fc09a").model(), "cortex-a9");
  EXPECT_THAT(list_events(model("cortex-a7"), {.pattern = "prefetch_linefill*"}).value(), testing::SizeIs(2));
}

TEST(LibpfmModels, HaveWhatLlvmExegesisCounts) {
  expect_encodings(model("bdver2"), {{"cpu_clk_unhalted", "4:0x76"},
                                     {"retired_uops", "4:0xc1"},
                                     {"dispatched_fpu_ops:ops_pipe3", "4:0x800"},
                                     {"dispatched_fpu_ops:ops_dual_pipe0", "4:0x1000"}});
  expect_encodings(model("btver2"), {{"cpu_clk_unhalted", "4:0x76"}, {"dispatched_fpu:pipe1", "4:0x200"}});
}

TEST(LibpfmModels, CombineUmasksByLibpfmsGroups) {
  expect_encodings(model("amdfam15h"), {{"READ_REQUEST_TO_L3_CACHE:PREFETCH:CORE_0", "amd_nb:0x4000008e0"},
                                        {"READ_REQUEST_TO_L3_CACHE:CORE_1:CORE_2", "conflict"},
                                        {"DISPATCHED_FPU_OPS:0x11", "4:0x1100"}});
  expect_encodings(model("amdfam10h"), {{"HYPERTRANSPORT_LINK2:SUBLINK_MASK:DATA_DWORD_SENT", "4:0x82f8"}});
}

// amd_get_event_constraints_f15h.
TEST(LibpfmModels, HaveTheCountersOfFamily15h) {
  EXPECT_EQ(fits_on("amdfam15h", "r076,r080,r081,r0c0,r0c1,r0c2"), Fits::yes);
  EXPECT_EQ(fits_on("amdfam15h", "r076,r080,r081,r082"), Fits::no);
  EXPECT_EQ(fits_on("amdfam15h", "r100,r200,r1000"), Fits::yes);
  EXPECT_EQ(fits_on("amdfam15h", "r1100,r103"), Fits::no);
  EXPECT_EQ(fits_on("amdfam15h", "r331"), Fits::no);
  EXPECT_EQ(fits_on("amdfam16h", "r076,r080,r081,r082"), Fits::yes);
  EXPECT_EQ(fits_on("amdfam16h", "r076,r080,r081,r082,r0c0"), Fits::no);
}

// armv7pmu_get_event_idx gives the cycle counter to 0xff alone, and Cortex-A9 has no set_event_filter.
TEST(LibpfmModels, HaveTheCountersOfArmv7) {
  EXPECT_EQ(fits_on("cortex-a7", "cycles,r1,r2,r3,r4"), Fits::yes);
  EXPECT_EQ(fits_on("cortex-a7", "r11,r1,r2,r3,r4"), Fits::no);
  EXPECT_EQ(fits_on("cortex-a15", "cycles:u"), Fits::yes);
  EXPECT_EQ(fits_on("cortex-a9", "cycles:u"), Fits::no);
}

TEST(LibpfmModels, GiveAnArmv7PmuItsOwnTable) {
  FakeSysfs sysfs;
  sysfs.pmu("armv7_cortex_a9", {{"type", "8"}, {"cpus", "0"}, {"format/event", "config:0-7"}});
  expect_encodings(sysfs.open("0x412fc09a"),
                   {{"inst_out_of_rename_stage", "8:0x68"}, {"inst_retired", "not_on_this_cpu"}});
}

}  // namespace
}  // namespace pmucat::test
