// pmu-stat as a user runs it.
#include <sys/stat.h>

#include <csignal>
#include <numeric>

#include "tests/read/events.hpp"
#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"
#include "tests/tools/stat/report_line.hpp"

namespace pmucat::test {
namespace {

using Stat = NeedsPerfEvents;
using testing::ContainsRegex;
using testing::HasSubstr;

Outcome stat_script(const std::string& script, std::vector<std::string> options = {"-e", "page-faults:u"}) {
  options.insert(options.end(), {"--", "sh", "-c", script});
  return run_tool("pmu-stat", options);
}

TEST_F(Stat, ReportsOnStandardErrorAndLeavesTheCommandItsStreams) {
  const Outcome outcome = run_tool("pmu-stat", {"-e", "page-faults:u", "-e", "dummy:u", "cat", "-u"}, "hello");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "hello");
  EXPECT_THAT(outcome.err, ContainsRegex("[1-9][0-9,]* +page-faults:u\n +0 +dummy:u\n\n.*s +elapsed\n"));
}

TEST_F(Stat, CountsChildren) {
  const auto faults = [](const std::string& script) {
    return numbers_of(stat_script(script, {"--format", "json", "-e", "page-faults:u"}).err, "page-faults:u").at(0);
  };
  const double one = faults("sleep 0; :") - faults(":");
  EXPECT_GT(one, 20);
  EXPECT_NEAR(faults("for i in 1 2 3 4 5 6 7 8 9 10; do sleep 0; done") - faults(":"), 10 * one, 3 * one);
}

TEST_F(Stat, APinnedEventThatKeepsThePmuIsCounted) {
  const Outcome outcome = stat_script("for i in 1 2 3 4 5 6 7 8; do sleep 0.01 & done; wait",
                                      {"--format", "json", "-I", "1", "-e", "page-faults:uD"});
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("page-faults:uD"), testing::Not(HasSubstr("null"))));
}

TEST_F(Stat, AProgramThatTheKernelShieldsIsNotShownAsZero) {
  const TempDir folder;
  const std::filesystem::path program = folder.path() / "id";
  std::filesystem::copy_file("/usr/bin/id", program);
  // Root can read any program, but can give one away.
  const bool given_away = chown(program.c_str(), geteuid() + 1, -1) == 0;
  chmod(program.c_str(), given_away ? 04755 : 0111);
  const Outcome outcome = run_tool("pmu-stat", {"-e", "page-faults:u", "--", program, "-u"});
  const bool same_user = outcome.out == std::to_string(geteuid()) + '\n';
  if (outcome.status == 126 || (geteuid() == 0 && same_user) ||
      run({"cat", "/proc/sys/fs/suid_dumpable"}).out == "1\n") {
    GTEST_SKIP() << "needs fs.suid_dumpable=0, and a TMPDIR where setuid programs work";
  }
  const auto is_marked = ContainsRegex("<not counted> +page-faults:u\n.*privileges");
  EXPECT_THAT(outcome.err, is_marked);
  EXPECT_THAT(run_tool("pmu-stat", {"-e", "page-faults:u", "--", "env", program}).err, is_marked);

  // This one spends its time in the kernel. It reads until its limit of CPU time ends it.
  const std::filesystem::path reader = folder.path() / "dd";
  std::filesystem::copy_file("/usr/bin/dd", reader);
  chmod(reader.c_str(), chown(reader.c_str(), geteuid() + 1, -1) == 0 ? 04755 : 0111);
  const std::string script = "ulimit -t 1; " + reader.string() + " if=/dev/zero of=/dev/null bs=8M; :";
  EXPECT_THAT(stat_script(script).err, HasSubstr("privileges"));
}

TEST_F(Stat, GivesNoUserTimeThatWouldHoldWhatIsNotCounted) {
  EXPECT_THAT(stat_script(":", {"-i", "-e", "dummy:u,user_time"}).err, ContainsRegex("<not counted> .*user_time"));
}

TEST_F(Stat, LabelsAnEventWithItsNameTerm) {
  const Outcome outcome = stat_script(":", {"--format", "JSON", "-e", "{dummy:u,software/config=2,name=mine/u}"});
  EXPECT_GT(numbers_of(outcome.err, "mine").at(0), 0);
}

TEST_F(Stat, PassesOnTheExitStatus) {
  EXPECT_EQ(stat_script("exit 42").status, 42);
  EXPECT_EQ(stat_script("kill -KILL $$").status, 128 + SIGKILL);
  const std::string tool = PMUCAT_BINARY_DIR "/bin/pmu-stat";
  EXPECT_EQ(run({"env", "--ignore-signal=CHLD", tool, "-e", "dummy:u", "false"}).status, 1);
}

