// The expected values are those of Linux 7.3's drivers. Each test names the table or the function that has them.
#include <pmucat/list.hpp>
#include <pmucat/plan.hpp>

#include "tests/fit/verdicts.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The counters that an event can take: those that too many copies of it compete for.
std::string counters_of(const std::string& cpu, const std::string& event) {
  const std::string reason = fit_on(cpu, times(12, event)).reason;
  return reason.starts_with("no counter") ? "none" : reason.substr(reason.rfind(": ") + 2);
}

struct Constraint {
  std::string cpu;
  std::string pmu;
  std::vector<std::string> configs;
  std::string counters;
  std::string modifiers;
};

void expect_constraints(const std::vector<Constraint>& constraints) {
  for (const auto& [cpu, pmu, configs, counters, modifiers] : constraints) {
    for (const std::string& config : configs) {
      const std::string event = std::string(pmu).append("/config=").append(config).append("/").append(modifiers);
      EXPECT_EQ(counters_of(cpu, event), counters) << cpu << ' ' << event;
    }
  }
}

// intel_glc_event_constraints and intel_lnc_event_constraints.
TEST(FitIntel, PerformanceCoresBeforeNovaLake) {
  for (const char* cpu : {"sapphirerapids", "graniterapids"})
    expect_constraints(
        {{cpu, "cpu", {"0x5a3", "0x6a3", "0xca3"}, "general 0-3"}, {cpu, "cpu", {"0x1cd"}, "general 1-7"}});
  for (const char* cpu : {"lunarlake", "arrowlake", "pantherlake"}) {
    expect_constraints({{cpu, "cpu_core", {"0x12a", "0x12b", "0x87d0"}, "general 0-9"},
                        {cpu, "cpu_core", {"0x12a", "0x12b"}, "general 0", "p"},
                        {cpu, "cpu_core", {"0x148", "0xca3"}, "general 2"},
                        {cpu, "cpu_core", {"0x10a4"}, "general 3"},
                        {cpu, "cpu_core", {"0x1cd"}, "general 2-9"}});
  }
}

// intel_pnc_event_constraints and intel_arw_event_constraints.
TEST(FitIntel, NovaLake) {
  expect_constraints({{"novalake", "cpu_core", {"0x120", "0x879", "0x275", "0x1d1", "0x2b2", "0x846"}, "general 0-3"},
                      {"novalake", "cpu_core", {"0x10a4", "0x1d2", "0x12a"}, "general 0-7"},
                      {"novalake", "cpu_core", {"0x4a4", "0x2ce"}, "general 0"},
                      {"novalake", "cpu_core", {"0x1cd"}, "general 2-7"},
                      {"novalake", "cpu_atom", {"0x1b7", "0x175", "0x21d3"}, "general 0"},
                      {"novalake", "cpu_atom", {"0x2b7", "0x275"}, "general 1"},
                      {"novalake", "cpu_atom", {"0x4b7"}, "general 2"},
                      {"novalake", "cpu_atom", {"0x8b7"}, "general 3"}});
}

// intel_pnc_extra_regs and intel_arw_extra_regs.
TEST(FitIntel, NovaLakesRegisters) {
  const std::string four =
      "cpu_core/config=0x12a,config1=1/,cpu_core/config=0x12a,config1=2/,"
      "cpu_core/config=0x14f,config1=3/,cpu_core/config=0x1d6,config1=4/";
  EXPECT_EQ(verdict("novalake", four), Fits::yes);
  EXPECT_THAT(fit_on("novalake", four + ",cpu_core/config=0x12a,config1=5/").reason, HasSubstr("4 off-module"));
  EXPECT_EQ(verdict("novalake", "cpu_atom/config=0x1b7,config1=1/,cpu_atom/config=0x2b7,config1=2/"), Fits::yes);
  EXPECT_EQ(verdict("novalake", "cpu_core/config=0x1cd,config1=4/,cpu_core/config=0x3c6,config1=8/"), Fits::yes);
  for (const char* two : {"cpu_core/config=0x1cd,config1=4/,cpu_core/config=0x1cd,config1=8/",
                          "cpu_atom/config=0x5d0,config1=4/,cpu_atom/config=0x5d0,config1=8/",
                          "cpu_core/config=0x3c6,config1=1/,cpu_core/config=0x4c2,config1=8/"}) {
    EXPECT_THAT(fit_on("novalake", two).reason, HasSubstr("need different values in one")) << two;
  }
}

