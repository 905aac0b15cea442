#include <pmucat/plan.h>
#include <pmucat/explain.hpp>
#include <pmucat/list.hpp>
#include <pmucat/plan.hpp>

#include <map>
#include <random>

#include "tests/fit/verdicts.hpp"

namespace pmucat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Strings = std::vector<std::string>;

/// The runs as strings, each of which must encode to the run's encodings.
Strings runs_on(const std::string& cpu, const std::string& events, const PlanOptions& options = {}) {
  const Machine machine = model(cpu);
  const Plan planned = plan(machine, events, options).value();
  Strings runs;
  for (const PlannedRun& run : planned.runs) {
    EXPECT_EQ(canonical(machine.encode_all(run.events).value()), canonical(run.encodings));
    runs.push_back(run.events);
  }
  return runs;
}

TEST(Plan, KeepsBracesAsTheyAreWritten) {
  EXPECT_THAT(runs_on("skylakex", "{r1,r2,r3}:u,{r4,r5},r6,{r7,r8}"),
              ElementsAre("{r1,r2,r3}:u,r6", "{r4,r5},{r7,r8}"));
}

TEST(Plan, TakesARunThatItRearranged) {
  const Machine machine = model("icelakex");
  for (const char* events : {"cycles,topdown-retiring", "cycles,topdown-retiring,slots"}) {
    const PlannedRun run = plan(machine, events).value().runs.at(0);
    EXPECT_EQ(fit(machine, run.as_written).value().fits, Fits::yes);
    EXPECT_EQ(fit(run.encodings).value().fits, Fits::yes);
    EXPECT_EQ(plan(run.encodings).value().runs.at(0).as_written, run.as_written);
    EXPECT_THAT(fit(machine, run.encodings, events).error().message, HasSubstr("give a planned run whole"));
  }
}

TEST(Plan, PutsTimesInEveryRun) {
  const Plan planned = plan(model("skylakex"), "duration_time,{r1,r2,r3},{r4,r5}").value();
  EXPECT_EQ(planned.runs.at(0).events, "{r1,r2,r3},duration_time");
  EXPECT_EQ(planned.runs.at(1).encodings.list().back().kind, Event::Kind::duration_time);
}

/// The one run's string, which must mean the same in perf's dialect as `events` did in theirs.
std::string for_perf(const std::string& cpu, const std::string& events, Dialect dialect = Dialect::automatic) {
  const Machine machine = Machine::open({.cpu = cpu, .dialect = dialect}).value();
  const Machine perf = Machine::open({.cpu = cpu, .dialect = Dialect::perf}).value();
  const PlannedRun run = plan(machine, events).value().runs.at(0);
  const auto meaning = [](const Events& given) {
    std::vector<Encoding> encodings(given.begin(), given.end());
    for (Encoding& encoding : encodings) encoding.source.system = nullptr;
    return canonical(Events(encodings, ""));
  };
  EXPECT_EQ(meaning(perf.encode_all(run.events).value()), meaning(run.encodings)) << run.events;
  EXPECT_EQ(meaning(machine.encode_all(run.as_written).value()), meaning(run.encodings)) << run.as_written;
  return run.events;
}

TEST(Plan, RespellsWhatPerfWouldMisreadOrRefuse) {
  EXPECT_EQ(for_perf("skylakex", "l2_rqsts.miss:e", Dialect::libpfm),
            "cpu/event=0x24,umask=0x3f,edge=1,name='l2_rqsts.miss:e'/");
  EXPECT_EQ(for_perf("skylakex", "{cycles,L2_RQSTS:MISS:p}:pD"),
            "{cycles,cpu/event=0x24,umask=0x3f,name='L2_RQSTS:MISS:p'/p}:pD");
  for (const char* event : {"portable::loads", "skx::L2_RQSTS:MISS", "l2_rqsts.miss:c=2", "L2_RQSTS.MISS:c2",
                            "UNHALTED_CORE_CYCLES", "PERF_COUNT_HW_INSTRUCTIONS", "UNC_M_CAS_COUNT:RD"}) {
    EXPECT_THAT(for_perf("skylakex", event), testing::AllOf(HasSubstr("name="), HasSubstr(event)));
  }
  EXPECT_THAT(for_perf("alderlake", "portable::loads,branches"),
              testing::AllOf(HasSubstr("{cpu_core/"), HasSubstr("{cpu_atom/")));
}

