#include <gtest/gtest.h>
#include <pmucat/metrics.h>
#include <pmucat/metrics.hpp>
#include <pmucat/tables.hpp>

#include <cstdlib>

#include "lib/metric/facts.hpp"
#include "tests/support/fake_sysfs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace {
std::size_t allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace pmucat::test {
namespace {

constexpr const char* counts =
    "4000,,cycles,9,100.00,,\n6000,,instructions,9,100.00,,\n<not counted>,,branches,0,0.00,,\n";

Machine skylake_with(const std::string& path) {
  return Machine::open({.cpu = "skylakex", .tables = open_tables({path}).value()}).value();
}

/// The value, "unknown", or the error's code and offset.
std::string outcome_of(const MetricReport& report, std::size_t row = 0) {
  if (const auto& error = report.metrics.at(0).error) {
    return std::string(to_string(error->code)) + " at " + std::to_string(error->span.offset);
  }
  const auto value = report.rows.at(row).values.at(0).value;
  return value ? testing::PrintToString(*value) : "unknown";
}

std::string evaluated(const std::string& formula) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"MetricName":"half","MetricExpr":"1 / 2","ScaleUnit":"100%"},
                                                  {"MetricName":"probe","MetricExpr":")" +
                                                  formula + "\"}]");
  return outcome_of(evaluate_metrics(skylake_with(file), "probe", counts, {.set = "smt_on=0"}).value());
}

MetricReport on(const std::string& cpu, const std::string& names, const std::string& text) {
  return evaluate_metrics(Machine::open({.cpu = cpu}).value(), names, text).value();
}

TEST(Formula, FollowsPerfsGrammar) {
  EXPECT_EQ(evaluated("20 - 5 - 3 * -2 + 7.9 % 2.9 + 25e-2"), "22.25");
  EXPECT_EQ(evaluated("(3 > 2 > 1) + (1 | 1 & 0) + (1 ^ 1)"), "1");
  EXPECT_EQ(evaluated("no_such.event if #SMT_on else max(instructions / cycles, half) + d_ratio(0, 1)"), "1.5");
}

TEST(Formula, RefusesWhatPerfSkipsAtItsPosition) {
  EXPECT_EQ(evaluated("2 == 2"), "syntax at 2");
  EXPECT_EQ(evaluated("cycles$"), "syntax at 6");
  EXPECT_EQ(evaluated("1 + 0x10"), "syntax at 4");
  EXPECT_EQ(evaluated("1 + #nothing"), "syntax at 4");
  EXPECT_EQ(evaluated("1 + probe"), "conflict at 4");
}

TEST(Formula, RefusesNestingPastTheLimit) {
  EXPECT_EQ(evaluated(std::string(100, '(') + "1" + std::string(100, ')')), "1");
  EXPECT_EQ(evaluated(std::string(5000, '(')), "too_long at 101");
  std::string sum = "cycles";
  for (int i = 0; i < 5000; ++i) sum += "+1";
  EXPECT_EQ(evaluated(sum), "too_long at 0");
}

TEST(Formula, MakesNoNumberOfAMissingCount) {
  for (const char* formula : {"max(branches, 3)", "1 if branches else 2", "d_ratio(branches, 0)", "#num_packages",
                              "max(cycles / 0, 3)", "d_ratio(cycles, 0)", "1 if cycles / 0 else 2",
                              "no.such if has_event(no.such) else 0", "cycles if #has_pmem else 0"}) {
    EXPECT_EQ(evaluated(formula), "unknown") << formula;
  }
  EXPECT_EQ(evaluated("branches | cycles"), "1");
  EXPECT_EQ(evaluated("cycles if #has_pmem else 4000"), "4000");
}

/// Evaluates `names` with a user's file that holds `metrics`.
Result<MetricReport> with_file(const std::string& metrics, const std::string& names,
                               const std::string& cpu = "skylakex") {
  const TempDir folder;
  const auto tables = open_tables({folder.write("mine.json", '[' + metrics + ']')}).value();
  return evaluate_metrics(Machine::open({.cpu = cpu, .tables = tables}).value(), names, counts);
}

TEST(Formula, NamesACharacterThatWasPastedIn) {
  const MetricReport report = with_file(R"({"MetricName":"a","MetricExpr":"1\u00a0+ 1"})", "a").value();
  EXPECT_EQ(report.metrics.at(0).error.value().message,
            "expected an operator or the end, found U+00A0, a no-break space");
}

TEST(Formula, IsRefusedWhereItsExclusiveOrLooksLikeAPower) {
  EXPECT_EQ(evaluated("cycles / 2^20"), "syntax at 9");
  EXPECT_EQ(evaluated("10^3 * cycles"), "syntax at 0");
  for (const char* power : {"cycles / 2^20 / instructions", "cycles * 10^9 * 64", "cycles * 2 ^ -1", "cycles^2 > 5",
                            "cycles > 10^9 & 1", "cycles * (2 * 5)^(1 + 2)", "cycles ^ (-1)", "half ^ (3)"}) {
    EXPECT_TRUE(evaluated(power).starts_with("syntax")) << power;
  }
  EXPECT_EQ(evaluated("cycles ^ instructions"), "unknown");
  EXPECT_EQ(evaluated("(cycles > 5000) ^ (instructions > 5000)"), "1");
  EXPECT_EQ(evaluated("cycles > 1 ^ instructions > 1"), "0");
  EXPECT_EQ(evaluated("has_event(cycles) ^ 1"), "0");
}

