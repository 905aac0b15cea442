// The fields and PMUs that a model has with no sysfs. Expected values are from the drivers of Linux 7.3.
// tests/vm/x86/sysfs_test.cpp compares x86 core PMUs with the running driver.
#include <gtest/gtest.h>
#include <pmucat/tables.hpp>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

/// A model from a tree in Intel's layout that has only these uncore events.
Machine from_intel_tree(const TempDir& tree, const std::string& name, const std::string& id,
                        const std::string& events) {
  const std::string file = "/X/events/" + name;
  tree.write("mapfile.csv", "Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name\n" + id +
                                ",V1," + file + "_core.json,core,,,\n" + id + ",V1," + file +
                                "_uncore.json,uncore,,,\n");
  tree.write(file.substr(1) + "_core.json", R"({"Header":{},"Events":[{"EventName":"A.B","EventCode":"0xc4"}]})");
  tree.write(file.substr(1) + "_uncore.json", R"({"Header":{},"Events":[)" + events + "]}");
  return Machine::open({.cpu = name, .tables = open_tables({tree.path().string()}).value()}).value();
}

// intel/uncore_snb.c, intel/uncore_discovery.c
TEST(DriverLayouts, ChangeTheMemoryControllerWithPantherLake) {
  expect_encodings(model("lunarlake"), {{"uncore_imc/event=0x22,chmask=1/", "uncore_imc:0x122"}});
  for (const std::string cpu : {"pantherlake", "novalake"}) {
    expect_encodings(model(cpu), {{"uncore_imc/event=0x22,umask=0x10,inv,thresh=2/", "uncore_imc:0x2801022"},
                                  {"uncore_imc/event=0x22,chmask=1/", "unknown_term"}});
  }
}

TEST(DriverLayouts, CountPantherLakesSocketClockOnTheCncu) {
  expect_encodings(model("pantherlake"), {{"unc_clock.socket", "uncore_cncu:0xff"}});
}

TEST(DriverLayouts, KeepLunarLakesSocketClockOffTheSncuWhichHasNoFixedCounter) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4).intel_pmu("cpu_atom", 10).intel_pmu("uncore_sncu", 12);
  expect_encodings(sysfs.open("lunarlake"), {{"unc_clock.socket", "pmu_absent"}});
}

// intel/uncore_snbep.c
TEST(DriverLayouts, HaveOutboundBandwidthCountersOnlyAfterIceLake) {
  const std::string event = R"({"Unit":"IIO","EventName":"UNC_IIO_BANDWIDTH_OUT.PART1_FREERUN","EventCode":"0",
                                "Counter":"10","CounterType":"FREERUN"})";
  const std::string name = "unc_iio_bandwidth_out.part1_freerun";
  const TempDir old_tree;
  const TempDir new_tree;
  EXPECT_EQ(encoded(from_intel_tree(old_tree, "icelakex", "GenuineIntel-6-6A", event), name), "not_on_this_cpu");
  EXPECT_EQ(encoded(from_intel_tree(new_tree, "sapphirerapids", "GenuineIntel-6-8F", event), name),
            "uncore_iio_free_running:0x31ff");
}

TEST(DriverLayouts, AreReadyForATableOfDiamondRapids) {
  const TempDir tree;
  const Machine machine = from_intel_tree(tree, "diamondrapids", "GenuineIntel-19-1", R"(
      {"Unit":"IMC","EventName":"UNC_M_X","EventCode":"0x1"},
      {"Unit":"CXLCM","EventName":"UNC_CXLCM_X","EventCode":"0x1"},
      {"Unit":"CBO","EventName":"UNC_CBO_X","EventCode":"0x1"})");
  expect_encodings(machine, {{"uncore_imc/event=1,thresh=0x200/", "uncore_imc:0x100000001"},
                             {"uncore_cxlcm/event=1,inv,thresh=1,port_en=2/", "uncore_cxlcm:0x200a00001"},
                             {"unc_cbo_x", "uncore_cbo:0x1"},
                             {"topdown-mem-bound", "4:0x8700"},
                             {"cpu/event=0x2a,offcore_rsp=1/", "unknown_term"}});
}

// riscv_pmu_sbi.c, generic-compat-pmu.c
TEST(DriverLayouts, BoundTheEventCodeAsTheDriverDoes) {
  expect_encodings(model("u74"), {{"cpu/event=0x80000000000000/", "4:0x80000000000000"}});
  expect_encodings(model("compat"), {{"cpu/pmc=6,pmcxsel=0xf4/", "4:0x600f4"}, {"cpu/unit=1/", "unknown_term"}});
}

}  // namespace
}  // namespace pmucat::test