// intel_pmu_ref_cycles_ext.
TEST(FitIntel, ReferenceCyclesTakeAnyCounterOnNewerCores) {
  EXPECT_EQ(counters_of("icelakex", "ref-cycles"), "fixed 2");
  EXPECT_EQ(counters_of("clearwaterforest", "ref-cycles"), "fixed 2, general 0-7");
  EXPECT_EQ(counters_of("pantherlake", "cpu_core/ref-cycles/"), "fixed 2, general 0-9");
  EXPECT_EQ(counters_of("novalake", "cpu_atom/ref-cycles/"), "fixed 2, general 0-7");
}

// FIXED_EVENT_CONSTRAINT, and use_fixed_pseudo_encoding.
TEST(FitIntel, APseudoCodeNamesOneFixedCounter) {
  expect_constraints({{"sierraforest", "cpu", {"0x100"}, "fixed 0"},
                      {"icelakex", "cpu", {"0x200"}, "fixed 1"},
                      {"novalake", "cpu_core", {"0x200"}, "fixed 1"},
                      {"lunarlake", "cpu_atom", {"0x500"}, "fixed 4"},
                      {"clearwaterforest", "cpu", {"0x600"}, "fixed 5"},
                      {"novalake", "cpu_atom", {"0x700"}, "fixed 6"},
                      {"novalake", "cpu_atom", {"0x2c2"}, "fixed 6, general 0-7"}});
}

// intel_alt_er.
TEST(FitIntel, SnoopRegistersDoNotStandInForEachOther) {
  EXPECT_EQ(verdict("sierraforest", "r127/config1=1/,r127/config1=2/"), Fits::no);
  EXPECT_EQ(verdict("sierraforest", "r127/config1=1/,r227/config1=2/"), Fits::yes);
}

// The PEBS constraints in ds.c, and the functions named *_get_event_constraints.
TEST(FitIntel, PreciseEvents) {
  expect_constraints({{"icelakex", "cpu", {"0x1c0"}, "fixed 0, general 0-7", "p"},
                      {"alderlaken", "cpu", {"0x6d0"}, "general 0-5", "p"},
                      {"sierraforest", "cpu", {"0x6d0"}, "general 0-7", "p"},
                      {"lunarlake", "cpu_atom", {"0x5d0"}, "general 0-1", "p"},
                      {"clearwaterforest", "cpu", {"0x5d0"}, "general 0-7", "p"},
                      {"novalake", "cpu_atom", {"0x5d0", "0x6d0"}, "general 0-7", "p"},
                      {"novalake", "cpu_atom", {"0xc0"}, "fixed 0, general 0-1", "ppp"},
                      {"novalake", "cpu_atom", {"0x4b7"}, "none", "ppp"},
                      {"pantherlake", "cpu_core", {"0xc0"}, "fixed 0", "ppp"},
                      {"pantherlake", "cpu_core", {"0xc4"}, "general 0", "ppp"},
                      {"pantherlake", "cpu_core", {"0x1cd", "0x148"}, "none", "ppp"}});
}

/// Each row is a CPU, an event that its driver refuses, words of the cause, and a similar event that it accepts.
void expect_refusals(const std::vector<std::array<std::string, 4>>& rows) {
  for (const auto& [cpu, refused, cause, accepted] : rows) {
    const Fit answer = fit_on(cpu, refused);
    EXPECT_EQ(answer.fits, Fits::no) << cpu << ' ' << refused;
    EXPECT_THAT(answer.reason, HasSubstr(cause)) << cpu;
    EXPECT_THAT(plan(model(cpu), refused).value().unplanned, testing::SizeIs(1)) << cpu << ' ' << refused;
    EXPECT_NE(verdict(cpu, accepted), Fits::no) << cpu << ' ' << accepted;
  }
}