TEST(Plan, LeavesPerfsOwnSpellingAlone) {
  for (const char* event : {"L2_RQSTS.MISS:uk", "LLC-loads", "cpu/l2_rqsts.miss,cmask=2,inv/u", "l2_rqsts.miss/edge/",
                            "imc/event=4/", "mem:0x1000/8:w", "faults:u"}) {
    EXPECT_EQ(for_perf("skylakex", event), event);
  }
  EXPECT_EQ(for_perf("skylakex", "l2_rqsts.miss:e", Dialect::perf), "l2_rqsts.miss:e");
}

TEST(Plan, NamesEachAliasOfAWildcard) {
  EXPECT_EQ(for_perf("icelakex", "cpu/mem-*s/u"), "{cpu/mem-loads/u,cpu/mem-stores/u}");
}

TEST(Plan, TheSlotsInBracesStandsInForARepeatedOne) {
  EXPECT_THAT(runs_on("icelakex", "{slots,topdown-retiring},slots", {.repeat = {2}}),
              ElementsAre("{slots,topdown-retiring}"));
}

TEST(Plan, NoRunCountsAnUncoreEventAtSomeLevelsOnly) {
  EXPECT_THAT(plan(model("skylakex"), "unc_m_cas_count.rd:u").value().reason, HasSubstr("all levels"));
  EXPECT_EQ(verdict("skylakex", "unc_m_cas_count.rd:H"), Fits::no);
  EXPECT_EQ(verdict("skylakex", "unc_m_cas_count.rd:ukh"), Fits::yes);
}

TEST(Plan, LeavesOutWhatNoRunCanCountAndPlansTheRest) {
  const Plan planned = plan(model("skylakex"), "r9,{r1,r2,r3,r4,r5}").value();
  EXPECT_EQ(planned.fits, Fits::no);
  EXPECT_THAT(planned.unplanned,
              ElementsAre(testing::FieldsAre(ElementsAre(1, 2, 3, 4, 5), HasSubstr("compete for 4 counters"))));
  EXPECT_EQ(planned.runs.at(0).events, "r9");
}

TEST(Plan, SplitsWeakBracesOnlyIfTheyDoNotFit) {
  EXPECT_THAT(runs_on("skylakex", "{r1,r2,r3,r4,r5}:W"), ElementsAre("{r1,r2,r3,r4}:W", "{r5}:W"));
  EXPECT_EQ(runs_on("skylakex", "{r1,r2,r3}:W,{r4,r5,r6}:W,{r7,r8}:W").size(), 3);
}

TEST(Plan, AddsSlotsWithTheLevelsAndCpusOfItsMetrics) {
  EXPECT_THAT(runs_on("icelakex", "cycles,topdown-retiring"), ElementsAre("{slots,cycles,topdown-retiring}"));
  EXPECT_THAT(runs_on("icelakex", "slots,topdown-retiring:u"), ElementsAre("slots", "{slots:u,topdown-retiring:u}"));
  EXPECT_THAT(runs_on("icelakex", "{topdown-retiring,r1}:D,r2"), ElementsAre("{slots,topdown-retiring,r1}:D,r2"));
  EXPECT_THAT(runs_on("icelakex", "topdown-retiring/cpu=1,cpu=4-5/,r1"),
              ElementsAre("{cpu/slots,cpu=1,cpu=4-5/,topdown-retiring/cpu=1,cpu=4-5/},r1"));
  EXPECT_THAT(runs_on("alderlake", "topdown-retiring"), ElementsAre("{cpu_core/slots/,topdown-retiring}"));

  const Machine machine = model("icelakex");
  const PlannedRun run = plan(machine, "topdown-retiring").value().runs.at(0);
  EXPECT_THAT(run.groups, ElementsAre(ElementsAre(added_event, 0)));
  EXPECT_EQ(run.encodings.at(0).config[0], 0x400);
  EXPECT_EQ(run.encodings.at(0).event_index, added_event);
}

