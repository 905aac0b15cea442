#include <pmucat/fit.h>

#include "tests/fit/verdicts.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

Fit fit_with_smt(const std::string& active, const std::string& control) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4);
  sysfs.write("devices/system/cpu/smt/active", active + '\n');
  sysfs.write("devices/system/cpu/smt/control", control + '\n');
  return fit(sysfs.open("skylakex"), times(6, "branches")).value();
}

TEST(FitConditions, SaysWhatItAssumedAndWhereThatMatters) {
  EXPECT_THAT(notes_in(fit_on("skylakex", fixed_three + ',' + free_four)),
              ElementsAre("SMT is assumed to be on", "the NMI watchdog is assumed to be off",
                          "with the NMI watchdog on, they do not fit"));
}

TEST(FitConditions, SaysThatAPreciseEventMustBeSampled) {
  const auto sampled = Contains(testing::HasSubstr("assumed to be sampled"));
  EXPECT_THAT(notes_in(fit_on("sapphirerapids", "cycles:p")), sampled);
  EXPECT_THAT(notes_in(fit_on("sapphirerapids", "cycles/period=100003/p")), testing::Not(sampled));
}

TEST(FitConditions, ReadsSmtFromSysfs) {
  EXPECT_EQ(fit_with_smt("1", "on").fits, Fits::no);
  const Fit off = fit_with_smt("0", "notsupported");
  EXPECT_EQ(off.fits, Fits::yes);
  EXPECT_THAT(notes_in(off), Contains("SMT is off on this machine"));
}

TEST(FitConditions, SiblingsThatAreOnlyOfflineMayKeepTheirCounters) {
  EXPECT_EQ(fit_with_smt("0", "forceoff").fits, Fits::unknown);
}

TEST(FitConditions, AnUnknownNumberOfCountersCanBeGiven) {
  EXPECT_EQ(verdict("GenuineIntel-6-FE-0", "branches,branch-misses"), Fits::unknown);
  EXPECT_EQ(verdict("GenuineIntel-6-FE-0", "branches,branch-misses", {.counters = 2}), Fits::yes);
  EXPECT_EQ(verdict("sapphirerapids", free_four, {.counters = 3}), Fits::no);
}

TEST(FitConditions, RefusesBadInput) {
  const Machine machine = model("skylake");
  EXPECT_EQ(fit(machine, "cycles,cycels").error().span, (Span{7, 6}));
  EXPECT_EQ(fit(machine, times(257, "cycles")).error().code, Code::too_many_events);
  EXPECT_EQ(fit(machine, "cycles", {.counters = 33}).error().code, Code::out_of_range);
  EXPECT_EQ(fit(machine, times(256, "branches")).value().split.size(), 64);
}

TEST(FitInC, GivesPlacementsOrASplit) {
  pmucat_machine* machine = pmucat_open("haswell", nullptr, nullptr);
  pmucat_error error;
  const pmucat_fit_options wrong{.smt = static_cast<pmucat_setting>(PMUCAT_SETTING_ON | PMUCAT_SETTING_OFF)};
  const pmucat_fit_options watched{.watchdog = PMUCAT_SETTING_ON};
  EXPECT_EQ(pmucat_fit(machine, "cycles", &wrong, sizeof wrong, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_fit(machine, nullptr, nullptr, 0, nullptr), nullptr);
  pmucat_fit_result* yes = pmucat_fit(machine, "cycles", &watched, sizeof watched, &error);
  pmucat_fit_result* no = pmucat_fit(machine, "r148,r8a3", nullptr, 0, &error);
  pmucat_close(machine);
  ASSERT_EQ(pmucat_fit_result_size(yes), 1);
  EXPECT_STREQ(pmucat_fit_result_at(yes, 0)->counter, "general 0");
  EXPECT_EQ(pmucat_fit_result_verdict(no)->fits, PMUCAT_FITS_NO);
  EXPECT_STREQ(pmucat_fit_result_verdict(no)->split, "{r148},{r8a3}");
  for (pmucat_fit_result* result : {yes, no, static_cast<pmucat_fit_result*>(nullptr)}) pmucat_fit_result_free(result);
}

}  // namespace
}  // namespace pmucat::test