TEST(UsersMetric, WithAnEventsNameChangesOnlyTheUsersFormulas) {
  const std::string metrics = R"({"MetricName":"cycles","MetricExpr":"7"}, {"MetricName":"a","MetricExpr":"cycles"})";
  EXPECT_EQ(outcome_of(with_file(metrics, "ipc").value()), "1.5");
  EXPECT_EQ(outcome_of(with_file(metrics, "a").value()), "7");
}

TEST(UsersMetric, IsRefusedIfPartOfItWouldBeDropped) {
  for (const char* second :
       {R"({"MetricName":"a","MetricExpr":"2"})", R"({"MetricName":"a","MetricExpr":"1","ScaleUnit":"100%"})",
        R"({"MetricName":"a","MetricExpr":"2","Unit":"cpu_atom"})",
        R"({"MetricName":"b","MetricExpr":"2\u0000 * 3"})"}) {
    const auto report = with_file(R"({"MetricName":"a","MetricExpr":"1"},)" + std::string(second), "a");
    ASSERT_FALSE(report) << second;
    EXPECT_EQ(report.error().code, Code::bad_file) << second;
  }
  EXPECT_TRUE(with_file(R"({"MetricName":"a","MetricExpr":"1"}, {"MetricName":"a","MetricExpr":"1"})", "a"));
}

TEST(UsersMetric, MayListItsGroupsAndNameItsCoreTypeInAnyCase) {
  const std::string metrics = R"({"MetricName":"a","MetricExpr":"1","Unit":"CPU_CORE","MetricGroup":["g","h"]},
                                 {"MetricName":"a","MetricExpr":"2","Unit":"cpu_atom"})";
  const MetricReport report = with_file(metrics, "h", "alderlake").value();
  ASSERT_EQ(report.metrics.size(), 1);
  EXPECT_EQ(report.metrics[0].pmu, "cpu_core");
}

TEST(Counts, WithSeparatorsOfThousandsAreRefusedAndNotSkipped) {
  const Machine machine = Machine::open({.cpu = "skylakex"}).value();
  for (const char* line : {"\"2,000,000\",,instructions", "2.000.000;;instructions", "2 000\t\tinstructions",
                           "1,234.50;msec;task-clock"}) {
    const auto report = evaluate_metrics(machine, "ipc", "5,,cycles\n" + std::string(line));
    ASSERT_FALSE(report) << line;
    EXPECT_NE(report.error().message.find("thousands"), std::string::npos) << line;
  }
}

TEST(Counts, AreReadAsPeopleSaveThem) {
  for (const char* text : {
           "\xef\xbb\xbf# started\r\n\r\n5000000,,cycles,9,100.00,,\r\n2.50,msec,task-clock,9,100.00,,\r\n",
           "5000000,,CPU_CLK_UNHALTED.THREAD_P,9,100,00,,\n2,50,msec,task-clock,9,100,00,,\n",
           "5000000;;cpu/event=0x3c,umask=0/;0,10%;9;100,00;;\n2,50;msec;task-clock;0,10%;9;100,00;;\n",
           "CPU0,5000000,,cycles [cpu],9,100.00,,\nCPU0,2.50,msec,task-clock [software],9,100.00,,\n",
           "hello\n5000000\t\tcycles:u\t9\t100.00\n2.50\tmsec\ttask-clock:u\t9\t100.00\n",
           "{\"counter-value\" : \"5000000,000000\", \"event\" : \"cycles\", \"pcnt-running\" : 100,00}\n"
           "{\"event\":\"task-clock\",\"value\":2500000,\"unit\":\"ns\"}\n",
       }) {
    EXPECT_EQ(outcome_of(on("skylakex", "frequency", text)), "2") << text;
  }
}

TEST(Counts, MayEndInTheMiddleOfALine) {
  const std::string_view whole = "10,,cycles,9,100\n20,,instructions,9,100\n<not counted>,,branches,0,0.00";
  const Machine machine = Machine::open({.cpu = "skylakex"}).value();
  for (std::size_t length = whole.find('<'); length <= whole.size(); ++length) {
    const std::vector<char> cut(whole.begin(), whole.begin() + length);
    EXPECT_EQ(outcome_of(evaluate_metrics(machine, "ipc", {cut.data(), cut.size()}).value()), "2") << length;
  }
}

