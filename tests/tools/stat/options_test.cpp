// What pmu-stat counts, when, and how often.
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "tests/read/events.hpp"
#include "tests/tools/stat/report_line.hpp"
#include "tests/tools/stat/shell.hpp"
#include "lib/count/cpu_times.hpp"

namespace pmucat::test {
namespace {

using StatOption = NeedsPerfEvents;
using testing::ContainsRegex;
using testing::HasSubstr;

double faults_in(const std::string& script) { return numbers_of(shell(script).err, "page-faults:u").at(0); }

TEST_F(StatOption, DefaultEventsAreCountedOrMarked) {
  const Outcome outcome = shell("pmu-stat true");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, ContainsRegex("[0-9] [mu]?s +task-clock(:u)? +# +[0-9.]+ CPUs utilized"));
  EXPECT_THAT(outcome.err, ContainsRegex("([1-9][0-9,]*|<not supported>|<not counted>) +instructions"));
}

TEST_F(StatOption, ANamedEventIsSkippedOnlyIfAsked) {
  const std::string call = "pmu-stat -x, -e software/config=9999/u,dummy:u ";
  EXPECT_EQ(shell(call + "true").status, 125);
  EXPECT_THAT(shell(call + "--skip-unsupported true").err,
              testing::StartsWith("<not supported>,,software/config=9999/u,0,100.00,,\n0,,dummy:u,"));
}

TEST_F(StatOption, ToolEventsKeepTheirPlaceAndMeasureTheCommand) {
  const Outcome outcome = shell(
      "pmu-stat --format json -o - -e duration_time,task-clock:u,user_time,system_time "
      "bash -c 'sleep 0.1; for ((i = 0; i < 20000; ++i)); do :; done'");
  const auto value = [&](const std::string& event) { return numbers_of(outcome.out, event).at(0); };
  EXPECT_THAT(outcome.out, testing::StartsWith(R"({"event":"duration_time")"));
  EXPECT_GT(value("duration_time"), 1e8);
  EXPECT_GT(value("user_time"), 1e6);
  EXPECT_LT(value("user_time") + value("system_time"), value("duration_time"));
}

TEST_F(StatOption, RepeatsAndGivesEachRunTheSameSignalsAndLimits) {
  const std::string show = "sh -c 'ulimit -n; exec grep SigBlk /proc/self/status'";
  const std::string once = shell("ulimit -Sn 99; " + show).out;
  const Outcome outcome = shell("ulimit -Sn 99; pmu-stat -r 3 -e page-faults:u " + show);
  EXPECT_EQ(outcome.out, once + once + once);
  EXPECT_THAT(outcome.err, ContainsRegex("3 runs.*page-faults:u +\\(\\+- [0-9.]+%\\)"));
}

TEST_F(StatOption, ASignalEndsTheRepeatsAndOddStatusesAreNoted) {
  const Outcome outcome =
      shell("pmu-stat -r 0 -x, -e dummy:u sh -c 'echo; [ ! -e f ] || { kill $PPID; exec sleep 9; }; : >f'");
  EXPECT_EQ(outcome.out, "\n\n");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.err, ContainsRegex("^0,,dummy:u.*\n# pmu-stat: .*runs differed.*\n0,,dummy:u"));
}