// intel_pebs_constraints, x86_pmu_max_precise, limit_period and extra_regs. The VM has none of these CPUs.
TEST(FitIntel, OlderCoresRefuseSomeEventsInAnyGroup) {
  expect_refusals({{"nehalemep", "r1c5:p", "not one of the events", "r2c5:p"},
                   {"westmereex", "r124:p", "not one of the events", "r1c5:p"},
                   {"westmereex", "r10000c4:p", "cmask", "r10001c2:p"},
                   {"sandybridge", "cycles:ppp", "highest precise level", "cycles:pp"},
                   {"sandybridge", "r108001c0:p", "cmask", "r10001d1:p"},
                   {"ivybridge", "r10001c0:p", "cmask", "r108001c0:ppp"},
                   {"silvermont", "r10000c0:p", "cmask", "r108000c0:p"},
                   {"goldmont", "r108000c0:p", "cmask", "rc0:ppp"},
                   {"broadwell", "r1c0/period=127/", "at least 128", "rc0/period=2/"},
                   {"ivybridge", "r1b7/config1=0x800000/", "bits 0x800000", "r1b7/config1=0x400000/"},
                   {"goldmont", "r2b7/config1=0x4000000001/", "bits 0x4000000000", "r1b7/config1=0x4000000001/"},
                   {"skylakex", "imc/event=4,period=9/", "cannot sample", "imc/event=4/"}});
}

// forward_event_to_ibs. The VM has no IBS.
TEST(FitAmd, OnlyThreeEventsGoToIbsAndEachNeedsItsOwnGroup) {
  expect_refusals({{"amdzen4", "instructions:p", "only cycles, r076 and r0c1", "rc1:p"},
                   {"amdzen2", "r1000076:p", "only cycles, r076 and r0c1", "r76:pp"},
                   {"amdzen5", "cycles:ppp", "highest precise level", "cycles:pp"},
                   {"amdzen4", "{cycles:p,branches}", "ibs_op", "{cycles:p,task-clock}"},
                   {"amdzen4", "{branches,cycles:p}", "ibs_op", "{branches,cycles}"}});
}

// intel_pmu_hw_config. Which counters can reload is in CPUID, not in the driver.
TEST(FitIntel, AnEventThatOthersReload) {
  const std::string reloaded = "cpu_core/config=0xc4,config2=1/";
  EXPECT_EQ(verdict("novalake", reloaded + ",task-clock"), Fits::unknown);
  EXPECT_THAT(fit_on("novalake", "task-clock," + reloaded).reason, HasSubstr("no software event"));
  EXPECT_EQ(verdict("novalake", "cpu_core/slots/," + reloaded + ",cpu_core/topdown-retiring/"), Fits::no);
}

// uncore_snbep.c and uncore_snb.c.
TEST(FitIntel, UncoreEventsHaveTheirDriversCounters) {
  for (const char* cpu : {"jaketown", "ivytown", "haswellx", "broadwellx"})
    expect_constraints({{cpu, "uncore_r3qpi", {"0x7f"}, "general 0-2"}});
  expect_constraints({{"skylakex", "uncore_iio", {"0x88", "0xd4"}, "general 2-3"},
                      {"clearwaterforest", "uncore_iio", {"0x88"}, "general 2-3"},
                      {"snowridgex", "uncore_iio", {"0x88"}, "general 0-3"},
                      {"skylakex", "uncore_m3upi", {"0x1d"}, "general 0"},
                      {"icelakex", "uncore_m3upi", {"0x40", "0x50"}, "general 0-2"},
                      {"sapphirerapids", "uncore_m3upi", {"0x1c"}, "general 0"},
                      {"sapphirerapids", "uncore_m3upi", {"0x51"}, "general 0-3"},
                      {"skylakex", "uncore_m3upi", {"0x1"}, "general 0-2"},
                      {"haswellx", "uncore_irp", {"0x1"}, "general 0-3"},
                      {"meteorlake", "uncore_arb", {"0x1"}, "general 0-1"},
                      {"icelake", "uncore_arb", {"0x1"}, "general 0"},
                      {"jaketown", "uncore_cbox", {"0x1f"}, "general 1-3"},
                      {"alderlake", "uncore_arb", {"0x80"}, "general 0"}});
}