TEST(Counts, GiveARowForEachIntervalAndCpu) {
  const MetricReport report = on("skylakex", "ipc",
                                 "1.001,CPU0,10,,cycles,9,100.00\n1.001,CPU0,20,,instructions,9,100.00\n"
                                 "2.002,CPU0,10,,cycles,9,50.00\n2.002,CPU0,5,,instructions,9,50.00\n");
  EXPECT_EQ(outcome_of(report, 0), "2");
  EXPECT_EQ(outcome_of(report, 1), "0.5");
  EXPECT_EQ(report.rows[1].place, "CPU0");
  EXPECT_FALSE(report.rows[0].values[0].multiplexed);
  EXPECT_TRUE(report.rows[1].values[0].multiplexed);
}

TEST(Counts, OfARepeatedEventComeFromTheMetricsOwnGroup) {
  EXPECT_EQ(outcome_of(on("skylakex", "ipc", "99,,cycles,7,100\n20,,instructions,9,100\n10,,cycles,9,100\n")), "2");
}

TEST(Counts, AreDividedOnlyByTheirOwnRunsDuration) {
  const TempDir folder;
  const Machine machine =
      skylake_with(folder.write("mine.json", R"([{"MetricName":"rate","MetricExpr":"cycles / duration_time"}])"));
  const std::string runs = "5,,cs,9,100\n1000000000,ns,duration_time,9,100\n# started on Monday\n80,,cycles,9,100\n";
  EXPECT_EQ(outcome_of(evaluate_metrics(machine, "rate", runs).value()), "unknown");
  const MetricReport report =
      evaluate_metrics(machine, "rate", runs + "7,,cs,9,100\n4000000000,ns,duration_time,9,100\n").value();
  EXPECT_EQ(outcome_of(report), "20");
  EXPECT_EQ(report.metrics.at(0).notes.at(0).code, "several_runs");
  const std::string unmarked =
      "5,,cs,9,100\n1e9,ns,duration_time\n80,,cycles,30,100\n7,,cs,30,100\n4e9,ns,duration_time\n";
  EXPECT_EQ(outcome_of(evaluate_metrics(machine, "rate", unmarked).value()), "20");
  EXPECT_EQ(
      outcome_of(evaluate_metrics(machine, "rate", "80,,cycles\n4e9,ns,duration_time\n4e9,ns,duration_time").value()),
      "20");
}

TEST(Counts, OfARunThatHasThemAllAreNotJoinedWithOthers) {
  const std::string runs =
      "1000,,instructions\n# started on\n4000,,cycles\n# started on\n2000,,instructions\n1000,,cycles";
  EXPECT_EQ(outcome_of(on("skylakex", "ipc", runs), 1), "2");
}

TEST(Counts, GiveNoRateForTheFirstIntervalOfAnExcerpt) {
  const TempDir folder;
  const Machine machine =
      skylake_with(folder.write("mine.json", R"([{"MetricName":"rate","MetricExpr":"cycles / duration_time"}])"));
  const auto first_two = [&](const std::string& text) {
    const MetricReport report = evaluate_metrics(machine, "rate", text).value();
    return outcome_of(report, 0) + ' ' + outcome_of(report, 1);
  };
  EXPECT_EQ(first_two("0.5,10,,cycles\n1.0,10,,cycles\n1.1,2,,cycles"), "20 20");
  EXPECT_EQ(first_two("1.0,10,,cycles\n1.5,10,,cycles\n1.6,2,,cycles"), "unknown 20");
}

TEST(Counts, MayHaveModifiersBetweenTheSlashes) {
  const MetricReport report = on("alderlake", "ipc", "10,,cpu_core/cycles:u/\n30,,cpu_core/instructions:u/\n");
  EXPECT_EQ(report.rows.at(0).values.at(0).value, 3);
}

TEST(Counts, OfTwoRunsInJsonAreNoIntervals) {
  const auto rows_of = [](const std::string& key) {
    std::string text;
    for (const char* time : {"1.5", "2.5"}) {
      for (const char* event : {"cycles", "instructions"})
        text += R"({"event":")" + std::string(event) + R"(","value":10,"time":)" + time + ",\"" + key + "\":1}\n";
    }
    return on("skylakex", "ipc", text);
  };
  EXPECT_EQ(rows_of("interval").rows.size(), 2);
  EXPECT_EQ(rows_of("enabled").rows.at(1).time, std::nullopt);
  EXPECT_EQ(rows_of("enabled").rows.at(1).run, 2);
}

TEST(Counts, ThatCouldBeReadInTwoWaysAreRefused) {
  const Machine machine = Machine::open({.cpu = "skylakex"}).value();
  for (const char* text : {"\"2,000\",,instructions,5,100.00\n", "2.000;;instructions\n", "4::page-faults:k:5:100.00\n",
                           "1,234,567,,page-faults\n", "CPU0,1,234,,cycles\n", "1.234 msec task-clock\n"}) {
    EXPECT_EQ(evaluate_metrics(machine, "ipc", text).error().code, Code::bad_file) << text;
  }
}

