// What pmu-stat counts, when, and how often.
#include <sys/wait.h>

#include <array>
#include <csignal>

#include <unistd.h>

#include <csignal>
#include <ctime>

#include "lib/count/cpu_times.hpp"
#include "tests/read/events.hpp"
#include "tests/tools/stat/report_line.hpp"
#include "tests/tools/stat/shell.hpp"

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
  EXPECT_THAT(outcome.err, ContainsRegex("3 runs.*page-faults:u +\\(\\+- [0-9.]+%, median [0-9]+\\)"));
}

TEST_F(StatOption, ASignalEndsTheRepeats) {
  const Outcome outcome =
      shell("pmu-stat -r 0 -x, -e dummy:u sh -c 'echo; [ ! -e f ] || { kill $PPID; exec sleep 9; }; : >f'");
  EXPECT_EQ(outcome.out, "\n\n");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.err, ContainsRegex("^0,,dummy:u.*\n0,,dummy:u"));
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
        "-r 2 -a", "-r -1 true", "-D -1 true", "--passes -I 10 true", "-x, --format json true", "-x '' true",
        "--per-thread true", "-G a -p 1", "--fail-above 2% true", "--baseline b --fail-above 2 true"}) {
    EXPECT_EQ(shell("pmu-stat -e dummy:u " + options).status, 2) << options;
  }
}

TEST_F(StatOption, RepeatsGiveTheFirstFailureAndNameAFatalSignal) {
  EXPECT_EQ(shell("pmu-stat -r 3 -e dummy:u sh -c '[ -e f ] || { : >f; exit 7; }'").status, 7);
  const Outcome killed = shell("pmu-stat -e dummy:u sh -c 'kill -KILL $$'");
  EXPECT_EQ(killed.status, 128 + SIGKILL);
  EXPECT_THAT(killed.err, HasSubstr("died of signal 9"));
}

TEST_F(StatOption, AFailedRunEndsTheSeriesAndIsNotInTheMean) {
  const Outcome outcome = shell("pmu-stat -r 5 -e dummy:u sh -c 'echo >>f; wc -l <f; [ $(wc -l <f) != 3 ]'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "1\n2\n3\n");
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("means of 2 runs"), HasSubstr("status 1")));
}

TEST_F(StatOption, EachRunGetsTheSameInputOrTheSeriesIsRefused) {
  EXPECT_EQ(shell("seq 4 >in; { read -r; pmu-stat -r 3 -e dummy:u wc -l; } <in").out, "3\n3\n3\n");
  const Outcome piped = shell("seq 4 | pmu-stat -r 3 -e dummy:u wc -l");
  EXPECT_EQ(piped.status, 125);
  EXPECT_THAT(piped.err, HasSubstr("from a pipe"));
  EXPECT_EQ(shell("seq 4 | pmu-stat -r 3 -e dummy:u true").status, 0);
}

TEST_F(StatOption, AnEarlierReportAndTheCommandsFilesAreNeverLost) {
  EXPECT_EQ(shell("echo old >r; pmu-stat -e dummy:u -o r ./absent; cat r").out, "old\n");
  EXPECT_EQ(shell("pmu-stat -e dummy:u -o r ./absent; ls").out, "");
  EXPECT_EQ(shell("echo old >r; pmu-stat -x, -e dummy:u -o /dev/stdout true >>r; cut -c-3 r").out, "old\n0,,\n");
  for (const std::string command : {"./script", "sh script", "script", "cat <script"}) {
    const std::string call =
        "echo exit >script; chmod +x script; PATH=$PATH:.; pmu-stat -e dummy:u -o script " + command;
    EXPECT_EQ(shell(call + "; echo $?; cat script").out, "2\nexit\n");
  }
}

