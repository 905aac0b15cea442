// One list of metrics on many machines: guests, hybrid CPUs, and CPUs with no table.
#include <gmock/gmock.h>
#include <pmucat/metrics.hpp>
#include <pmucat/tables.hpp>

#include <algorithm>
#include <cmath>

#include "tests/support/fake_sysfs.hpp"
#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Machine cpu(const std::string& name) { return Machine::open({.cpu = name}).value(); }

/// To three decimals, and -1 for one that is unknown. The run took 2 seconds.
std::vector<double> values(const Machine& machine, const std::string& names, const std::string& counts,
                           const std::string& set = "") {
  const MetricReport report = evaluate_metrics(machine, names, counts, {.set = "duration_time=2," + set}).value();
  std::vector<double> all;
  for (const MetricValue& one : report.rows.at(0).values) all.push_back(std::round(one.value.value_or(-1) * 1e3) / 1e3);
  return all;
}

TEST(Guest, HasTwoLevelsOfTopDownFromGeneralCounters) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4, {{"events/cpu-cycles", "event=0x3c"}});
  for (const char* model : {"icelakex", "sapphirerapids", "graniterapids"}) {
    const MetricPlan plan = MetricPlan::make(sysfs.open(model), "topdown,topdown_l2").value();
    EXPECT_THAT(std::string(plan.events()), Not(HasSubstr("topdown-")));
    for (const Metric& metric : plan.metrics()) EXPECT_FALSE(metric.error) << model << " " << metric.name;
  }
  const std::string counts =
      "6000,,topdown.slots_p\n1200,,uops_retired.slots\n660,,idq_bubbles.core\n3900,,topdown.backend_bound_slots\n"
      "60,,int_misc.uop_dropping\n70,,idq_bubbles.cycles_0_uops_deliv.core\n240,,topdown.br_mispredict_slots\n"
      "3000,,topdown.memory_bound_slots\n300,,uops_retired.heavy\n";
  EXPECT_THAT(values(cpu("sapphirerapids"), "topdown", counts), ElementsAre(10, 5, 65, 20));
  EXPECT_THAT(values(cpu("sapphirerapids"), "topdown_l2", counts),
              ElementsAre(10, 5, 65, 20, 6, 4, 4, 1, 50, 15, 5, 15));
}

TEST(Guest, TakesTheWidthOfAnArmCoreFromItsModel) {
  const std::string counts = "1000,,cpu_cycles\n2000,,stall_slot_backend\n0,,br_mis_pred\n";
  FakeSysfs sysfs;
  sysfs.pmu("armv8_pmuv3_0", {{"type", "8"}, {"cpus", "0"}, {"format/event", "config:0-15"}, {"caps/slots", "0x0"}});
  EXPECT_THAT(values(sysfs.open("0x410fd4f1"), "portable::backend_bound", counts), ElementsAre(25));
  for (const char* v2 : {"graviton4", "neoverse-v2"})
    EXPECT_THAT(values(cpu(v2), "portable::backend_bound", counts), ElementsAre(25));
  for (const char* n2 : {"cobalt-100", "neoverse-n2"})
    EXPECT_THAT(values(cpu(n2), "portable::backend_bound", counts), ElementsAre(40));
  EXPECT_THAT(values(cpu("neoverse-n2-v2"), "portable::backend_bound", counts), ElementsAre(-1));
}

TEST(TopDown, KeepsTheFirstLevelInTheSecond) {
  const std::string counts =
      "1000,,cycles\n600,,topdown_fe_bound.all_p\n400,,topdown_fe_bound.frontend_latency\n"
      "200,,topdown_fe_bound.frontend_bandwidth\n300,,topdown_bad_speculation.all_p\n"
      "240,,topdown_bad_speculation.mispredict\n60,,topdown_bad_speculation.machine_clears\n"
      "4200,,topdown_be_bound.all_p\n600,,topdown_be_bound.alloc_restrictions\n900,,topdown_retiring.all_p\n";
  // Sierra Forest has six slots in a cycle. Clearwater Forest's are the sum of the four counts.
  for (const char* model : {"sierraforest", "clearwaterforest"}) {
    EXPECT_THAT(values(cpu(model), "topdown_l2", counts),
                testing::UnorderedElementsAre(10, 5, 70, 15, 6.667, 3.333, 4, 1, 10, 60));
  }
  EXPECT_EQ(find_metrics(cpu("graviton4"), "topdown_l2").value().size(), 4U);
}