TEST(Counts, AreReadFromPerfsTextInAnyLocale) {
  for (const auto& [cycles, clock] : {std::pair{"2,469,000,000", "1,234.50"},
                                      {"2.469.000.000", "1.234,50"},
                                      {"2 469 000 000", "1 234,50"},
                                      {"2\u202f469\u202f000\u202f000", "1\u202f234,50"},
                                      {"2\u2019469\u2019000\u2019000", "1\u2019234.50"},
                                      {"2,46,90,00,000", "1,234.50"},
                                      {"2469000000", "1234.50"}}) {
    for (const std::string end : {"\n", "\r\n", "\r", "\n\n"}) {
      std::string text = " Performance counter stats for 'a b':" + end;
      text.append("  ").append(clock).append(" msec cpu-clock  #  0.9 CPUs utilized").append(end);
      text.append("  <not supported>  branches").append(end);
      text.append("  ").append(cycles).append("      cycles  #  2.0 GHz  ( +-  0.10% )  (75.00%)").append(end);
      const MetricReport report = on("skylakex", "frequency", text);
      EXPECT_EQ(outcome_of(report), "2") << text;
      EXPECT_TRUE(report.rows[0].values[0].multiplexed) << text;
    }
  }
}

TEST(Counts, InPerfsTextMayHaveTimesAndPlaces) {
  for (const auto& [prefix, place] : {std::pair{"1.000123456 CPU3", "CPU3"},
                                      {"S0-D0-C1  2", "S0-D0-C1"},
                                      {"1.000123456 S1 112", "S1"},
                                      {"Web Content-42", "Web Content-42"}}) {
    const std::string start = prefix;
    const MetricReport report =
        on("skylakex", "ipc", (start + "  3 000  instructions\n").append(start + "  500  cycles\n"));
    EXPECT_EQ(outcome_of(report), "6") << prefix;
    EXPECT_EQ(report.rows[0].place, place);
  }
}

TEST(Counts, TakeTheElapsedTimeOfPerfsText) {
  const char* text = "30,00 Joules power/energy-pkg/\n\n 2,000 +- 0,001 seconds time elapsed  ( +- 0,05% )\n";
  EXPECT_EQ(outcome_of(on("amdzen4", "package_power", text)), "15");
}

TEST(Counts, AreNotTakenFromAProgramsOwnOutput) {
  const std::string run =
      "42 cycles\n Performance counter stats for 'a':\n 10 cycles\n 20 instructions\n"
      " 0.1 seconds time elapsed\n 0.1 seconds user\n";
  const MetricReport report = on("skylakex", "ipc", run + run);
  ASSERT_EQ(report.rows.size(), 2);
  EXPECT_EQ(outcome_of(report, 0) + " " + outcome_of(report, 1), "2 2");
  EXPECT_EQ(report.metrics.at(0).notes.at(0).code, "skipped_lines");
}

TEST(Counts, GiveNoPlaceTheDurationOfAnother) {
  std::string text;
  for (const char* place : {"a-1", "b-2", "c-3"}) text += std::string(place) + ",6.00,Joules,power/energy-pkg/\n";
  const MetricReport report =
      on("amdzen4", "package_power", text + "a-1,1e9,ns,duration_time\nb-2,2e9,ns,duration_time");
  EXPECT_EQ(outcome_of(report, 0) + " " + outcome_of(report, 1) + " " + outcome_of(report, 2), "6 3 unknown");
}

TEST(Counts, MayBeQuotedOrBeJsonOnSeveralLines) {
  for (const char* text : {"\"10\", \"\", \"cycles\"\n,,\n\"20\",\"\",\"cpu/event=0xc0,name='a\"\"b'/\"\n",
                           "[\n {\n  \"event\": \"cycles\",\n  \"value\": 10\n },\n"
                           " {\"event\": \"instructions\", \"value\": 20}\n]\n"}) {
    EXPECT_EQ(outcome_of(on("skylakex", "ipc", text)), "2") << text;
  }
}

TEST(Counts, GiveARowForEachRunOfTheSameEvents) {
  const MetricReport report = on("skylakex", "ipc", "1,,instructions\n1,,cycles\n9,,instructions\n1,,cycles\n");
  EXPECT_EQ(outcome_of(report, 0) + " " + outcome_of(report, 1), "1 9");
  EXPECT_EQ(report.rows[1].run, 2);
}

TEST(Counts, GiveARowForALaterRunOfSomeOfTheEvents) {
  const auto rows_of = [](const std::string& more) {
    const MetricReport report =
        on("skylakex", "ipc", "10,,instructions,50,100\n10,,cycles,50,100\n3,,cs,50,100\n" + more);
    std::string values;
    for (std::size_t row = 0; row < report.rows.size(); ++row) values += outcome_of(report, row) + ";";
    return values;
  };
  EXPECT_EQ(rows_of("90,,instructions,50,100\n10,,cycles,50,100\n"), "1;9;");
  EXPECT_EQ(rows_of("10,,instructions,51,100\n10,,cycles,51,100\n"), "1;1;");
  EXPECT_EQ(rows_of("10,,cycles,80,100\n90,,instructions,80,100\n"), "1;9;");
  EXPECT_EQ(rows_of("90,,instructions,80,100\n"), "1;unknown;");
  EXPECT_EQ(rows_of("# started on\n90,,instructions,80,100\n"), "1;unknown;");
  // These are further groups of the one run.
  EXPECT_EQ(rows_of("10,,instructions,50,100\n10,,cycles,50,100\n"), "1;");
  EXPECT_EQ(rows_of("12,,instructions,20,40\n10,,cycles,20,40\n"), "1;");
}

