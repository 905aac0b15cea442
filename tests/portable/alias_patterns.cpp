#include <pmucat/plan.hpp>

#include "lib/machine/event_text.hpp"
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

/// Two channels, with the aliases of Linux's driver for Granite Rapids.
void add_memory_channels(FakeSysfs& sysfs) {
  for (const int channel : {0, 1}) {
    sysfs.intel_pmu("uncore_imc_" + std::to_string(channel), 20 + channel,
                    {{"events/clockticks", "event=0x01,umask=0x00"},
                     {"events/cas_count_read_sch0", "event=0x05,umask=0xcf"},
                     {"events/cas_count_read_sch0.scale", "6.103515625e-5"},
                     {"events/cas_count_read_sch0.unit", "MiB"},
                     {"events/cas_count_read_sch1", "event=0x06,umask=0xcf"},
                     {"events/cas_count_read_sch1.scale", "6.103515625e-5"},
                     {"events/cas_count_read_sch1.unit", "MiB"}});
  }
}

TEST(AliasPattern, CoversOneAliasOrSeveralWithNoSysfs) {
  EXPECT_EQ(encoded(model("sapphirerapids"), "uncore_imc/cas_count_read*/"), "uncore_imc:0xcf05");
  expect_encodings(model("graniterapids"), {{"uncore_imc/cas_count_read*/", "uncore_imc:0xcf05, uncore_imc:0xcf06"},
                                            {"imc/CAS_COUNT_*_SCH[1]/", "uncore_imc:0xcf06, uncore_imc:0xf006"}});
}

TEST(AliasPattern, GivesOneEventOverEachAliasOfEachPmu) {
  FakeSysfs sysfs;
  add_memory_channels(sysfs);
  const Machine machine = sysfs.open("graniterapids");
  expect_encodings(machine,
                   {{"imc/cas_count_read*/", "20:0xcf05, 20:0xcf06, 21:0xcf05, 21:0xcf06"},
                    {"imc_1/edge,cas_count_read_sch?/", "21:0x4cf05, 21:0x4cf06"},
                    {"{imc/clockticks/,imc/cas*/}", "20:0x1 + 20:0xcf05 + 20:0xcf06, 21:0x1 + 21:0xcf05 + 21:0xcf06"},
                    {"imc/clockticks,cas*/", "conflict"}});
  EXPECT_THAT(machine.encode_all("imc/cas*/").value(), testing::Each(testing::Field(&Encoding::event_index, 0)));
}

TEST(AliasPattern, GivesAnEventForEachAliasThatIsNoDisjointPartOfOne) {
  const Machine machine = model("graniterapids");
  const std::string text = "imc/c*/,cycles";
  std::vector<std::string> events;
  for (const Encoding& encoding : machine.encode_all(text).value()) {
    events.push_back(std::to_string(encoding.event_index) + ' ' + machine::event_text(encoding, text));
  }
  EXPECT_THAT(events,
              testing::ElementsAre("0 imc/cas_count_read*/", "0 imc/cas_count_read*/", "1 imc/cas_count_write*/",
                                   "1 imc/cas_count_write*/", "2 imc/clockticks/", "3 cycles"));
  EXPECT_THAT(plan(model("skylake"), "power/energy-*/").value().runs.at(0).as_written,
              testing::HasSubstr("power/energy-pkg/"));
  EXPECT_EQ(encoded(model("skylake"), "power/energy-*,name=joules/"), "conflict");
}

TEST(AliasPattern, TakesACounterForEachAlias) {
  // The memory controller has four counters.
  const Machine machine = model("graniterapids");
  const Fit four = fit(machine, "imc/cas_count_read*/,imc/cas_count_write*/").value();
  EXPECT_EQ(four.fits, Fits::yes);
  EXPECT_EQ(four.pmus.at(0).placements.at(1).counter, "general 2-3");
  const char* five = "imc/cas_count_read*/,imc/cas_count_write*/,imc/clockticks/";
  EXPECT_EQ(fit(machine, five).value().fits, Fits::no);
  EXPECT_EQ(plan(machine, five).value().runs.size(), 2);
}

TEST(AliasPattern, RefusesAliasesThatHaveNoSum) {
  for (const char* detail : {"events/cas_count_read_sch1.scale", "events/cas_count_read_sch1.unit"}) {
    FakeSysfs sysfs;
    add_memory_channels(sysfs);
    sysfs.pmu("uncore_imc_1", {{detail, "64"}});
    EXPECT_EQ(encoded(sysfs.open("graniterapids"), "imc/cas*/"), "conflict") << detail;
  }
}

TEST(AliasPattern, DoesNotPassOverABrokenAlias) {
  FakeSysfs sysfs;
  add_memory_channels(sysfs);
  sysfs.pmu("uncore_imc_1", {{"events/cas_count_read_sch1", "event=nonsense"}});
  EXPECT_THAT(refusal(sysfs.open("graniterapids"), "imc/cas*/").message, testing::HasSubstr("cas_count_read_sch1"));
}

TEST(AliasPattern, MatchesNoVendorsEvent) {
  expect_encodings(model("sapphirerapids"),
                   {{"imc/unc_m_cas*/", "unknown_event"}, {"imc/cas_count_read_sch*/", "not_on_this_cpu"}});
  EXPECT_EQ(encoded(model("cortex-a53"), "armv8_pmuv3/l1d_cache*/"), "unsupported");
}

}  // namespace
}  // namespace pmucat::test