TEST_F(StatOption, ADelayLeavesTheStartOutOrSaysThatNothingWasLeft) {
  const std::string call = "pmu-stat --format json -e page-faults:u ";
  EXPECT_LT(faults_in(call + "-D 1000 sleep 1.5"), faults_in(call + "sleep 0") / 2);
  EXPECT_THAT(shell(call + "-D 99000 true").err, HasSubstr(R"("value":null,"reason":"the run ended before)"));
}

TEST_F(StatOption, LeavesChildrenOutIfAsked) {
  const std::string rest = " --format json -e page-faults:u sh -c 'for i in 1 2 3 4 5 6 7 8; do sleep 0; done'";
  EXPECT_LT(faults_in("pmu-stat -i" + rest), faults_in("pmu-stat" + rest) / 2);
}

TEST_F(StatOption, CountsARunningProcessUntilItEndsOrTheCommandDoes) {
  // The report's file appears once the counters are open.
  const std::string worker = "sh -c 'until [ -e report ]; do sleep 0.01; done; sleep 0.2; sleep 0' & ";
  for (const std::string flag : {"-p", "-t"}) {
    std::string script = worker;
    script.append("pmu-stat --format json -o report -e page-faults:u ").append(flag).append(" $!; cat report >&2");
    EXPECT_GT(faults_in(script), 20);
  }
  const Outcome bounded = shell("sleep 60 & pmu-stat -e dummy:u -p \" $!,$$\" false; s=$?; kill $!; exit $s");
  EXPECT_EQ(bounded.status, 1);
  EXPECT_THAT(bounded.err, HasSubstr("Counts for process"));
  const Outcome gone = shell("pmu-stat -e dummy:u -p 2147483647");
  EXPECT_EQ(gone.status, 125);
  EXPECT_THAT(gone.err, HasSubstr("no process"));
}

TEST_F(StatOption, WithNoCommandASignalEndsTheCountAndTheReportFollows) {
  const Outcome outcome = shell(
      "pmu-stat -x, -o report -e dummy:u -p $$ & until [ -e report ]; do sleep 0.01; done; kill $!; wait $!; "
      "echo $?; cat report");
  EXPECT_THAT(outcome.out, testing::StartsWith("143\n0,,dummy:u,"));
}

TEST_F(StatOption, PassesRunTheCommandOnceIfEverythingFits) {
  const Outcome outcome = shell("pmu-stat --passes -x, -e page-faults:u,duration_time,dummy:u echo ran");
  EXPECT_EQ(outcome.out, "ran\n");
  EXPECT_THAT(outcome.err, ContainsRegex("^[1-9][0-9]*,,page-faults:u,.*\n[0-9]+,ns,duration_time,.*\n0,,dummy:u,"));
}

TEST_F(StatOption, RefusesOptionsThatDoNotGoTogether) {
  for (const std::string options :
       {"-p 1 -a true", "-p x", "-p ''", "-t 0", "-C x true", "-C '' true", "-A true", "-a -A --per-socket true",
        "-r 2 -a", "-r -1 true", "-D -1 true", "--passes -I 10 true", "-x, --format json true", "-x '' true"}) {
    EXPECT_EQ(shell("pmu-stat -e dummy:u " + options).status, 2) << options;
  }
}

TEST_F(StatOption, RepeatsGiveTheFirstFailureAndNameAFatalSignal) {
  EXPECT_EQ(shell("pmu-stat -r 3 -e dummy:u sh -c '[ -e f ] || { : >f; exit 7; }'").status, 7);
  const Outcome killed = shell("pmu-stat -e dummy:u sh -c 'kill -KILL $$'");
  EXPECT_EQ(killed.status, 128 + SIGKILL);
  EXPECT_THAT(killed.err, HasSubstr("died of signal 9"));
}

TEST_F(StatOption, ARunThatWasCutShortIsNotInTheMean) {
  const std::string on_third_run = "sh -c 'echo >>f; [ $(wc -l <f) != 3 ] || ";
  const auto has_two_runs = testing::AllOf(HasSubstr("means of 2 runs"), HasSubstr("cut short"));
  EXPECT_THAT(shell("pmu-stat -r 5 -e dummy:u " + on_third_run + "{ kill $PPID; exec sleep 9; }'").err, has_two_runs);
  const Outcome ended = shell("sleep 60 & pmu-stat -r 5 -e dummy:u -p $! " + on_third_run +
                              "{ kill $0; while [ -e /proc/$0 ]; do sleep 0.01; done; }' $!; exit $?");
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, has_two_runs);
}

TEST_F(StatOption, NoTimeElapsesBeforeTheDelayEnds) {
  EXPECT_THAT(shell("pmu-stat -D 99000 -e dummy:u true").err,
              testing::AllOf(HasSubstr("<not counted>"), testing::Not(HasSubstr("elapsed"))));
}

TEST_F(StatOption, TimesThatMayMisplaceAChildSaySo) {
  EXPECT_THAT(shell("pmu-stat -I 10 -e user_time true").err, HasSubstr("a child's time"));
  EXPECT_THAT(shell("pmu-stat -p $$ -e dummy:u true; exit").err, HasSubstr("a child's time"));
  EXPECT_THAT(shell("pmu-stat -e user_time true").err, testing::Not(HasSubstr("child")));
}

TEST(CpuTimes, AThreadOfANamedProcessIsNotAddedAgain) {
  while (std::clock() < CLOCKS_PER_SEC / 10) continue;
  const auto total = [](const CountersOptions& ids) {
    const count::CpuTimes times = count::cpu_times_of(ids).value();
    return times.user + times.system;
  };
  const double with_thread = total({.processes = {getpid()}, .threads = {getpid()}});
  EXPECT_LE(with_thread, total({.processes = {getpid()}}));
}

TEST_F(StatOption, TimeThatAnEndedChildSpentOnOtherCpusIsMarked) {
  if (shell("taskset -c 0 true && taskset -c 1 true").status != 0) GTEST_SKIP() << "needs CPUs 0 and 1";
  const Outcome outcome = shell(
      "taskset -c 0 pmu-stat -e task-clock/cpu=0/u "
      "sh -c 'taskset -c 1 bash -c \"for ((i = 0; i < 20000; ++i)); do :; done\"; true'");
  EXPECT_THAT(outcome.err, ContainsRegex("on some CPUs only: counted for [0-4]?[0-9]\\."));
}

}  // namespace
}  // namespace pmucat::test