TEST(Counts, GiveNoRateAcrossAGap) {
  std::string text;
  for (const char* time : {"1.0", "2.0", "7.0", "8.0"}) text += std::string(time) + ",5.00,Joules,power/energy-pkg/\n";
  const MetricReport report = on("amdzen4", "package_power", text);
  EXPECT_EQ(outcome_of(report, 1) + " " + outcome_of(report, 2) + " " + outcome_of(report, 3), "5 unknown 5");
}

TEST(Counts, OfEachMemoryControllerAreSummed) {
  const char* text =
      "1000.00,MiB,uncore_imc_0/cas_count_read/\n500.00,MiB,uncore_imc_1/cas_count_read/\n"
      "0,,unc_m_cas_count.wr [uncore_imc_0]\n16384,,unc_m_cas_count.wr [uncore_imc_1]\n1048576,ns,duration_time\n";
  EXPECT_DOUBLE_EQ(on("sapphirerapids", "memory_bandwidth", text).rows.at(0).values[0].value.value_or(0), 1501);
}

TEST(Counts, OfUserModeAreMarkedAndNotMixedWithOthers) {
  EXPECT_TRUE(on("skylakex", "ipc", "3,,instructions:u\n1,,cycles:u\n").rows.at(0).values[0].user_mode);
  EXPECT_FALSE(on("skylakex", "ipc", "3,,instructions\n1,,cycles\n").rows.at(0).values[0].user_mode);
  EXPECT_EQ(outcome_of(on("skylakex", "ipc", "3,,instructions:u\n1,,cycles\n")), "unknown");
}

TEST(Counts, BringTheirCpuAndFactsUnlessTheUserGivesThem) {
  std::string text;
  for (const char* event : {"cycles", "uops_retired.retire_slots"}) {
    text += R"({"event":")" + std::string(event) + R"(","value":8,"cpu_id":"GenuineIntel-6-55-4","facts":"smt_on=0"})";
  }
  const Machine host = Machine::open().value();
  EXPECT_EQ(outcome_of(evaluate_metrics(host, "portable::retiring", text).value()), "25");
  EXPECT_EQ(outcome_of(evaluate_metrics(host, "portable::retiring", text, {.set = "smt_on=1"}).value()), "unknown");
  EXPECT_EQ(outcome_of(on("amdzen4", "portable::retiring", text)), "unknown");
}

TEST(VendorsMetrics, TakeTheTicksOfOneCpu) {
  const TempDir folder;
  const Machine machine = skylake_with(folder.write(
      "mine.json", R"([{"MetricName":"tma_info_system_cpus_utilized","MetricExpr":"ref\\-cycles / msr@tsc@"}])"));
  const char* eight_busy = "16e9,,ref-cycles\n16e9,,msr/tsc/,8000000000,100.00\n1e9,ns,duration_time\n";
  EXPECT_EQ(outcome_of(evaluate_metrics(machine, "tma_info_system_cpus_utilized", eight_busy).value()), "8");
}

TEST(VendorsMetrics, GiveUtilisationAsAShareOfTheCountedCpus) {
  const std::string metrics = R"({"MetricName":"tma_info_system_cpus_utilized","MetricExpr":"ref\\-cycles / msr@tsc@"},
      {"MetricName":"cpu_utilization","MetricExpr":"tma_info_system_cpus_utilized"},
      {"MetricName":"tma_info_system_cpu_utilization","MetricExpr":"tma_info_system_cpus_utilized / #num_cpus_online"})";
  const TempDir folder;
  const Machine machine = skylake_with(folder.write("mine.json", '[' + metrics + ']'));
  const char* two_of_eight_busy = "4e9,,ref-cycles\n16e9,,msr/tsc/,8000000000,100.00\n1e9,ns,duration_time\n";
  for (const char* name : {"cpu_utilization", "tma_info_system_cpu_utilization"}) {
    const auto report = evaluate_metrics(machine, name, two_of_eight_busy, {.set = "target_cpu=1,num_cpus_online=64"});
    EXPECT_EQ(outcome_of(report.value()), "0.25") << name;
  }
}