TEST_F(StatOption, FailsIfNothingThatWasAskedForCanBeCounted) {
  const Outcome outcome = shell("pmu-stat --skip-unsupported -e software/config=9999/u echo ran");
  EXPECT_EQ(outcome.status, 125);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(StatOption, AnEventOfAMetricIsCountedOnce) {
  const std::string metric = R"(echo '[{"MetricName":"m","MetricExpr":"faults:u * #num_dies"}]' >m.json; )";
  const Outcome outcome =
      shell(metric + "pmu-stat --format json --tables m.json -M m --set num_dies=1000 -e faults:u true");
  EXPECT_THAT(numbers_of(outcome.err, "faults:u"), testing::SizeIs(1));
  EXPECT_THAT(outcome.err, ContainsRegex(R"("facts":"[^"]*num_dies=1000.*"metric":"m".*"value":[1-9][0-9]*000)"));
}

TEST_F(StatOption, UsersTextStaysOneInertCellOfCsv) {
  EXPECT_THAT(shell(R"(pmu-stat -x, -e "dummy/name='=1+1'/u,dummy/name='a,\"b'/u" true)").err,
              ContainsRegex("^0,,'=1\\+1,.*\n0,,\"a,\"\"b\","));
}

TEST_F(StatOption, ReportsEachThreadByItsName) {
  const Outcome outcome = shell(
      "sleep 60 & a=$!; until grep -q sleep /proc/$a/comm; do :; done; "
      "pmu-stat --per-thread -x, -e dummy:u -t $a,$$ true; kill $a");
  EXPECT_THAT(outcome.err,
              testing::AllOf(ContainsRegex("bash-[0-9]+,0,,dummy:u,"), ContainsRegex("sleep-[0-9]+,0,,dummy:u,")));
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

TEST_F(StatOption, ShowsAnEventOfAMetricOnceThoughItIsInBraces) {
  const std::string metric = R"(echo '[{"MetricName":"m","MetricExpr":"faults:u"}]' >m.json; )";
  for (const std::string events : {"{faults:u,dummy:u}", "{faults,dummy}:u"}) {
    std::string call = metric + "pmu-stat --format json --tables m.json -M m -e '";
    const Outcome outcome = shell(call.append(events).append("' true"));
    EXPECT_THAT(numbers_of(outcome.err, "faults:u"), testing::SizeIs(1)) << events;
    EXPECT_THAT(outcome.err, ContainsRegex(R"("metric":"m".*"value":[1-9])"));
  }
}

/// A child that uses a fifth of a second, and ends when it is told to.
class BusyChild {
 public:
  BusyChild() {
    std::array<int, 2> done{};
    EXPECT_EQ(pipe(done.data()), 0);
    id_ = fork();
    if (id_ == 0) {
      while (std::clock() < CLOCKS_PER_SEC / 5) continue;
      close(done[1]);
      for (;;) pause();
    }
    close(done[1]);
    char byte = 0;
    EXPECT_EQ(read(done[0], &byte, 1), 0);
    close(done[0]);
  }
  void end() const {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

 private:
  pid_t id_;
};

TEST(CpuTimes, HaveTheTimeOfAChildBeforeItEndsAndNotAgainAfterwards) {
  count::CpuClock clock({});
  const auto start = clock.read();
  const BusyChild child;
  const auto running = clock.read();
  child.end();
  const count::CpuTimes first = count::used_between(start, running).value();
  const count::CpuTimes second = count::used_between(running, clock.read()).value();
  EXPECT_GT(first.user + first.system, 15e7);
  EXPECT_LT(second.user + second.system, first.user + first.system);
}

TEST(CpuTimes, AreUnknownAcrossTheEndOfAnOlderChild) {
  const BusyChild child;
  count::CpuClock clock({});
  EXPECT_TRUE(clock.read());
  child.end();
  EXPECT_FALSE(clock.read());
  EXPECT_TRUE(clock.read());
}

TEST(CpuTimes, AThreadOfANamedProcessIsNotAddedAgain) {
  while (std::clock() < CLOCKS_PER_SEC / 10) continue;
  const auto total = [](const CountersOptions& ids) {
    const count::CpuTimes times = count::CpuClock(ids).read().value();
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
