// Terms beyond a PMU's fields, what sysfs says beside an alias, and Intel's names for both.
#include <gtest/gtest.h>

#include <cstring>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

Machine with_spe(FakeSysfs& sysfs) {
  sysfs.pmu("arm_spe_0", {{"type", "42"},
                          {"cpumask", "0-3"},
                          {"format/ts_enable", "config:0"},
                          {"format/inv_data_src_filter", "config4:0-63"}});
  return sysfs.open("neoverse-n1");
}

TEST(CpuTerm, UnitesNumbersAndRanges) {
  const Machine machine = model("skylakex");
  EXPECT_EQ(machine.encode("cycles/cpu=0x3/").value().cpu, 3U);
  const Encoding several = machine.encode("cycles/cpu=5-6,cpu=1,cpu=4/u").value();
  EXPECT_EQ(several.cpu_list, "1,4-6");
  EXPECT_FALSE(several.cpu);
  EXPECT_EQ(canonical(several), "cycles/cpu=1,cpu=4-6/u");
  expect_encodings(machine, {{"cycles/cpu=3-1/", "out_of_range"},
                             {"cycles/cpu=9999/", "out_of_range"},
                             {"cycles/cpu=nothing/", "unknown_pmu"},
                             {"cycles/cpu/", "missing_parameter"}});
}

TEST(CpuTerm, TakesAPmusCpusOrWithNoSysfsKeepsItsName) {
  FakeSysfs sysfs;
  EXPECT_EQ(with_spe(sysfs).encode("faults/cpu=arm_spe_0/").value().cpu_list, "0-3");
  const Machine no_sysfs = model("alderlake");
  EXPECT_EQ(no_sysfs.encode("faults/cpu=cpu_atom/").value().cpu_list, "cpu_atom");
  EXPECT_EQ(encoded(no_sysfs, "faults/cpu=cpu_atom,cpu=1/"), "unsupported");
}

TEST(Config4, ReachesAnAttrThatIsLargeEnough) {
  FakeSysfs sysfs;
  const Machine machine = with_spe(sysfs);
  const Encoding encoding = machine.encode("arm_spe/inv_data_src_filter=5,ts_enable/u").value();
  EXPECT_EQ(canonical(encoding), "arm_spe_0/ts_enable=1,inv_data_src_filter=0x5/u");
  EXPECT_FALSE(encoding.cpu_wide);
  std::uint64_t words[18];
  EXPECT_EQ(to_attr(encoding, reinterpret_cast<perf_event_attr*>(words), 136).error().code, Code::out_of_range);
  ASSERT_TRUE(to_attr(encoding, reinterpret_cast<perf_event_attr*>(words), 144));
  EXPECT_EQ(words[17], 5U);
}

TEST(Aliases, SayThatTheyAreLevelsOrCountOnceAPackage) {
  FakeSysfs sysfs;
  sysfs.pmu("dwc_rootport_abc", {{"type", "42"},
                                 {"format/event", "config:0-7"},
                                 {"events/a", "event=1"},
                                 {"events/a.snapshot", "1"},
                                 {"events/b", "event=2"},
                                 {"events/b.per-pkg", "1"}});
  const auto all = sysfs.open("neoverse-n1").encode_all("dwc_rootport/a/,dwc_rootport/b/").value();
  EXPECT_TRUE(all[0].snapshot && !all[0].per_package);
  EXPECT_TRUE(all[1].per_package && !all[1].snapshot);
}

TEST(Instances, MayHaveTwoNumbers) {
  FakeSysfs sysfs;
  sysfs.pmu("hisi_sccl1_ddrc0_1", {{"type", "42"}, {"format/event", "config:0-7"}});
  EXPECT_EQ(encoded(sysfs.open("hip08"), "hisi_sccl1_ddrc/event=3/"), "42:0x3");
}

TEST(IntelSpelling, TakesAnyThreadAndTransactionSuffixes) {
  expect_encodings(model("skylakex"), {{"CPU_CLK_UNHALTED.THREAD_P:amt1", "4:0x20003c"},
                                       {"CPU_CLK_UNHALTED.THREAD_P:tx", "4:0x10000003c"},
                                       {"CPU_CLK_UNHALTED.THREAD_P:tx:cp", "4:0x30000003c"}});
}

TEST(IntelSpelling, TakesTheMetricsRegistersNamesOnCoresThatHaveIt) {
  EXPECT_EQ(encoded(model("alderlake"), "PERF_METRICS.RETIRING"), "4:0x8000");
  EXPECT_EQ(encoded(model("sapphirerapids"), "cpu/perf_metrics.memory_bound/u"), "4:0x8700 -k -h");
  EXPECT_EQ(encoded(model("icelakex"), "PERF_METRICS.MEMORY_BOUND"), "not_on_this_cpu");
  EXPECT_EQ(encoded(model("sierraforest"), "PERF_METRICS.RETIRING"), "not_on_this_cpu");
}

}  // namespace
}  // namespace pmucat::test