TEST(VendorsMetrics, GiveResidencyAsAShareOfTheCountedCores) {
  const TempDir folder;
  const std::string cpus = "devices/system/cpu/";
  folder.write(cpus + "online", "0-3\n");
  for (int cpu = 0; cpu < 4; ++cpu) {
    const std::string topology = cpus + "cpu" + std::to_string(cpu) + "/topology/";
    folder.write(topology + "thread_siblings_list", cpu < 2 ? "0-1\n" : std::to_string(cpu) + "\n");
    folder.write(topology + "core_siblings_list", cpu < 3 ? "0-2\n" : "3\n");
  }
  folder.write("bus/event_source/devices/software/type", "1\n");
  const auto tables = open_tables({folder.write("mine.json", R"([{"MetricName":"C6_Core_Residency",
      "MetricExpr":"cstate_core@c6\\-residency@ / msr@tsc@"}])")});
  const Machine machine = Machine::open({.cpu = "skylakex", .sysfs = folder.path(), .tables = tables.value()}).value();
  const auto share = [&](const std::string& list, Per per) {
    const std::string set = "target_cpu=1,system_tsc_freq=2e9," + metric::counted_parts_of(machine, list, per).value();
    const char* text = "1e9,,cstate_core/c6-residency/\n4e9,,msr/tsc/\n1e9,ns,duration_time\n";
    return outcome_of(evaluate_metrics(machine, "C6_Core_Residency", text, {.set = set}).value());
  };
  EXPECT_EQ(share("0,1", Per::event), "0.5");
  EXPECT_EQ(share("1-2", Per::event), "0.25");
  EXPECT_EQ(share("0-3", Per::core), "0.5");
  EXPECT_EQ(share("0,1,3", Per::socket), "0.5");
  EXPECT_EQ(share("0-3", Per::socket), "unknown");
  EXPECT_EQ(metric::counted_parts_of(machine, "all", Per::event).value(), "counted_packages=2,counted_cores=3");
}

TEST(MetricPlan, ShowsUserModeInTheLabelOfAnEvent) {
  const TempDir folder;
  const Machine machine = skylake_with(folder.write(
      "mine.json", R"([{"MetricName":"m","MetricExpr":"software@page\\-faults\\,name\\=page\\-faults@"}])"));
  const MetricPlan plan = MetricPlan::make(machine, "m", {.user_only = true}).value();
  const std::string name = plan.encodings().list().front().name();
  EXPECT_EQ(name, "page-faults:u");
  EXPECT_EQ(machine.encode_all(plan.events()).value().list().front().name(), name);
  EXPECT_TRUE(evaluate_metrics(machine, "m", "78,," + name + "\n").value().rows.at(0).values.at(0).user_mode);
}

TEST(UsersMetric, IsRepeatedForEachChipThatItsQuestionMarkStandsFor) {
  const TempDir folder;
  const Machine machine =
      skylake_with(folder.write("mine.json", R"([{"MetricName":"a","MetricExpr":"hv_24x7@x\\,chip\\=?@"}])"));
  const auto report = evaluate_metrics(machine, "a", "5,,hv_24x7/x,chip=0/\n7,,hv_24x7/x,chip=1/\n").value();
  ASSERT_EQ(report.metrics.size(), 2);
  EXPECT_EQ(report.metrics[1].name, "a_1");
  EXPECT_EQ(report.rows.at(0).values[1].value, 7);
}

TEST(PortableMetrics, CorrectCobaltAsAnEarlyN2) {
  const char* text = "1000,,cpu_cycles\n2000,,stall_slot_frontend\n0,,br_mis_pred\n";
  for (const auto& [cpu, share] :
       {std::pair{"0x6d0fd490", "20"}, {"cobalt100", "20"}, {"0x410fd492", "20"}, {"0x410fd493", "40"}}) {
    const Machine machine = Machine::open({.cpu = cpu}).value();
    EXPECT_EQ(outcome_of(evaluate_metrics(machine, "portable::frontend_bound", text, {.set = "slots=5"}).value()),
              share);
  }
}

TEST(PortableMetrics, DivideTopdownCountsByTheirSum) {
  const char* text =
      "990,,slots\n200,,topdown-retiring\n100,,topdown-bad-spec\n300,,topdown-fe-bound\n400,,topdown-be-bound";
  EXPECT_EQ(outcome_of(on("sapphirerapids", "portable::retiring", text)), "20");
}

TEST(PortableMetrics, MarkAShareThatCannotBe) {
  const auto is_impossible = [](const std::string& retired) {
    return on("amdzen4", "portable::retiring", "100,,ls_not_halted_cyc\n" + retired + ",,ex_ret_ops")
        .rows.at(0)
        .values[0]
        .impossible;
  };
  EXPECT_FALSE(is_impossible("606"));
  EXPECT_TRUE(is_impossible("900"));
}

TEST(PortableMetrics, GiveWorkedValues) {
  EXPECT_EQ(outcome_of(on("amdzen4", "package_power", "30.00,Joules,power/energy-pkg/\n2000000000,ns,duration_time")),
            "15");
  EXPECT_EQ(outcome_of(on("amdzen4", "retiring", "100,,ls_not_halted_cyc\n150,,ex_ret_ops")), "25");
  EXPECT_EQ(outcome_of(on("neoverse-v1", "portable::backend_bound", "100,,cpu_cycles\n400,,stall_slot_backend")), "50");
  EXPECT_EQ(outcome_of(on("sapphirerapids", "portable::retiring", "600,,slots\n60,,topdown-retiring")), "10");
}

