// Counters on processes, and what they refuse.
#include <sys/resource.h>

#include <ctime>
#include <map>

#include "tests/count/watched.hpp"

namespace pmucat::test {
namespace {

using CountProcess = NeedsBreakpoints;
using testing::HasSubstr;

/// A forked child that runs `body` when it is told to.
class Waiting {
 public:
  explicit Waiting(void (*body)()) {
    EXPECT_EQ(pipe(ends_), 0);
    pid = fork();
    if (pid != 0) return;
    close(ends_[1]);
    if (char go = 0; read(ends_[0], &go, 1) == 0) body();
    _exit(0);
  }
  ~Waiting() { finish(); }

  void finish() {
    if (ends_[0] < 0) return;
    for (int& end : ends_) close(std::exchange(end, -1));
    waitpid(pid, nullptr, 0);
  }

  pid_t pid;

 private:
  int ends_[2] = {};
};

TEST_F(CountProcess, CountsOnlyWhileStartedAndSinceTheReset) {
  Counters counters = Counters::open(watched_event() + "D").value();
  write_watched(1);
  counters.start().value();
  write_watched(20);
  counters.pause().value();
  write_watched(300);
  counters.start().value();
  write_watched(4000);
  EXPECT_EQ(counters.read().value().at(0).value, 4020);
  counters.reset().value();
  write_watched(5);
  EXPECT_EQ(counters.read_and_reset().value().at(0).value, 5);
  EXPECT_EQ(first_count(counters), 0);
}

TEST_F(CountProcess, CountsAnotherProcessOnceHoweverOftenItIsNamedAndAfterItHasEnded) {
  Waiting child([] { write_watched(7); });
  Counters counters =
      Counters::open(watched_event(), {.processes = {child.pid, child.pid}, .threads = {child.pid}}).value();
  counters.start().value();
  write_watched(100);
  child.finish();
  const Reading reading = counters.read().value().at(0);
  EXPECT_EQ(reading.value, 7);
  EXPECT_GT(reading.enabled, 0);
  EXPECT_EQ(reading.running, reading.enabled);
  EXPECT_THAT(Counters::open("dummy:u", {.processes = {child.pid}}), FailsWith(Code::system, "no process"));
  EXPECT_THAT(Counters::open("dummy:u", {.threads = {0, child.pid}}), FailsWith(Code::system, "no process"));
}

TEST_F(CountProcess, CountsACommandFromItsExecOn) {
  Waiting child([] {
    write_watched(7);
    execlp("true", "true", nullptr);
  });
  Counters counters = Counters::open(watched_event() + ",page-faults:u", {.command = child.pid}).value();
  counters.start().value();
  EXPECT_EQ(counters.read().value().at(1).value, 0);
  child.finish();
  EXPECT_EQ(first_count(counters), 0);
  EXPECT_GT(counters.read().value().at(1).value, 10);
}

TEST_F(CountProcess, HasNoValueUntilItIsStarted) {
  for (const Reading& reading : Counters::open(watched_event() + ",duration_time").value().read().value()) {
    EXPECT_FALSE(reading.value);
    EXPECT_THAT(reading.reason, HasSubstr("never started"));
  }
}

TEST_F(CountProcess, ReadsTimesOnlyWhileStarted) {
  Counters counters = Counters::open("duration_time/name=t/,user_time,system_time").value();
  counters.start().value();
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 50;) continue;
  counters.pause().value();
  const auto readings = counters.read().value();
  EXPECT_EQ(readings.at(0).name, "t");
  EXPECT_GT(readings.at(0).value, 19e6);
  EXPECT_GT(readings.at(1).value.value() + readings.at(2).value.value(), 19e6);
  EXPECT_EQ(counters.read_and_reset().value().at(0).value, readings.at(0).value);
  EXPECT_EQ(counters.read().value().at(0).value, 0);
}

TEST_F(CountProcess, ReportsEachThreadApart) {
  Waiting first([] { write_watched(7); });
  Waiting second([] { write_watched(90); });
  Counters counters = Counters::open(watched_event(), {.processes = {first.pid, second.pid}}).value();
  counters.start().value();
  second.finish();
  first.finish();
  std::map<pid_t, double> counts;
  for (const Reading& reading : counters.read(Per::thread).value()) counts[reading.thread] = reading.value.value();
  EXPECT_EQ(counts, (std::map<pid_t, double>{{first.pid, 7}, {second.pid, 90}}));
}

TEST_F(CountProcess, RefusesALevelThatTheKernelWouldIgnore) {
  EXPECT_THAT(Counters::open("context-switches:u"), FailsWith(Code::unsupported, "would count 0"));
  EXPECT_THAT(Group::open("cpu-migrations:u"), FailsWith(Code::unsupported, "would count 0"));
  EXPECT_THAT(Counters::open("task-clock:k"), FailsWith(Code::unsupported, "system_time"));
  EXPECT_THAT(Counters::open("page-faults:uG"), FailsWith(Code::unsupported, ":G"));
  EXPECT_TRUE(Counters::open("task-clock:u").value().read().value().at(0).includes_kernel);
}

TEST_F(CountProcess, ASnapshotIsShownAsReadWhateverTheReset) {
  const Machine machine = Machine::open().value();
  Encoding level = machine.encode(watched_event()).value();
  level.snapshot = true;
  Counters counters = Counters::open(machine, {&level, 1}, watched_event()).value();
  counters.start().value();
  write_watched(3);
  counters.reset().value();
  EXPECT_EQ(first_count(counters), 3);
}

TEST_F(CountProcess, MarksAnEventThatTheKernelLacksAndCountsTheRestOfItsGroup) {
  const std::string events = "{software/config=9999/u," + watched_event() + "}";
  EXPECT_THAT(Counters::open(events), FailsWith(Code::unsupported, "cannot count 'software/config=9999/u'"));
  Counters counters = Counters::open(events, {.skip_unsupported = true}).value();
  counters.start().value();
  write_watched(3);
  const auto readings = counters.read().value();
  EXPECT_FALSE(readings.at(0).supported || readings.at(0).value);
  EXPECT_THAT(readings.at(0).reason, HasSubstr("the kernel refuses it"));
  EXPECT_EQ(readings.at(1).value, 3);
  EXPECT_THAT(Counters::open("dummy:ub", {.skip_unsupported = true}), FailsWith(Code::unsupported, "BPF"));
}

TEST_F(CountProcess, AForkedChildCannotTouchTheParentsCounters) {
  std::optional counters = Counters::open(watched_event()).value();
  counters->start().value();
  in_child([&] {
    EXPECT_THAT(counters->pause(), FailsWith(Code::forked, "parent"));
    counters.reset();
    write_watched(2);
  });
  write_watched(30);
  EXPECT_EQ(first_count(*counters), 32);
}

TEST_F(CountProcess, SaysWhenDescriptorsRunOutAndKeepsNone) {
  in_child([] {
    std::string events = "dummy:u";
    for (int i = 1; i < 100; ++i) events += ",dummy:u";
    const auto before = open_files();
    const rlimit limit{64, 64};
    setrlimit(RLIMIT_NOFILE, &limit);
    EXPECT_THAT(Counters::open(events, {.skip_unsupported = true}), FailsWith(Code::system, "'ulimit -n' to about"));
    EXPECT_EQ(open_files(), before);
  });
}

TEST(CountOptions, AreChecked) {
  const auto open = [](const CountersOptions& options) { return Counters::open("dummy:u", options); };
  EXPECT_THAT(open({.processes = {-1}}), FailsWith(Code::invalid_argument, "negative"));
  EXPECT_THAT(open({.processes = {0}, .cpus = "all"}), FailsWith(Code::invalid_argument, "only one"));
  EXPECT_THAT(open({.threads = std::vector<pid_t>(max_counted_ids + 1)}), FailsWith(Code::invalid_argument, "65536"));
  EXPECT_THAT(open({.cpus = "3-1"}), FailsWith(Code::invalid_argument, "no list of CPUs"));
  EXPECT_THAT(open({.cpus = "8191"}), FailsWith(Code::out_of_range, "CPU 8191 is not online"));
}

}  // namespace
}  // namespace pmucat::test