TEST(TopDown, HasFourNodesOnEachCoreType) {
  for (const auto& [model, core_types] : {std::pair{"pantherlake", 2},
                                          {"novalake", 2},
                                          {"snowridgex", 1},
                                          {"goldmont", 1},
                                          {"t410", 1},
                                          {"ampereone", 1},
                                          {"ampereonex", 1},
                                          {"hip08", 1},
                                          {"monaka", 1},
                                          {"cortex-a510", 1}}) {
    const MetricPlan plan = MetricPlan::make(cpu(model), "portable::topdown_l2").value();
    EXPECT_EQ(std::ranges::count(plan.metrics(), 1U, &Metric::level), 4 * core_types) << model;
    for (const Metric& metric : plan.metrics()) EXPECT_FALSE(metric.error) << model << " " << metric.name;
  }
}

TEST(TopDown, SharesOutTheSlotsOfCoresWithNoVendorsFormula) {
  EXPECT_THAT(values(cpu("goldmont"), "portable::topdown",
                     "1000,,cycles\n300,,uops_not_delivered.any\n900,,uops_issued.any\n600,,uops_retired.any\n"
                     "150,,issue_slots_not_consumed.recovery\n"),
              testing::UnorderedElementsAre(10, 15, 55, 20));
  EXPECT_THAT(values(cpu("monaka"), "portable::topdown",
                     "1000,,cpu_cycles\n400,,stall_slot_frontend\n2000,,stall_slot_backend\n2400,,stall_slot\n"
                     "1600,,op_spec\n1400,,op_retired\n",
                     "slots=4"),
              testing::UnorderedElementsAre(10, 5, 50, 35));
}

TEST(Fleet, SaysWhichCoreTypeLacksAMetric) {
  const std::vector<Metric> metrics = find_metrics(cpu("alderlake"), "portable::flops").value();
  ASSERT_EQ(metrics.size(), 1U);
  EXPECT_THAT(metrics[0].notes, testing::Contains(testing::Field(&Note::message, "cpu_atom has no portable::flops")));
}

TEST(Flops, CountEachLaneOfAVector) {
  std::string counts;
  for (const char* width : {"scalar", "128b_packed", "256b_packed", "512b_packed"}) {
    counts += std::string("2000000000,,fp_arith_inst_retired.") + width + "_single\n";
    counts += std::string("4000000000,,fp_arith_inst_retired.") + width + "_double\n";
  }
  EXPECT_THAT(values(cpu("icelakex"), "flops_sp,flops_dp", counts), ElementsAre(1 + 4 + 8 + 16, 2 * (1 + 2 + 4 + 8)));
  // SVE is counted as if a vector had 128 bits.
  counts = "2000000000,,fp_fixed_ops_spec\n6000000000,,fp_scale_ops_spec\n";
  EXPECT_THAT(values(cpu("graviton3"), "portable::flops", counts, "sve_vector_bytes=32"), ElementsAre(7));
  EXPECT_THAT(values(cpu("monaka"), "portable::flops", counts, "sve_vector_bytes=32"), ElementsAre(7));
  EXPECT_THAT(values(cpu("graviton3"), "portable::flops", counts), ElementsAre(-1));
  EXPECT_THAT(values(cpu("graviton4"), "portable::flops", "2e9,,fp_fixed_ops_spec\n0,,fp_scale_ops_spec\n"),
              ElementsAre(1));
  EXPECT_EQ(MetricPlan::make(cpu("haswell"), "portable::flops").error().message,
            "this CPU has no metric or group 'portable::flops'");
}