TEST(MetricPlan, KeepsCoreTypesApart) {
  const auto metrics = find_metrics(Machine::open({.cpu = "alderlake"}).value(), "portable::ipc").value();
  ASSERT_EQ(metrics.size(), 2U);
  EXPECT_EQ(metrics[1].events, (std::vector<std::string>{"cpu_atom/instructions/", "cpu_atom/cycles/"}));
}

TEST(MetricPlan, EvaluatesWithNoAllocation) {
  const auto plan = MetricPlan::make(Machine::open({.cpu = "skylakex"}).value(), " IPC, ").value();
  ASSERT_EQ(plan.event_count(), 2U);
  const bool cycles_lead = plan.events().find("cycles") < plan.events().find("instructions");
  const std::uint64_t values[] = {cycles_lead ? 2U : 6U, cycles_lead ? 6U : 2U};
  const std::size_t before = allocations;
  const MetricValue ipc = plan.evaluate(0, values);
  const MetricValue cut_short = plan.evaluate(0, std::span(values, 1));
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(ipc.value, 3);
  EXPECT_FALSE(cut_short.value);
}

TEST(MetricPlan, SaysInCWhyThereIsNoValue) {
  const pmucat_machine_options options{.cpu = "skylakex"};
  pmucat_machine* machine = pmucat_open_with(&options, sizeof options, nullptr);
  pmucat_error error;
  EXPECT_EQ(pmucat_metric_plan_make(machine, "no_such", nullptr, 0, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_UNKNOWN_METRIC);
  pmucat_metric_plan* plan = pmucat_metric_plan_make(machine, "ipc", nullptr, 0, nullptr);
  pmucat_close(machine);
  const std::uint64_t same[] = {7, 7};
  const std::uint64_t none[] = {0, 0};
  pmucat_metric_value result{};
  EXPECT_EQ(pmucat_metric_plan_evaluate(plan, 0, same, 2, nullptr, &result, &error), PMUCAT_OK);
  EXPECT_EQ(result.value, 1);
  EXPECT_EQ(pmucat_metric_plan_evaluate(plan, 0, none, 2, nullptr, &result, &error), PMUCAT_NO_VALUE);
  EXPECT_STREQ(error.message, "its formula divides by zero");
  pmucat_metric_plan_free(plan);
}

TEST(IntelsMetrics, AreRewrittenFromTheirAliases) {
  const TempDir tree;
  tree.write("mapfile.csv",
             "Family-model,Version,Filename,EventType\nGenuineIntel-6-55-[01234],V1,/skylakex_core.json,core\n"
             "GenuineIntel-6-55-[01234],V1,/skylakex_metrics.json,metrics\n");
  tree.write("skylakex_core.json", R"({"Events":[{"EventName":"A.B","EventCode":"0x11","UMask":"0x1"}]})");
  tree.write("skylakex_metrics.json",
             R"json({"Metrics":[{"MetricName":"Made_Up","LegacyName":"old","UnitOfMeasure":"percent",
    "Events":[{"Name":"A.B:c1","Alias":"a"}],"Constants":[{"Name":"THREADS_PER_CORE","Alias":"t"}],
    "Formula":"max( a * t if t > 1 else a , 0 )","Threshold":{"Formula":"a > 5 && a < 9",
    "ThresholdMetrics":[{"Alias":"a","Value":"old"}]}}]})json");
  const auto report =
      evaluate_metrics(skylake_with(tree.path()), "made_up", "4,,cpu/event=0x11,umask=1,cmask=1/", {.set = "smt_on=1"})
          .value();
  EXPECT_EQ(outcome_of(report), "8");
  EXPECT_EQ(report.rows[0].values[0].over_threshold, true);
}

TEST(IntelsMetrics, LoadWithoutTheirTree) {
  const TempDir folder;
  const Machine machine = skylake_with(folder.write("made_up_metrics.json", R"json({"Header":{},"Metrics":[
    {"MetricName":"Made_Up","Formula":"a + b[0] if a > = 3 else #NA",
     "Events":[{"Name":"UNC_CHA_CLOCKTICKS:one_unit","Alias":"a"},{"Name":"UNC_CHA_CLOCKTICKS","Alias":"b"}]}]})json"));
  const MetricOptions options{.set = "source_count=4,num_packages=2"};
  EXPECT_EQ(outcome_of(evaluate_metrics(machine, "made_up", "24,,unc_cha_clockticks", options).value()), "9");
  EXPECT_EQ(outcome_of(evaluate_metrics(machine, "made_up", "16,,unc_cha_clockticks", options).value()), "unknown");
}

