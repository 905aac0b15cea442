// The aliases that encode with no sysfs. Expected values are from the drivers of Linux 7.3, whose files are named.
// tests/vm/x86/sysfs_test.cpp compares x86 core PMUs with the running driver.
#include <gtest/gtest.h>
#include <pmucat/decode.hpp>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

void expect_scale(const std::string& cpu, std::string_view event, double scale, std::string_view unit) {
  const Machine machine = model(cpu);
  const Encoding encoding = machine.encode_all(event).value().front();
  EXPECT_DOUBLE_EQ(encoding.scale, scale) << event;
  EXPECT_EQ(encoding.unit, unit) << event;
}

// intel/uncore_snbep.c
TEST(DriverAliases, FollowEachServersMemoryController) {
  expect_encodings(model("ivytown"), {{"uncore_imc/clockticks/", "uncore_imc:0xff"},
                                      {"uncore_imc/cas_count_write/", "uncore_imc:0xc04"}});
  expect_encodings(model("skylakex"), {{"uncore_imc/clockticks/", "uncore_imc:0"},
                                       {"uncore_imc/cas_count_read/", "uncore_imc:0x304"},
                                       {"imc_3/cas_count_read,edge=1/", "uncore_imc_3:0x40304"},
                                       {"cas_count_read", "uncore_imc:0x304"}});
  expect_encodings(model("icelakex"), {{"uncore_imc/cas_count_read/", "uncore_imc:0xf04"}});
  expect_encodings(model("sapphirerapids"),
                   {{"uncore_imc/clockticks/", "uncore_imc:0x1"}, {"uncore_imc/cas_count_read/", "uncore_imc:0xcf05"}});
  expect_encodings(model("graniterapids"), {{"uncore_imc/cas_count_write_sch1/", "uncore_imc:0xf006"},
                                            {"uncore_imc/cas_count_read/", "not_on_this_cpu"}});
  expect_scale("skylakex", "uncore_imc/cas_count_read/", 64.0 / (1 << 20), "MiB");
}

TEST(DriverAliases, NameFreeRunningCounters) {
  expect_encodings(model("skylakex"), {{"uncore_iio_free_running/bw_out_port0/", "uncore_iio_free_running:0x24ff"}});
  expect_encodings(model("icelakex"), {{"uncore_imc_free_running/read/", "uncore_imc_free_running:0x20ff"},
                                       {"uncore_iio_free_running/bw_out_port0/", "not_on_this_cpu"}});
  expect_scale("skylakex", "uncore_iio_free_running/bw_in_port0/", 3.814697266e-6, "MiB");
  expect_scale("icelakex", "uncore_iio_free_running/bw_in_port0/", 3.0517578125e-5, "MiB");
}

// intel/uncore_snb.c
TEST(DriverAliases, FollowEachClientsMemoryController) {
  expect_encodings(model("skylake"), {{"uncore_imc/data_writes/", "uncore_imc:0x2"}});
  expect_encodings(model("alderlake"), {{"uncore_imc_free_running/data_read/",
                                         "uncore_imc_free_running_0:0x20ff, uncore_imc_free_running_1:0x20ff"},
                                        {"uncore_clock/clockticks/", "uncore_clock:0xff"}});
}

// msr.c
TEST(DriverAliases, GiveEachVendorItsOwnMsrs) {
  expect_encodings(model("skylakex"),
                   {{"msr/tsc/", "msr:0"}, {"msr/smi/", "msr:0x4"}, {"msr/irperf/", "not_on_this_cpu"}});
  expect_encodings(model("amdzen4"), {{"msr/irperf/", "msr:0x6"}, {"msr/smi/", "not_on_this_cpu"}});
  expect_encodings(model("neoverse-n1"), {{"msr/tsc/", "unknown_pmu"}});
}

// rapl.c
TEST(DriverAliases, MeasureEnergyInTheModelsDomains) {
  expect_encodings(model("skylakex"), {{"power/energy-ram/", "power:0x3"}, {"power/energy-gpu/", "not_on_this_cpu"}});
  expect_encodings(model("amdzen4"),
                   {{"power/energy-pkg/", "power:0x2"}, {"power_core/energy-core/", "power_core:0x1"}});
  expect_encodings(model("nehalemep"), {{"power/energy-pkg/", "unknown_pmu"}});
  expect_scale("skylakex", "power/energy-pkg/", 0x1p-32, "Joules");
}

// intel/cstate.c
TEST(DriverAliases, NumberACStateByItsPmu) {
  expect_encodings(model("sierraforest"), {{"cstate_core/c6-residency/", "cstate_core:0x2"},
                                           {"cstate_module/c6-residency/", "cstate_module:0"},
                                           {"cstate_pkg/c2-residency/", "cstate_pkg:0"},
                                           {"cstate_pkg/c10-residency/", "not_on_this_cpu"}});
}

// include/linux/perf/arm_pmuv3.h
TEST(DriverAliases, GiveEveryArmCoreTheRequiredEvents) {
  for (const std::string cpu : {"cortex-a53", "thunderx2", "hip08", "neoverse-n1"}) {
    const Machine machine = model(cpu);
    for (const auto& [name, code] : {std::pair{"SW_INCR", 0x0U},
                                     {"L1D_CACHE_REFILL", 0x3U},
                                     {"L1D_CACHE", 0x4U},
                                     {"INST_RETIRED", 0x8U},
                                     {"BR_MIS_PRED", 0x10U},
                                     {"CPU_CYCLES", 0x11U},
                                     {"BR_PRED", 0x12U}}) {
      EXPECT_EQ(machine.encode(name).value().config[0], code) << cpu << ' ' << name;
    }
  }
  expect_encodings(model("cortex-a53"), {{"inst_spec", "not_on_this_cpu"}});
}

TEST(DriverAliases, GiveThemToAnArmCoreThatHasNoTableToo) {
  expect_encodings(
      model("0x410fd810"),
      {{"INST_RETIRED:u", "armv8_pmuv3:0x8 -k -h"}, {"inst_spec", "armv8_pmuv3:0x1b"}, {"ld_spec", "unknown_cpu"}});
}

TEST(DriverAliases, LeaveARawCodeItsMeaning) { expect_encodings(model("icelakex"), {{"read", "4:0xead"}}); }

TEST(DriverAliases, CountPerTaskOnlyOnMsr) {
  const Machine machine = model("skylakex");
  EXPECT_FALSE(machine.encode("msr/tsc/").value().cpu_wide);
  EXPECT_TRUE(machine.encode("power/energy-pkg/").value().cpu_wide);
}

TEST(DriverAliases, AreDecodedWithTheirPmuAndAfterTheVendorsNames) {
  const auto answers = decode(model("skylakex"), "event=0x4,umask=0x3").value();
  EXPECT_EQ(answers.front().event, "llc_misses.mem_read");
  EXPECT_EQ(answers.back().event, "uncore_imc/cas_count_read/");
}

TEST(DriverAliases, GiveWayToTheKernels) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).intel_pmu("uncore_imc_0", 12, {{"events/cas_count_read", "event=0x77"}});
  expect_encodings(sysfs.open("skylakex"), {{"uncore_imc/cas_count_read/", "12:0x77"},
                                            {"uncore_imc/cas_count_write/", "pmu_absent"},
                                            {"tx-start", "pmu_absent"},
                                            {"msr/tsc/", "pmu_absent"},
                                            {"power/energy-pkg/", "pmu_absent"}});
}

}  // namespace
}  // namespace pmucat::test