TEST_F(Stat, PassesOnSignalsAndStillReports) {
  for (const auto& [name, number] : {std::pair{"TERM", SIGTERM}, {"USR1", SIGUSR1}}) {
    const Outcome outcome = stat_script(std::string("kill -") + name + " $PPID; exec sleep 20");
    EXPECT_EQ(outcome.status, 128 + number);
    EXPECT_THAT(outcome.err, HasSubstr("page-faults:u"));
  }
}

TEST_F(Stat, EndsByTheInterruptThatEndedTheCommand) {
  const auto interrupted = [] {
    std::signal(SIGINT, SIG_DFL);
    execl(PMUCAT_BINARY_DIR "/bin/pmu-stat", "pmu-stat", "-e", "dummy:u", "sh", "-c", "kill -INT $$", nullptr);
  };
  EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGINT), "dummy:u");
}

TEST_F(Stat, LeavesTheCommandNoDescriptorOrBlockedSignalOfItsOwn) {
  const TempDir folder;
  const std::string script = "ls /proc/self/fd; ulimit -n; exec grep -E 'SigBlk|SigIgn' /proc/self/status";
  EXPECT_EQ(stat_script(script, {"-e", "dummy:u", "-o", folder.path() / "report"}).out, run({"sh", "-c", script}).out);
}

TEST_F(Stat, SaysWhenTheCommandCannotRun) {
  const Outcome missing = run_tool("pmu-stat", {"-e", "dummy:u", "--", "/no/such/program"});
  EXPECT_EQ(missing.status, 127);
  EXPECT_EQ(missing.err, "pmu-stat: cannot run '/no/such/program': No such file or directory\n");
  EXPECT_EQ(run_tool("pmu-stat", {"-e", "dummy:u", "--", "/"}).status, 126);
}

TEST_F(Stat, ABadEventRunsNothingAndKeepsAnEarlierReport) {
  const TempDir folder;
  const std::string report = folder.write("report", "earlier");
  for (const char* event : {"page-fualts", "software/config=9999/u", "software/config=2,period=5/u", "dummy:ub"}) {
    const Outcome outcome = stat_script("echo ran", {"-e", event, "-o", report});
    EXPECT_EQ(outcome.status, 125) << event;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("^~"));
  }
  EXPECT_EQ(read_file(report), "earlier");
}

TEST_F(Stat, WritesToAFileOrSaysThatItCannot) {
  const TempDir folder;
  const std::string report = folder.write("report", "earlier");
  EXPECT_EQ(stat_script(":", {"-e", "dummy:u", "--format", "json", "-o", report}).err, "");
  EXPECT_THAT(read_file(report), testing::StartsWith(R"({"event":"dummy:u","value":0,)"));

  const Outcome no_folder = stat_script("echo ran", {"-e", "dummy:u", "-o", folder.path() / "no/report"});
  EXPECT_EQ(no_folder.status, 125);
  EXPECT_EQ(no_folder.out, "");
  const Outcome full = stat_script(":", {"-e", "dummy:u", "-o", "/dev/full"});
  EXPECT_EQ(full.status, 125);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
}

TEST_F(Stat, IntervalsHoldWhatWasCountedInEach) {
  const Outcome outcome =
      run_tool("pmu-stat", {"--format", "json", "-I", " 20", "-e", "page-faults:u", "--", "sleep", "0.5"});
  const auto faults = numbers_of(outcome.err, "page-faults:u");
  EXPECT_GT(std::accumulate(faults.begin(), faults.end(), 0.0), 20);
  EXPECT_THAT(faults, testing::Contains(0));
  EXPECT_TRUE(std::ranges::is_sorted(numbers_of(outcome.err, "page-faults:u", "time")));
}

TEST_F(Stat, RefusesAWrongCall) {
  const std::vector<std::string> calls[] = {
      {}, {"-e", "dummy"}, {"-e", "dummy", "-I", "0", "true"}, {"-e", "dummy", "-I", "1s", "true"}, {"--check", "true"},
  };
  for (const auto& call : calls) EXPECT_EQ(run_tool("pmu-stat", call).status, 2) << testing::PrintToString(call);
}

TEST_F(Stat, CheckAgreesWithWhatCanBeCounted) {
  const Outcome check = run_tool("pmu-stat", {"--check", "--format", "json"});
  const bool hardware = stat_script(":", {"-e", "instructions:u"}).status == 0;
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr(R"({"check":"user_mode","ok":true)"));
  EXPECT_THAT(check.out, HasSubstr(std::string(R"("hardware_events","ok":)") + (hardware ? "true" : "false")));
}

}  // namespace
}  // namespace pmucat::test