TEST(ArmsSpecifications, GiveEachRevisionItsFormulaAndKeepThePortableMetrics) {
  const TempDir folder;
  const auto write_revision = [&](const std::string& revision) {
    folder.write("r" + revision + ".json", R"({"product_configuration":{"product_name":"Neoverse N2",
      "implementer":"0x41","part_num":"0xd49","major_revision":"0","minor_revision":")" +
                                               revision + R"("},
      "events":{"CPU_CYCLES":{"code":"0x11"},"MADE_UP":{"code":"0x123"}},
      "metrics":{"mine":{"units":"per cycle","formula":"MADE_UP / CPU_CYCLES + )" +
                                               revision + R"("}}})");
  };
  write_revision("0");
  write_revision("3");
  const auto value = [&](const char* cpu, const char* metric) {
    const Machine machine = Machine::open({.cpu = cpu, .tables = open_tables({folder.path()}).value()}).value();
    const char* text = "10,,cpu_cycles\n20,,r123\n25,,stall_slot_backend\n0,,br_mis_pred\n1000,,instructions\n2,,r17";
    return outcome_of(evaluate_metrics(machine, metric, text, {.set = "slots=5"}).value());
  };
  EXPECT_EQ(value("0x410fd492", "mine"), "2");
  EXPECT_EQ(value("0x410fd493", "mine"), "5");
  EXPECT_EQ(value("cobalt100", "mine"), "2");
  EXPECT_EQ(value("0x410fd4f0", "mine"), "unknown_metric at 0");
  EXPECT_EQ(value("0x410fd493", "portable::backend_bound"), "50");
  EXPECT_EQ(value("0x410fd493", "portable::l2_mpki"), "2");
}

TEST(FindMetrics, SuggestsNamesForTheFirstUnknownOnesOnly) {
  std::string names = "Branch_MPKI";
  for (int i = 0; i < 17; ++i) names += ",frequenzy";
  const auto metrics = find_metrics(Machine::open({.cpu = "skylakex"}).value(), names).value();
  ASSERT_EQ(metrics.size(), 18);
  EXPECT_EQ(metrics[0].name, "portable::branch_mpki");
  EXPECT_EQ(metrics[16].error.value().suggestions.at(0), "frequency");
  EXPECT_EQ(metrics[17].error.value().code, Code::unknown_metric);
  EXPECT_TRUE(metrics[17].error.value().suggestions.empty());
}

TEST(MetricPlan, MakesNoValueOfOtherEventsReadings) {
  const MetricPlan plan = MetricPlan::make(Machine::open({.cpu = "skylakex"}).value(), "ipc").value();
  std::vector<Reading> readings = {{.name = "instructions", .value = 30, .event_index = 0},
                                   {.name = "cycles", .value = 20, .event_index = 1},
                                   {.name = "faults", .value = 1, .event_index = 2}};
  EXPECT_EQ(plan.evaluate(0, readings).value, 1.5);
  std::swap(readings[0].name, readings[1].name);
  EXPECT_EQ(plan.evaluate(0, readings).value, std::nullopt);
}

TEST(PortableMetrics, GiveMemoryBandwidthOnArmOnlyWithAKnownController) {
  FakeSysfs sysfs;
  sysfs.pmu("armv9_neoverse_n2", {{"type", "8"}, {"cpus", "0-1"}, {"format/event", "config:0-15"}});
  EXPECT_FALSE(MetricPlan::make(sysfs.open("0x410fd490"), "memory_bandwidth"));

  sysfs.pmu("ali_drw_21000",
            {{"type", "20"}, {"cpumask", "0"}, {"identifier", "ali_drw_pmu"}, {"format/event", "config:0-7"}});
  const Machine machine = sysfs.open("0x410fd490");
  const MetricPlan plan = MetricPlan::make(machine, "memory_bandwidth").value();
  const std::array<std::uint64_t, 3> lines = {500'000'000, 250'000'000, 250'000'000};
  EXPECT_DOUBLE_EQ(plan.evaluate(0, lines, {.duration = 2}).value.value_or(0), 32);
}

TEST(PmuStat, CountsAndEvaluatesInOneStep) {
  if (run_tool("pmu-stat", {"-e", "page-faults:u", "true"}).status != 0)
    GTEST_SKIP() << "needs root, or sysctl kernel.perf_event_paranoid=2";
  const TempDir folder;
  const auto file =
      folder.write("mine.json", R"json([{"MetricName":"any","MetricExpr":"7 * (page\\-faults > 0)"}])json");
  for (const char* option : {"--passes", "-I5000"}) {
    const Outcome outcome = run_tool("pmu-stat", {"--tables", file, "-M", "any", option, "-x,", "true"});
    EXPECT_NE(outcome.err.find(",,,,,7,any\n"), std::string::npos) << outcome.err;
  }
  // Only an Arm core has a core_width, and only Intel's have topdown_slots.
  const std::string names = "any,core_width,topdown_slots";
  EXPECT_EQ(run_tool("pmu-stat", {"--tables", file, "-M", names, "true"}).status, 125);
  const Outcome skipping = run_tool("pmu-stat", {"--tables", file, "-M", names, "--skip-unsupported", "true"});
  EXPECT_EQ(skipping.status, 0) << skipping.err;
  EXPECT_NE(skipping.err.find("which this CPU does not have"), std::string::npos) << skipping.err;
}

}  // namespace
}  // namespace pmucat::test