TEST(Plan, UsesTheSlotsThatWasWritten) {
  EXPECT_THAT(runs_on("icelakex", "topdown-retiring,topdown.slots"), ElementsAre("{topdown.slots,topdown-retiring}"));
  EXPECT_THAT(runs_on("icelakex", "{topdown-retiring,slots},topdown-fe-bound"),
              ElementsAre("{slots,topdown-retiring,topdown-fe-bound}"));
}

TEST(Plan, PutsAnL2EventOfPower9AfterOneForTheFourthCounter) {
  EXPECT_THAT(runs_on("power9", "r16880,r46880,r16880"), ElementsAre("{r46880,r16880}", "{r46880,r16880}"));
  EXPECT_EQ(plan(model("power9"), "r16880").value().fits, Fits::no);
}

TEST(Plan, CountsOnEveryPmuAtOnce) {
  EXPECT_THAT(runs_on("skylakex", "r1,unc_m_cas_count.rd,task-clock,r2,unc_m_cas_count.wr"),
              ElementsAre("{r1,r2},{unc_m_cas_count.rd,unc_m_cas_count.wr},task-clock"));
  EXPECT_EQ(runs_on("skylakex", times(4, "imc_0/event=4/") + ',' + times(4, "imc_1/event=4/")).size(), 1);
  EXPECT_EQ(runs_on("skylakex", times(4, "imc_0/event=4/") + ",unc_m_cas_count.rd").size(), 2);
  EXPECT_EQ(runs_on("alderlake", times(8, "cpu_core/branches/") + ',' + times(6, "cpu_atom/branches/")).size(), 1);
  EXPECT_EQ(runs_on("alderlake", times(6, "branches") + ",cpu_atom/branches/").size(), 2);
  EXPECT_THAT(runs_on("alderlake", "{cs,cycles}:D"), ElementsAre("{cs,cycles}:D"));
}

TEST(Plan, KeepsPinnedExclusiveAndPerCpuEventsOutOfOtherGroups) {
  EXPECT_THAT(runs_on("skylakex", "r1,r2:D,cpu/r3,cpu=1,name=x/,r4"), ElementsAre("{r1,r4},r2:D,cpu/r3,cpu=1,name=x/"));
  EXPECT_THAT(runs_on("skylakex", "r1,{r2,r3}:e"), ElementsAre("r1", "{r2,r3}:e"));
}

TEST(Plan, RepeatsEventsInEveryRun) {
  EXPECT_THAT(runs_on("skylakex", "r1,r2,r3,r4,r5,cs", {.repeat = {0, 5}}),
              ElementsAre("{r1,r2,r3,r4},cs", "{r1,r5},cs"));
  EXPECT_EQ(plan(model("haswell"), "r148,r8a3", {.repeat = {0}}).value().fits, Fits::no);
}

TEST(Plan, SetsShareTheirEventsAndOneThatIsTooLargeIsSplit) {
  const PlanOptions options{.sets = {{0, 1, 2}, {0, 4, 5}, {0, 1, 3}, {0, 5, 6}, {0, 1, 2, 3, 4}}};
  EXPECT_THAT(runs_on("skylakex", "r1,r2,r3,r4,r5,r6,r7", options), ElementsAre("{r1,r2,r3,r4}", "{r1,r5,r6,r7}"));
  EXPECT_THAT(plan(model("skylakex"), "r1,r2,r3,r4,r5,r6,r7", options).value().run_of_set,
              ElementsAre(0, 1, 0, 1, std::nullopt));
}