TEST(MemoryBandwidth, AddsTheSocketsOfGrace) {
  FakeSysfs sysfs;
  sysfs.pmu("armv8_pmuv3_0", {{"type", "8"}, {"cpus", "0-1"}, {"format/event", "config:0-15"}});
  std::string counts;
  for (const std::string socket : {"0", "1"}) {
    sysfs.pmu("nvidia_scf_pmu_" + socket, {{"type", "2" + socket},
                                           {"cpumask", socket},
                                           {"format/event", "config:0-31"},
                                           {"events/cmem_rd_data", "event=0x1a5"},
                                           {"events/cmem_wr_total_bytes", "event=0x1db"}});
    counts += "1000000000,,nvidia_scf_pmu_" + socket + "/cmem_rd_data/\n";
    counts += "8000000000,,nvidia_scf_pmu_" + socket + "/cmem_wr_total_bytes/\n";
  }
  EXPECT_EQ(MetricPlan::make(sysfs.open("grace"), "memory_bandwidth").value().encodings().size(), 4U);
  EXPECT_THAT(values(sysfs.open("grace"), "memory_bandwidth", counts, "cmem_read_bytes=32"), ElementsAre(40));
  EXPECT_THAT(values(sysfs.open("grace"), "memory_bandwidth", counts), ElementsAre(-1));
}

TEST(Fleet, HasBranchMetricsOnACpuWithNoTable) {
  EXPECT_THAT(values(cpu("CentaurHauls-7-59-0"), "branch_miss_rate", "200,,branches\n5,,branch-misses\n"),
              ElementsAre(2.5));
}

TEST(Fleet, KeepsAMetricOnTheCoreTypesThatHaveIt) {
  const std::vector<Metric> metrics = find_metrics(cpu("arrowlake"), "l1d_mpki").value();
  ASSERT_EQ(metrics.size(), 3U);
  for (const Metric& metric : metrics) {
    if (metric.pmu == "cpu_core") {
      EXPECT_THAT(metric.events, testing::Each(testing::StartsWith("cpu_core/")));
    } else if (metric.error) {
      EXPECT_EQ(metric.error->message, metric.pmu + " has no event 'portable::l1d_fills'");
    }
    EXPECT_EQ(metric.error.has_value(), metric.pmu != "cpu_core") << metric.pmu;
  }
}

TEST(Fleet, KeepsACoreTypeInACpuTermWithNoSysfs) {
  EXPECT_EQ(cpu("alderlake").encode("msr/tsc,cpu=cpu_core/").value().cpu_list, "cpu_core");
  EXPECT_FALSE(cpu("alderlake").encode_all("msr/tsc,cpu=cpu_core,cpu=3/"));
}

/// A tree like Linux's, with a made-up group `tlb` and a made-up top-down node for Sapphire Rapids.
std::string write_tree(const TempDir& folder) {
  folder.write("x86/mapfile.csv",
               "Family-model,Version,Filename,EventType\nGenuineIntel-6-8F,v1,sapphirerapids,core\n");
  folder.write("x86/sapphirerapids/events.json", R"([{"EventName":"A.B","EventCode":"0xd1","UMask":"0x20"},
      {"EventName":"UOPS_DISPATCHED_PORT.PORT_5","EventCode":"0xa1","UMask":"0x20"}])");
  folder.write("x86/sapphirerapids/metrics.json", R"([{"MetricName":"tma_node","MetricExpr":"A.B","MetricGroup":"tlb",
      "PublicDescription":"A node. Sample with: A.B_PS;NO.SUCH. Related metrics: none"},
      {"MetricName":"renamed","MetricExpr":"A.B","PublicDescription":"Sample with: UOPS_DISPATCHED.PORT_5"},
      {"MetricName":"lacking","MetricExpr":"A.B","PublicDescription":"Sample with: NO.SUCH_PS"},
      {"MetricName":"IPC","MetricExpr":"A.B"}])");
  return folder.path();
}

