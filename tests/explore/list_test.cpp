#include <pmucat/list.h>
#include <pmucat/list.hpp>

#include <map>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> listed(const Machine& machine, const EventFilter& filter) {
  std::vector<std::string> names;
  for (const EventInfo& event : list_events(machine, filter).value()) names.push_back(event.pmu + ' ' + event.name);
  return names;
}

TEST(List, MatchesAPartOfANameInAnySpelling) {
  for (const char* pattern : {"rqsts.all_demand_miss", " L2_RQSTS:ALL_DEMAND_M ", "l2_*DEMAND_MIS?"}) {
    EXPECT_THAT(listed(model("skylakex"), {pattern}), ElementsAre("cpu l2_rqsts.all_demand_miss")) << pattern;
  }
  EXPECT_THAT(listed(model("skylakex"), {"rqsts*"}), IsEmpty());
}

TEST(List, FiltersByPmuAndTopic) {
  const Machine machine = model("skylakex");
  for (const char* pmu : {"imc", "UNCORE_IMC", "uncore_imc_3", "*imc"}) {
    EXPECT_THAT(listed(machine, {"cas_count.rd_isoch", pmu}), ElementsAre("uncore_imc unc_m_cas_count.rd_isoch"))
        << pmu;
  }
  EXPECT_THAT(listed(machine, {.topic = "Floating"}),
              testing::AllOf(Each(testing::StartsWith("cpu fp_")), testing::Not(IsEmpty())));
  EXPECT_THAT(listed(machine, {.pattern = "task", .topic = "software"}), ElementsAre("software task-clock"));
  EXPECT_EQ(list_events(machine, {.pmu = "cpu_atom"}).error().code, Code::unknown_pmu);
}

TEST(List, HasARowForEachCoreType) {
  EXPECT_THAT(listed(model("alderlake"), {"dtlb_load_misses.walk_complete[d]"}),
              ElementsAre("cpu_core dtlb_load_misses.walk_completed", "cpu_atom dtlb_load_misses.walk_completed"));
}

TEST(List, ShowsAliasesOnceForAllInstances) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4, {{"events/cpu-cycles", "event=0x3c"}, {"events/el-start", "event=0xc8,umask=1"}});
  for (const int instance : {0, 1}) {
    sysfs.intel_pmu("uncore_imc_" + std::to_string(instance), 12 + instance,
                    {{"events/cas_count_read", "event=4,umask=3"}, {"events/cas_count_read.unit", "MiB"}});
  }
  const Machine machine = sysfs.open("skylakex");
  EXPECT_THAT(listed(machine, {.topic = "alias"}),
              ElementsAre("cpu el-start", "uncore_imc uncore_imc/cas_count_read/"));
  EXPECT_THAT(listed(machine, {"cas_count.rd_isoch"}), testing::SizeIs(1));
  EXPECT_EQ(list_events(machine, {"cas_count_r*"})->at(0).encoding->unit, "MiB");
  for (const EventInfo& event : list_events(machine).value()) {
    EXPECT_EQ(machine.encode_all(event.name).has_value(), event.encoding.has_value()) << event.name;
  }
}

TEST(List, GivesAnEventsTraitsAndTerms) {
  const Machine machine = model("haswell");
  const EventInfo event = list_events(machine, {"mem_trans_retired.load_latency_gt_4"})->at(0);
  EXPECT_EQ(event.counters, "general 3");
  EXPECT_EQ(event.precise, "required");
  std::map<std::string, std::uint64_t> terms;
  for (const FieldValue& term : list_terms(*event.encoding)) terms[term.name] = term.value;
  EXPECT_THAT(terms, testing::IsSupersetOf(
                         {testing::Pair("event", 0xcd), testing::Pair("ldlat", 4), testing::Pair("cmask", 0)}));
}

TEST(List, AcrossModelsANameHasSeveralCodes) {
  const Machine machine = model("amdzen4");
  std::map<std::string, std::uint64_t> codes;
  for (const EventInfo& event : list_across(machine, "DTLB_LOAD_MISSES:WALK_COMPLETED").value()) {
    codes[std::string(event.model) + '/' + event.pmu] = event.encoding->config[0];
  }
  EXPECT_EQ(codes["skylakex/cpu"], 0xe08);
  EXPECT_EQ(codes["alderlake/cpu_core"], 0xe12);
  EXPECT_EQ(codes["alderlake/cpu_atom"], 0xe08);
  EXPECT_THAT(list_across(machine, "l2_rqsts.mis").error().suggestions, Contains("l2_rqsts.miss"));
}

TEST(ListInC, GivesEventsAndModels) {
  pmucat_machine* machine = pmucat_open("skylakex", nullptr, nullptr);
  EXPECT_EQ(pmucat_list_events(nullptr, nullptr, 0, nullptr), nullptr);
  const pmucat_event_filter filter{.pattern = "l2_rqsts.all_demand_miss"};
  pmucat_event_list* events = pmucat_search_events(machine, &filter, sizeof filter, nullptr);
  pmucat_event_list* across = pmucat_list_across(machine, "ex_ret_instr", nullptr);
  pmucat_model_list* models = pmucat_list_models(machine, nullptr);
  pmucat_close(machine);
  ASSERT_EQ(pmucat_event_list_size(events), 1);
  EXPECT_STREQ(pmucat_event_list_at(events, 0)->canonical, "cpu/event=0x24,umask=0x27/");
  EXPECT_STREQ(pmucat_event_list_at(across, 0)->model, "amdzen1");
  EXPECT_GE(pmucat_model_list_size(models), 80);
  EXPECT_STREQ(pmucat_model_list_at(models, 0)->arch, "x86");
  pmucat_event_list_free(events);
  pmucat_event_list_free(across);
  pmucat_model_list_free(models);
}

}  // namespace
}  // namespace pmucat::test