TEST(FitAmd, Zen6HasSixCountersAndThePair) {
  EXPECT_EQ(counters_of("amdzen6", "instructions"), "general 0-5");
  EXPECT_THAT(counters_in(fit_on("amdzen6", "rff03")), ElementsAre("general 0-1"));
}

// armv8pmu_can_use_pmccntr.
TEST(FitArm, SmtAndOlympusLoseTheCycleCounter) {
  EXPECT_THAT(counters_in(fit_on("thunderx2", "cycles", {.smt = true})), ElementsAre("general 0"));
  EXPECT_THAT(counters_in(fit_on("thunderx2", "cycles", {.smt = false})), ElementsAre("fixed 0"));
  EXPECT_THAT(counters_in(fit_on("t410", "cycles", {.smt = false})), ElementsAre("general 0"));
}

// armv8pmu_get_event_idx.
TEST(FitArm, ANewerCoreMayHaveAnInstructionCounter) {
  EXPECT_EQ(verdict("monaka", "instructions,r3", {.counters = 1}), Fits::unknown);
  EXPECT_EQ(verdict("monaka", "r4,r3", {.counters = 1}), Fits::no);
  EXPECT_EQ(verdict("neoverse-n1", "instructions,r3", {.counters = 1}), Fits::no);
}

// isa207_get_constraint.
TEST(FitPower, AGroupAgreesInSomeFieldsAndZeroIsAValue) {
  EXPECT_THAT(fit_on("power10", "branch-misses,pm_inst_from_l2_all").reason, HasSubstr("cache_sel"));
  EXPECT_THAT(fit_on("power10", "r100f8,r202f0").reason, HasSubstr("radix_scope"));
  EXPECT_EQ(verdict("power10", "cycles,instructions,pm_inst_from_l2_all"), Fits::yes);
  EXPECT_EQ(verdict("power10", "r16080,r26080"), Fits::yes);
  EXPECT_EQ(verdict("power10", "r16080,r10000026080"), Fits::no);
  EXPECT_EQ(verdict("power8", "r100f8,r5200f0"), Fits::yes);
}

// power_check_constraints, which runs as each event is added.
TEST(FitPower, Power9sL2EventsFollowAPartnerOnCounter4) {
  EXPECT_EQ(verdict("power9", "r16880"), Fits::no);
  EXPECT_EQ(verdict("power9", "r46880,r16880"), Fits::yes);
  EXPECT_EQ(verdict("power9", "r46882,r16880"), Fits::no);
  EXPECT_THAT(fit_on("power9", "r16880,r46880").split, ElementsAre("{r46880,r16880}"));
}

// The tables named event_alternatives, and isa207_get_alternatives.
TEST(FitPower, TheDriverSwapsAlternativeCodes) {
  EXPECT_THAT(counters_in(fit_on("power9", "r3e054,r300f0")), ElementsAre("general 3", "general 2"));
  EXPECT_EQ(verdict("power9", "r3e054,r300f0,r400f6"), Fits::no);
  EXPECT_EQ(verdict("power10", "r3e054,r300f0"), Fits::no);
  EXPECT_THAT(counters_in(fit_on("power10", "cycles,cycles")), ElementsAre("general 0", "fixed 5"));
  EXPECT_EQ(verdict("power8", "r10134,r100f8"), Fits::yes);
  // Counter 6 stands in for `cycles` only in a group that follows a thread.
  EXPECT_EQ(verdict("power9", "cycles,r100f8,r200f0,r300f0,r400f6"), Fits::unknown);
}