TEST(Plan, AnEventInDoubtHasItsPmuToItself) {
  EXPECT_THAT(runs_on("haswell", "r1d1,r2d1,r1,r2,cs"), ElementsAre("r1d1,cs", "r2d1", "{r1,r2}"));
  EXPECT_EQ(plan(model("haswell"), "r1d1,r1").value().fits, Fits::unknown);
  EXPECT_EQ(runs_on("haswell", "r1d1,r2d1,r1,r2", {.fit = {.smt = false}}).size(), 1);
}

TEST(Plan, RefusesWrongIndicesAndTooManyEvents) {
  const Machine machine = model("skylakex");
  EXPECT_EQ(plan(machine, "r1", {.repeat = {1}}).error().code, Code::invalid_argument);
  EXPECT_EQ(plan(machine, "r1", {.sets = {{added_event}}}).error().code, Code::invalid_argument);
  EXPECT_EQ(plan(machine, times(1024, "r1")).value().runs.size(), 256);
  EXPECT_EQ(plan(machine, times(1025, "r1")).error().code, Code::too_many_events);
}

/// Tries every way to share out the events. `fits[mask]` says whether those events fit one run.
std::size_t fewest_runs(const std::vector<bool>& fits) {
  std::vector<std::size_t> fewest(fits.size(), fits.size());
  fewest[0] = 0;
  for (std::size_t all = 1; all < fits.size(); ++all) {
    for (std::size_t run = all; run != 0; run = (run - 1) & all) {
      if (fits[run]) fewest[all] = std::min(fewest[all], fewest[all & ~run] + 1);
    }
  }
  return fewest.back();
}

/// With the sets that `mask` chooses, judged by `fit` as one group.
bool sets_fit(const Machine& machine, const std::string& text, const PlanOptions& options, std::size_t mask) {
  const Events chosen = machine.encode_all(text).value().select([&](const Event& event) {
    for (std::size_t set = 0; set < options.sets.size(); ++set) {
      if ((mask >> set & 1) != 0 && std::ranges::count(options.sets[set], event.index) != 0) return true;
    }
    return false;
  });
  return fit(chosen, options.fit).value().fits == Fits::yes;
}

TEST(Plan, NeedsNoMoreRunsThanAnExhaustiveSearch) {
  const std::pair<const char*, Strings> cases[] = {
      {"haswell",
       {"cycles", "r148", "r8a3", "r1c0", "r1", "r2", "r3", "cpu/r1b7,config1=1/", "cpu/r1b7,config1=2/",
        "cpu/r1b7,config1=4/"}},
      {"amdzen4", {"r103", "r203", "r403", "r803", "r1", "r2", "r4", "r5", "r6", "r7"}},
      {"power10", {"r10004", "r10006", "r20004", "r30004", "r40004", "r1e", "r2", "r4080", "r4084", "r600f4"}}};
  std::mt19937 random(17);
  for (const auto& [cpu, events] : cases) {
    const Machine machine = model(cpu);
    std::string text;
    for (const std::string& event : events) text += (text.empty() ? "" : ",") + event;
    for (int round = 0; round < 6; ++round) {
      PlanOptions options{.fit = {.smt = true, .watchdog = round % 2 == 0}};
      while (options.sets.size() < 6) {
        options.sets.push_back({random() % 10, random() % 10, random() % 10});
        if (!sets_fit(machine, text, options, 1U << (options.sets.size() - 1))) options.sets.pop_back();
      }
      std::vector<bool> fits(64, true);
      for (std::size_t mask = 1; mask < fits.size(); ++mask)
        fits[mask] = fits[mask & (mask - 1)] && sets_fit(machine, text, options, mask);

      const Events used = machine.encode_all(text).value().select([&](const Event& event) {
        return std::ranges::any_of(options.sets, [&](auto& set) { return std::ranges::count(set, event.index); });
      });
      const Plan planned = plan(used, options).value();
      EXPECT_EQ(planned.runs.size(), fewest_runs(fits)) << cpu << " in round " << round;
      EXPECT_THAT(planned.run_of_set, testing::Each(testing::Ne(std::nullopt)));
    }
  }
}