TEST(PmuMetric, GivesBothGroupsOfOneNameAndAnEventToSample) {
  const TempDir folder;
  const Outcome outcome = run_tool("pmu-metric", {"--cpu", "sapphirerapids", "--tables", write_tree(folder), "tlb"});
  EXPECT_THAT(outcome.out, HasSubstr("perf record -e cpu/event=0xd1,umask=0x20,name=A.B/P -- ./program\n"));
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("portable::dtlb_mpki"));
}

TEST(PmuMetric, SamplesWithAStandInOrSaysWhyItCannot) {
  const TempDir folder;
  const Outcome outcome =
      run_tool("pmu-metric", {"--cpu", "sapphirerapids", "--tables", write_tree(folder), "renamed", "lacking"});
  EXPECT_THAT(outcome.out, HasSubstr("-e cpu/event=0xa1,umask=0x20,name=UOPS_DISPATCHED_PORT.PORT_5/P --"));
  EXPECT_THAT(outcome.out, HasSubstr("no locate  the vendor advises NO.SUCH, which this CPU does not have\n"));
}

TEST(PmuMetric, SamplesWithTheEventsOfArmsSpecification) {
  const TempDir folder;
  folder.write("v3.json", R"({"product_configuration":{"product_name":"Neoverse V3","implementer":"0x41",
      "part_num":"0xd84","major_revision":"0","minor_revision":"0"},"events":{"MADE_UP":{"code":"0x123"}},
      "metrics":{"backend_bound":{"units":"per cycle","formula":"MADE_UP","sample_events":["MADE_UP"]}}})");
  for (const char* name : {"backend_bound", "portable::backend_bound"}) {
    EXPECT_THAT(run_tool("pmu-metric", {"--cpu", "neoverse-v3", "--tables", folder.path(), name}).out,
                HasSubstr("/event=0x123,name=MADE_UP/P -- ./program\n"));
  }
}

TEST(Corrections, SwitchOnTheThreadFilterOfHaswellsCache) {
  const TempDir folder;
  folder.write("mine.json", R"([{"MetricName":"io_bandwidth_write",
      "MetricExpr":"cbox@UNC_C_TOR_INSERTS.OPCODE\\,filter_opc\\=0x180\\,filter_tid\\=0x3e@"}])");
  const Machine machine =
      Machine::open({.cpu = "haswellx", .tables = open_tables({folder.path() / "mine.json"}).value()}).value();
  const MetricPlan plan = MetricPlan::make(machine, "io_bandwidth_write").value();
  EXPECT_EQ(plan.encodings()[0].config[0], 0x8'0135U);  // Bit 19 is SNBEP_CBO_PMON_CTL_TID_EN
}

TEST(PmuMetric, GivesOneRowToANameThatIsAVendorsOnOneCpu) {
  const TempDir folder;
  const auto table = [&](const char* names) {
    return run_tool("pmu-metric", {"--cpu", "altra", "--cpu", "spr", "--tables", write_tree(folder), names}).out;
  };
  EXPECT_EQ(table("ipc"), "METRIC  altra  spr\nipc     yes    yes\n");
  EXPECT_EQ(table("ipc,portable::ipc"),
            "METRIC         altra  spr\nipc            yes    yes\nportable::ipc  yes    yes\n");
}

TEST(PmuMetric, SaysWhichCpuHasWhichMetric) {
  const Outcome outcome =
      run_tool("pmu-metric", {"--cpu", "haswell", "--cpu", "alderlake", "portable::ipc", "flops_dp", "nonsense"});
  EXPECT_EQ(outcome.out,
            "METRIC              haswell  alderlake\n"
            "portable::ipc       yes      cpu_core,cpu_atom\n"
            "portable::flops_dp  -        cpu_core\n");
  EXPECT_THAT(outcome.err, HasSubstr("'nonsense'"));
  EXPECT_EQ(outcome.status, 1);
}

}  // namespace
}  // namespace pmucat::test