std::vector<std::string> generic_events_of(const Machine& machine) {
  std::vector<std::string> names;
  for (const char* topic : {"hardware", "cache"}) {
    for (const EventInfo& event : list_events(machine, {.topic = topic}).value()) {
      if (event.model.empty()) names.push_back(event.name);
    }
  }
  return names;
}

// The drivers' event maps and cache maps.
TEST(GenericEvents, OneThatTheDriverLacksIsNotListedAndDoesNotFit) {
  const std::tuple<std::string, std::string, std::string> has_and_lacks[] = {
      {"amdzen1", "stalled-cycles-backend", "ref-cycles"},
      {"amdzen3", "stalled-cycles-frontend", "stalled-cycles-backend"},
      {"amdzen4", "ref-cycles", "LLC-load-misses"},
      {"amdzen6", "L1-dcache-prefetches", "bus-cycles"},
      {"ivybridge", "stalled-cycles-frontend", "stalled-cycles-backend"},
      {"sandybridge", "LLC-loads", "LLC-load-misses"},
      {"skylake", "iTLB-loads", "stalled-cycles-frontend"},
      {"icelake", "node-stores", "iTLB-loads"},
      {"sapphirerapids", "node-loads", "node-stores"},
      {"meteorlake", "LLC-loads", "node-loads"},
      {"clearwaterforest", "L1-icache-loads", "L1-dcache-load-misses"},
      {"neoverse-n1", "bus-cycles", "ref-cycles"},
      {"cortex-a57-a72", "L1-dcache-stores", "LLC-stores"},
      {"power9", "stalled-cycles-backend", "LLC-stores"},
      {"power10", "LLC-stores", "stalled-cycles-backend"},
      {"cf_z16", "instructions", "branches"}};
  for (const auto& [cpu, has, lacks] : has_and_lacks) {
    EXPECT_EQ(verdict(cpu, has), Fits::yes) << cpu;
    EXPECT_THAT(fit_on(cpu, lacks).reason, HasSubstr("driver lacks")) << cpu;
    EXPECT_THAT(generic_events_of(model(cpu)), testing::AllOf(Contains(has), Not(Contains(lacks)))) << cpu;
  }
}

TEST(GenericEvents, OnArmTheEventsFolderTells) {
  FakeSysfs sysfs;
  sysfs.pmu("armv8_pmuv3_0", {{"type", "8"},
                              {"cpus", "0-3"},
                              {"format/event", "config:0-15"},
                              {"events/cpu_cycles", "event=0x0011"},
                              {"events/pc_write_retired", "event=0x000c"}});
  const Machine machine = sysfs.open("neoverse-n1");
  EXPECT_THAT(generic_events_of(machine), ElementsAre("cycles", "branches", "cpu-cycles", "branch-instructions"));
  EXPECT_EQ(fit(machine, "LLC-loads").value().fits, Fits::no);
}

TEST(GenericEvents, NoneIsRuledOutWhereTheFirmwareDecides) {
  EXPECT_EQ(verdict("bullet", "LLC-prefetches"), Fits::yes);
}

// glc_hw_cache_extra_regs.
TEST(GenericEvents, OneSharesARegisterWithAnEventOfTheSameValue) {
  const std::string two = "LLC-loads,LLC-load-misses,";
  EXPECT_EQ(verdict("sapphirerapids", two + "r12a/config1=0x10001/"), Fits::yes);
  EXPECT_EQ(verdict("sapphirerapids", two + "r12a/config1=0x10002/"), Fits::no);
}

TEST(GenericEvents, EachThatIsListedFitsAlone) {
  for (const ModelInfo& info : list_models(model("skylake")).value()) {
    if (info.general_counters == 0) continue;
    const Machine machine = model(info.name);
    std::vector<std::string> unfit;
    for (const EventInfo& event : list_events(machine, {.pattern = "*-*", .topic = "cache"}).value()) {
      if (fit(machine, {&*event.encoding, 1}, "", {true, false}).value().fits == Fits::no) unfit.push_back(event.name);
    }
    EXPECT_THAT(unfit, IsEmpty()) << info.name;
  }
}

}  // namespace
}  // namespace pmucat::test