TEST(Plan, EveryRunFitsAndNoEventIsLost) {
  std::mt19937 random(3);
  for (const char* cpu : {"skylakex", "sapphirerapids", "arrowlake", "amdzen4", "neoverse-n1", "power10"}) {
    const Machine machine = model(cpu);
    const auto events = list_events(machine, {.pattern = "_"}).value();
    std::string text = "cycles";
    for (int count = 1; count < 40;) {
      const std::string& name = events[random() % events.size()].name;
      if (const auto alone = fit(machine, name); !alone || alone->reason.find("driver lacks") != std::string::npos)
        continue;
      text += ',' + name;
      ++count;
    }
    const FitOptions conditions{.smt = true, .watchdog = true};
    const Plan planned = plan(machine, text, {.fit = conditions}).value();
    std::vector<bool> seen(40);
    for (const PlannedRun& run : planned.runs) {
      std::map<std::string_view, std::vector<Encoding>> by_pmu;
      for (const Encoding& encoding : run.encodings) {
        by_pmu[encoding.pmu].push_back(encoding);
        if (encoding.event_index != added_event) seen[encoding.event_index] = true;
      }
      for (auto& [pmu, encodings] : by_pmu) {
        for (std::size_t i = 0; i < encodings.size(); ++i) encodings[i].event_index = i;
        const Fits fits = fit(machine, encodings, text, conditions).value().fits;
        EXPECT_TRUE(fits == Fits::yes || (fits == Fits::unknown && encodings.size() == 1)) << cpu << ' ' << run.events;
      }
    }
    EXPECT_THAT(seen, testing::Each(true)) << cpu << ' ' << planned.reason;
  }
}

TEST(PlanInC, GivesRunsThatOutliveTheMachine) {
  pmucat_machine* machine = pmucat_open("icelakex", nullptr, nullptr);
  const size_t first[] = {0};
  const size_t metric[] = {2};
  const pmucat_event_set sets[] = {{metric, 1}};
  pmucat_plan_options options{.repeat = {first, 1}, .sets = sets, .set_count = 1, .counters = 1};
  const char* events = "cpu/r1,name=one/,r2,topdown-retiring";
  pmucat_plan_result* result = pmucat_plan(machine, events, &options, sizeof options, nullptr);
  options.sets = nullptr;
  pmucat_error error{};
  EXPECT_EQ(pmucat_plan(machine, events, &options, sizeof options, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  pmucat_close(machine);

  ASSERT_EQ(pmucat_plan_result_size(result), 1);
  const pmucat_planned_run* run = pmucat_plan_result_at(result, 0);
  EXPECT_STREQ(run->events, "{slots,cpu/r1,name=one/,topdown-retiring}");
  EXPECT_EQ(pmucat_encodings_at(run->encodings, 0)->event_index, PMUCAT_ADDED_EVENT);
  EXPECT_STREQ(pmucat_encodings_at(run->encodings, 1)->label, "one");
  EXPECT_EQ(pmucat_plan_result_run_of_set(result, 0), run);
  EXPECT_EQ(pmucat_plan_result_verdict(result)->fits, PMUCAT_FITS_NO);
  EXPECT_EQ(pmucat_plan_result_unplanned(result, 0)->events.events[0], 1);
  EXPECT_EQ(pmucat_plan_result_unplanned(result, 1), nullptr);
  pmucat_plan_result_free(result);
}

}  // namespace
}  // namespace pmucat::test
