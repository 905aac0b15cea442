#include <pmucat/list.hpp>

#include <random>

#include "tests/fit/verdicts.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(FitRules, ARawCodeHasTheCountersOfItsEvent) {
  EXPECT_EQ(verdict("haswell", "r148,cpu/event=0xa3,umask=0xc,cmask=12/"), Fits::no);
  EXPECT_THAT(counters_in(fit_on("icelake", "rc0,r3c,r300,r400")),
              ElementsAre("fixed 0", "fixed 1", "fixed 2", "fixed 3"));
  EXPECT_THAT(counters_in(fit_on("icelake", "inst_retired.any/cmask=1/")), ElementsAre("general 0"));
}

TEST(FitRules, PreciseEventsHaveFewerCounters) {
  EXPECT_EQ(verdict("sapphirerapids", "branches:pp,branch-misses:pp"), Fits::yes);
  EXPECT_EQ(verdict("sapphirerapids", "branches:ppp,branch-misses:ppp"), Fits::no);
  EXPECT_EQ(verdict("sapphirerapids", "branches:ppp,instructions:ppp"), Fits::yes);
  EXPECT_EQ(verdict("skylake", times(5, "branches:p"), {.smt = false}), Fits::no);
}

TEST(FitRules, GenericLastLevelCacheEventsUseTheOffcoreRegisters) {
  EXPECT_EQ(verdict("skylake", "LLC-loads,LLC-load-misses"), Fits::yes);
  EXPECT_EQ(verdict("skylake", "LLC-loads,LLC-load-misses,LLC-stores"), Fits::no);
}

TEST(FitRules, SomeOffcoreValuesFitOneRegisterOnly) {
  const std::string outstanding = "offcore_response.demand_data_rd.outstanding,";
  EXPECT_EQ(verdict("goldmont", outstanding + "offcore_response.demand_rfo.l2_hit"), Fits::yes);
  EXPECT_EQ(verdict("goldmont", outstanding + "offcore_response.demand_rfo.outstanding"), Fits::no);
  EXPECT_EQ(verdict("nehalemep", "r1b7/config1=0x101/,r1b7/config1=0x102/"), Fits::no);
  EXPECT_EQ(verdict("westmereep-dp", "r1b7/config1=0x101/,r1b7/config1=0x102/"), Fits::yes);
}

TEST(FitRules, HaswellsErratumCannotBeSettledWithSmtOn) {
  EXPECT_EQ(verdict("haswell", "mem_load_uops_retired.l1_hit,cycles"), Fits::unknown);
  EXPECT_EQ(verdict("haswell", "mem_load_uops_retired.l1_hit,cycles", {.smt = false}), Fits::yes);
  EXPECT_EQ(verdict("haswell", times(5, "mem_load_uops_retired.l1_hit")), Fits::no);
  EXPECT_EQ(verdict("broadwell", "mem_load_uops_retired.l1_hit,cycles"), Fits::yes);
}

TEST(FitRules, PowerCodesNameTheirCounter) {
  EXPECT_THAT(counters_in(fit_on("power10", "r300f0,r100f8,cycles,instructions")),
              ElementsAre("general 2", "general 0", "fixed 5", "fixed 4"));
  EXPECT_EQ(verdict("power10", "r100f8,r100f4"), Fits::no);
}

TEST(FitRules, A64BitEventTakesAPairOnlyWhereCountersHave32) {
  EXPECT_EQ(verdict("neoverse-n1", "cpu_cycles/long/," + times(3, "inst_retired/long/")), Fits::yes);
  EXPECT_EQ(verdict("neoverse-n1", times(4, "inst_retired/long/")), Fits::no);
  EXPECT_EQ(verdict("neoverse-n2", times(4, "inst_retired/long/")), Fits::unknown);
}

TEST(FitRules, EachCoreTypeHasItsOwnAnswer) {
  const Fit result = fit_on("alderlake", times(7, "branches"));
  ASSERT_EQ(result.pmus.size(), 2);
  EXPECT_EQ(result.pmus[0].fits, Fits::yes);
  EXPECT_EQ(result.pmus[1].pmu, "cpu_atom");
  EXPECT_EQ(result.pmus[1].fits, Fits::no);
  EXPECT_EQ(result.fits, Fits::no);
  EXPECT_THAT(notes_in(fit_on("alderlake", "cycles,topdown.slots")), Contains("cpu_atom does not count topdown.slots"));
}

TEST(FitRules, AGroupCannotSpanPmus) {
  EXPECT_THAT(fit_on("alderlake", "cpu_core/cycles/,cpu_atom/cycles/").split,
              ElementsAre("{cpu_core/cycles/}", "{cpu_atom/cycles/}"));
  EXPECT_THAT(fit_on("skylakex", "cycles,unc_m_cas_count.rd").reason, HasSubstr("uncore_imc"));
}

TEST(FitRules, UncoreEventsCompeteToo) {
  EXPECT_EQ(verdict("skylakex", times(4, "unc_m_cas_count.rd")), Fits::yes);
  EXPECT_EQ(verdict("skylakex", times(5, "unc_m_cas_count.rd")), Fits::no);
  EXPECT_EQ(verdict("skylakex", "unc_cha_tor_occupancy.ia,unc_cha_tor_occupancy.io"), Fits::no);
}

