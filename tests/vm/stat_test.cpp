// pmu-stat on a PMU with six event counters. It is in the working folder, with `spin`.
#include <fstream>

#include "tests/read/events.hpp"
#include "tests/support/process.hpp"
#include "tests/tools/stat/report_line.hpp"
#include "tests/vm/pmu.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

Outcome stat_spin(const std::string& events, const std::string& rounds) {
  return run({"./pmu-stat", "--format", "json", "-e", events, "--", "./spin", rounds});
}

std::string instructions_times(int count) {
  std::string events = "INST_RETIRED:u";
  while (--count > 0) events += ",INST_RETIRED:u";
  return events;
}

TEST(StatOnAPmu, CountsALoopExactly) {
  const auto count = [](const std::string& rounds) {
    return numbers_of(stat_spin("INST_RETIRED:u", rounds).err, "INST_RETIRED:u").at(0);
  };
  EXPECT_EQ(count("3000000") - count("1000000"), 4'000'000);
}

TEST(StatOnAPmu, ScalesAndMarksMultiplexedCounts) {
  const std::string report = stat_spin(instructions_times(9), "30000000").err;
  EXPECT_THAT(numbers_of(report, "INST_RETIRED:u"),
              testing::AllOf(testing::SizeIs(9), testing::Each(testing::DoubleNear(6e7, 1e6))));
  EXPECT_THAT(numbers_of(report, "INST_RETIRED:u", "count"), testing::Each(testing::Lt(5e7)));
  EXPECT_THAT(report, testing::Not(HasSubstr(R"("scaled":false)")));
}

TEST(StatOnAPmu, DoesNotShowAGroupThatNeverRanAsZero) {
  const std::string full = "{" + instructions_times(6) + "}:D,";
  EXPECT_THAT(stat_spin(full + "instructions:u", "1000").err, HasSubstr(R"({"event":"instructions:u","value":null)"));
  EXPECT_THAT(stat_spin(full + "instructions:uD", "1000").err, HasSubstr(R"({"event":"instructions:uD","value":null)"));
}

TEST(StatOnAPmu, DoesNotShowWhatAPinnedEventCountedBeforeItLostThePmu) {
  // The inner pmu-stat takes all counters for the whole CPU.
  const std::string hog = "./pmu-stat -o /dev/null -a -e '{" + instructions_times(6) + "}:D' ./spin 1";
  const auto report = [](const std::string& script) {
    return run({"./pmu-stat", "-e", "instructions:uD", "sh", "-c", script}).err;
  };
  // Long enough that one interrupt, which moves the kernel's two clocks apart, stays under the 0.1% that means a loss.
  EXPECT_THAT(report("./spin 30000000; ./spin 1"), testing::Not(HasSubstr("<not counted>")));
  EXPECT_THAT(report("./spin 1000000; " + hog), HasSubstr("<not counted>"));
}

TEST(StatOnAPmu, RefusesAGroupThatIsTooLargeUnlessItIsWeak) {
  const std::string group = "{" + instructions_times(7) + "}";
  const Outcome strict = stat_spin(group, "1");
  EXPECT_EQ(strict.status, 125);
  EXPECT_THAT(strict.err, HasSubstr(":W"));
  EXPECT_THAT(numbers_of(stat_spin(group + ":W", "3000000").err, "INST_RETIRED:u"), testing::SizeIs(7));
}

Outcome stat_passes(const std::string& events, const std::vector<std::string>& command) {
  std::vector<std::string> call = {"./pmu-stat", "--passes", "--format", "json", "-e", events};
  call.insert(call.end(), command.begin(), command.end());
  return run(call);
}

TEST(StatOnAPmu, PassesCountEachOfManyEventsExactly) {
  const double alone = numbers_of(stat_spin("INST_RETIRED:u", "1000000").err, "INST_RETIRED:u").at(0);
  const std::string report = stat_passes(instructions_times(15), {"./spin", "1000000"}).err;
  EXPECT_THAT(numbers_of(report, "INST_RETIRED:u"), testing::AllOf(testing::SizeIs(15), testing::Each(alone)));
  EXPECT_THAT(report, testing::Not(testing::AnyOf(HasSubstr(R"("scaled":true)"), HasSubstr("runs_differ"),
                                                  HasSubstr("instructions:u"))));
}

TEST(StatOnAPmu, PassesAreAsFewAsTheCountersAllowAndSayWhenTheyDiffer) {
  const std::vector<std::string> uneven = {"sh", "-c", "echo ran; [ -e f ] && ./spin 1000000; : >f"};
  for (const auto& [events, gauge] : {std::pair{10, "instructions:u went"}, {12, "task-clock:u went"}}) {
    std::filesystem::remove("f");
    const Outcome outcome = stat_passes(instructions_times(events), uneven);
    EXPECT_EQ(outcome.out, "ran\nran\n");
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("runs_differ"), HasSubstr(gauge)));
  }
}

TEST(StatOnAPmu, ALaterPassThatWillNotOpenRunsNothing) {
  const Outcome outcome = stat_passes(instructions_times(7) + ",INST_RETIRED:ub", {"echo", "ran"});
  EXPECT_EQ(outcome.status, 125);
  EXPECT_EQ(outcome.out, "");
}

TEST(StatOnAPmu, RefusesAGroupThatIsTooLargeWhenItStartsLater) {
  EXPECT_EQ(run({"./pmu-stat", "-D", "1", "-e", "{" + instructions_times(7) + "}", "./spin", "1"}).status, 125);
}

TEST(StatOnAPmu, CountsAnEventOfTheUsersOwnTable) {
  std::ofstream("mine.json") << R"([{"EventName": "my.steps", "EventCode": "0x8"}])";
  const std::string report =
      run({"./pmu-stat", "--tables", "mine.json", "--format", "json", "-e", "{my.steps,INST_RETIRED}:u", "./spin", "9"})
          .err;
  EXPECT_EQ(numbers_of(report, "my.steps:u").at(0), numbers_of(report, "INST_RETIRED:u").at(0));
}

TEST(StatOnAPmu, CheckFindsTheCountersAndTheSettingToChange) {
  const std::string off = run({"./pmu-stat", "--check"}).out;
  EXPECT_THAT(off, HasSubstr("up to 6 counters"));
  EXPECT_THAT(off, HasSubstr("sysctl kernel.perf_user_access=1"));
  const KernelSetting on("perf_user_access", 1);
  EXPECT_THAT(run({"./pmu-stat", "--check"}).out, testing::ContainsRegex("fast_path +yes"));
}

TEST(StatOnAPmu, CheckJudgesCountsForAnUnprivilegedUser) {
  const KernelSetting upstream("perf_event_paranoid", 2);
  for (const int user_access : {0, 1}) {
    const KernelSetting setting("perf_user_access", user_access);
    in_child([] {
      ASSERT_EQ(setuid(65534), 0);
      const std::string report = run({"./pmu-stat", "--check"}).out;
      EXPECT_THAT(report, HasSubstr("right    instructions:u: 20.00 a round, expected 20\n"));
      EXPECT_THAT(report, HasSubstr("alive    cycles:u: 1280.00 a round\n"));
      EXPECT_THAT(report, HasSubstr("untested portable::branches:u: "));
    });
  }
}

}  // namespace
}  // namespace pmucat::test
