// Comparing with an earlier report.
#include "tests/read/events.hpp"
#include "tests/tools/stat/report_line.hpp"
#include "tests/tools/stat/shell.hpp"

namespace pmucat::test {
namespace {

using StatBaseline = NeedsPerfEvents;
using testing::ContainsRegex;
using testing::HasSubstr;

/// Compares the page faults of `true` with a report that has one line, with these members.
Outcome against(const std::string& members, const std::string& options = "") {
  return shell(R"(printf '\xef\xbb\xbf{"time":1,%s}\r\n\n' ')" + members +
               "' >old.json; pmu-stat -e page-faults:u --baseline old.json " + options + " true");
}

TEST_F(StatBaseline, ShowsTheChangeAndFailsOnlyAboveTheLimit) {
  const std::string few = R"("event":"page-faults:u","value":1)";
  const std::string many = R"("event":"page-faults:u","value":1000000)";
  EXPECT_THAT(against(many).err, ContainsRegex("page-faults:u +1,000,000 +[0-9]+  -(99.9[0-9]|100.00)%\n"));
  EXPECT_EQ(against(few).status, 0);
  EXPECT_EQ(against(few, "--fail-above 2%").status, 3);
  EXPECT_EQ(against(many, "--fail-above ' 0 %'").status, 0);
  const std::string json = against(few, "--format json").err;
  EXPECT_EQ(numbers_of(json, "page-faults:u", "change").at(0), 100 * (numbers_of(json, "page-faults:u").at(0) - 1));
}

TEST_F(StatBaseline, SaysWhenTheChangeIsWithinTheSpread) {
  EXPECT_THAT(against(R"("event":"page-faults:u","value":1000,"spread":60)").err, HasSubstr("within the spread"));
  EXPECT_THAT(against(R"("event":"page-faults:u","value":1000,"spread":6)").err, testing::Not(HasSubstr("within")));
}

TEST_F(StatBaseline, NeverComparesAnotherCpuOrALackingEventInSilence) {
  const std::string other_cpu = R"("event":"page-faults:u","value":1000,"cpu_id":"PVR","model":"power4")";
  EXPECT_THAT(against(other_cpu).err, HasSubstr("the baseline is from power4"));
  EXPECT_EQ(against(other_cpu, "--fail-above 2%").status, 125);
  const std::string other_event = R"("event":"cycles","value":1000)";
  EXPECT_THAT(against(other_event).err, HasSubstr("the baseline has no value for it"));
  EXPECT_EQ(against(other_event, "--fail-above 2%").status, 3);
  EXPECT_THAT(against(R"("event":)").err, HasSubstr("no JSON in line 1"));
}

TEST_F(StatBaseline, NeverComparesAnotherTargetOrABrokenRunInSilence) {
  const auto after = [](const std::string& earlier, const std::string& options) {
    return shell("pmu-stat -e dummy:u --format json -o old.json " + earlier +
                 "; pmu-stat -e dummy:u --baseline old.json " + options + " true");
  };
  for (const auto& [earlier, words, status] :
       {std::tuple{"-p $$ true", "the baseline counted processes, and this run counts a command", 125},
        {"sh -c 'kill -KILL $$'", "the baseline's command died of signal 9", 125},
        {"false", "ended with status 1, and this one with 0", 3}}) {
    EXPECT_THAT(after(earlier, "").err, HasSubstr(words));
    EXPECT_EQ(after(earlier, "--fail-above 5%").status, status) << earlier;
  }
  EXPECT_THAT(after("true", "--fail-above 5%").err, testing::Not(HasSubstr("note")));
}

TEST_F(StatBaseline, DoesNotPassACountOfAPartOfTheRun) {
  const std::string call = "taskset -c 0 pmu-stat -e faults/cpu=0/u ";
  const std::string save = call + "--format json -o old.json taskset -c 0 true && ";
  if (shell(save + "taskset -c 1 true").status != 0) GTEST_SKIP() << "needs CPUs 0 and 1";
  const std::string gate = save + call + "--baseline old.json --fail-above 900% ";
  EXPECT_EQ(shell(gate + "taskset -c 0 true").status, 0);
  EXPECT_THAT(shell(gate + "taskset -c 1 true").err, HasSubstr("does not pass: it counts on some CPUs only"));
}

TEST_F(StatBaseline, ReadsItsOwnReportWithEveryRunAndTheMetrics) {
  const std::string metric = R"(echo '[{"MetricName":"twice","MetricExpr":"2 * faults"}]' >m.json; )";
  const std::string call = "pmu-stat -r 3 --tables m.json -M twice ";
  const Outcome outcome = shell(metric + call + "--format json -o old.json true; cat old.json; " + call +
                                "--baseline old.json --fail-above 900000% true");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex(R"("runs":\[[0-9.]+,[0-9.]+,[0-9.]+\].*"cpu_id":".+"command":\["true"\])"));
  EXPECT_THAT(outcome.err, ContainsRegex("Against old.json.*twice +[0-9,.]+ +[0-9,.]+  [-+][0-9.]+%"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("which CPU")));
}

}  // namespace
}  // namespace pmucat::test