TEST(FitRules, AnEventOfAPmuWithNoDriverDoesNotFit) {
  EXPECT_THAT(fit_on("sapphirerapids", "unc_m2hbm_clockticks").reason, HasSubstr("driver lacks"));
}

TEST(FitRules, SoftwareEventsTakeNoCounter) {
  EXPECT_EQ(verdict("skylake", free_four + ",task-clock,page-faults"), Fits::yes);
  EXPECT_EQ(verdict("skylake", times(40, "cs")), Fits::yes);
}

TEST(FitRules, TwoInstancesOfOneUncorePmuDoNotShareAGroup) {
  const Fit result = fit_on("skylakex", "imc_0/event=4/,imc_1/event=4/,imc_0/event=1/");
  EXPECT_EQ(result.fits, Fits::no);
  EXPECT_THAT(result.reason, testing::HasSubstr("imc_1/event=4/ is on uncore_imc_1"));
  EXPECT_THAT(result.split, testing::ElementsAre("{imc_0/event=4/,imc_0/event=1/}", "{imc_1/event=4/}"));
  EXPECT_EQ(verdict("skylakex", "imc_1/event=4/,unc_m_cas_count.rd"), Fits::yes);
}

TEST(FitRules, ASplitKeepsTheModifiersAfterTheBraces) {
  EXPECT_THAT(fit_on("skylakex", "{r1,r2,r3,r4,r5}:u,r6").split,
              testing::ElementsAre("{r1,r2,r3,r4}:u", "{r5}:u", "{r6}"));
}

TEST(FitRules, TheAnswerHasIndicesAndCountersAsNumbers) {
  EXPECT_THAT(fit_on("haswell", "cycles,r148,r8a3").split_indices, ElementsAre(ElementsAre(0, 1), ElementsAre(2)));
  const Fit result = fit_on("haswell", "cycles,r148");
  EXPECT_THAT(result.pmus.at(0).placements, ElementsAre(testing::FieldsAre("cycles", "fixed 1", 0, 0, 0b10, "cpu"),
                                                        testing::FieldsAre("r148", "general 2", 1, 0b100, 0, "cpu")));
}

TEST(FitRules, SomeEncodingsOfAStringCanBeJudgedAlone) {
  const Machine machine = model("alderlake");
  const std::string text = "cs,{" + times(7, "branches") + "}:u";
  const Events encodings = machine.encode_all(text).value();
  const auto on_core = std::span(encodings).subspan(1, 7);
  const auto on_atom = std::span(encodings).subspan(8);
  EXPECT_EQ(fit(machine, on_core, text).value().fits, Fits::yes);
  const Fit result = fit(machine, on_atom, text).value();
  EXPECT_THAT(result.split_indices, ElementsAre(ElementsAre(1, 2, 3, 4, 5, 6), ElementsAre(7)));
  EXPECT_EQ(result.split.at(1), "{branches}:u");
  EXPECT_EQ(fit(machine, on_core, "cs").error().code, Code::invalid_argument);
  EXPECT_EQ(fit(machine, on_core.first(0), text).error().code, Code::invalid_argument);
}

TEST(FitRules, NoSplitIsOfferedForAnEventThatFitsNoGroup) {
  EXPECT_THAT(fit_on("icelake", "cycles,topdown-retiring").split, IsEmpty());
}

TEST(FitRules, EveryGroupOfASplitFitsAndNoEventIsLost) {
  std::mt19937 random(7);
  for (const char* cpu : {"haswell", "skylakex", "icelakex", "sapphirerapids", "meteorlake", "amdzen4", "power10"}) {
    const Machine machine = model(cpu);
    auto events = list_events(machine, {.pattern = "_", .pmu = "cpu*"}).value();
    std::erase_if(events, [](const EventInfo& event) { return !event.encoding; });
    for (int round = 0; round < 10; ++round) {
      std::string text = events[random() % events.size()].name;
      for (int i = 1; i < 16; ++i) text += ',' + events[random() % events.size()].name;
      const Fit result = fit(machine, text).value();
      if (result.fits != Fits::no) continue;
      std::ptrdiff_t count = 0;
      for (const std::string& group : result.split) {
        EXPECT_NE(fit(machine, group).value().fits, Fits::no) << group;
        count += std::ranges::count(group, ',') + 1;
      }
      EXPECT_EQ(count, 16) << cpu << ' ' << text;
    }
  }
}

// The rules are from the driver and the lists from the vendor, so each checks the other.
TEST(FitRules, EveryIntelEventFitsAloneAndNearlyAlwaysWhereItsVendorSays) {
  for (const char* cpu : {"sandybridge", "ivybridge", "haswell", "broadwellde", "icelakex", "sapphirerapids",
                          "lunarlake", "pantherlake", "novalake"}) {
    const Machine machine = model(cpu);
    auto events = list_events(machine, {.pattern = "_", .pmu = "cpu*"}).value();
    std::erase_if(events, [](const EventInfo& event) { return !event.encoding; });
    std::size_t outside = 0;
    for (const EventInfo& event : events) {
      const Fit result = fit(machine, event.pmu + '/' + event.name + '/', {.smt = true, .watchdog = false}).value();
      EXPECT_NE(result.fits, Fits::no) << cpu << ' ' << event.name;
      outside += std::ranges::count_if(result.notes, [](auto& note) { return note.code == "vendor_counters"; });
    }
    EXPECT_LE(outside, events.size() / 20) << cpu;
  }
}

}  // namespace
}  // namespace pmucat::test
