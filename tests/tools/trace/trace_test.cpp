// pmu-trace, as users run it.
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "tests/read/events.hpp"
#include "tests/support/temp_dir.hpp"
#include "tests/trace/read_back.hpp"
#include "tools/trace/files.hpp"

namespace pmucat::test {
namespace {

class PmuTrace : public NeedsPerfEvents {
 protected:
  using Words = std::vector<std::string>;

  [[nodiscard]] Outcome trace(Words options, const Words& program) const {
    options.insert(options.end(), {"-o", dir, "--"});
    options.insert(options.end(), program.begin(), program.end());
    return run_tool("pmu-trace", options);
  }
  [[nodiscard]] Outcome trace_shell(const std::string& script) const {
    return trace({"-e", "dummy:u"}, {"sh", "-c", script, loop});
  }
  [[nodiscard]] std::ptrdiff_t entries() const { return std::distance(std::filesystem::directory_iterator(dir), {}); }

  const std::string loop = PMUCAT_BINARY_DIR "/examples/trace_loop";
  TempDir temp;
  std::filesystem::path dir = temp.path() / "a trace";
};

TEST_F(PmuTrace, KeepsEveryRecordByDefault) {
  const Outcome outcome = trace({"-e", "page-faults:u", "-e", "task-clock:u,dummy:u"}, {loop, "150000"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(entries(), 1);
  const ReadBack recorded = read_back(dir);
  ASSERT_EQ(recorded.values(), sequence(0, 150'000));
  EXPECT_EQ(recorded.gaps, 0);
  EXPECT_GT(recorded.records.back()["task_clock_u"], recorded.records.front()["task_clock_u"]);
}

TEST_F(PmuTrace, PassesOnModeSizeAndDpdksOneString) {
  const Words options{"--points", R"(.*pmu.read\|e=dummy:u)", "--mode", "Discard", "--buffer-size", " 7 KiB"};
  EXPECT_EQ(trace(options, {loop, "1000"}).status, 0);
  const ReadBack recorded = read_back(dir);
  EXPECT_EQ(recorded.values(), sequence(0, 7 * 1024 / 28));
  EXPECT_EQ(recorded.discarded, 1000 - 256);
}

TEST_F(PmuTrace, TracesEveryProgramThatTheFirstOneRuns) {
  EXPECT_EQ(trace_shell(R"(cd /; "$0" 2; "$0" 1; exec "$0" 3)").status, 0);
  EXPECT_THAT(read_back(dir).values(), testing::ElementsAre(0, 1, 0, 0, 1, 2));
  EXPECT_EQ(entries(), 3);
}

TEST_F(PmuTrace, PassesOnTheExitStatus) { EXPECT_EQ(trace_shell(R"("$0" 1; exit 7)").status, 7); }

TEST_F(PmuTrace, PassesOnSignals) {
  EXPECT_EQ(trace_shell(R"("$0" 1; kill -TERM $PPID; exec sleep 60)").status, 128 + SIGTERM);
  EXPECT_EQ(read_back(dir).records.size(), 1);
}

TEST_F(PmuTrace, TraceOpensAfterTheToolItselfIsKilled) {
  EXPECT_EQ(trace_shell(R"("$0" 5; kill -KILL $PPID)").status, 128 + SIGKILL);
  EXPECT_EQ(read_back(dir).values(), sequence(0, 5));
}

TEST_F(PmuTrace, ProgramWithoutTracepointsGivesANoteAndAnEmptyTrace) {
  const Outcome outcome = trace({"-e", "dummy:u"}, {"true"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("no tracepoints"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("its environment is kept"));
  EXPECT_EQ(read_back(dir).output, "");
}

TEST_F(PmuTrace, WithoutEventsRecordsTimesAndValues) {
  const Outcome outcome = trace({"--points", "stage=1|loop"}, {loop, "2"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(read_back(dir).records.at(1).fields, "{ value = 1 }");
}

TEST_F(PmuTrace, SaysHowManyRecordsWereLostAndWhichSizeKeepsThem) {
  const Words program{"sh", "-c", R"("$0" 70000; "$0" 500)", loop};
  for (const char* mode : {"overwrite", "discard"}) {
    const Words options{"-e", "dummy:u,dummy:u", "--mode", mode, "--buffer-size"};
    const auto trace_with = [&](const std::string& size) {
      std::filesystem::remove_all(dir);
      Words all = options;
      all.push_back(size);
      return trace(all, program).err;
    };
    const std::string notes = trace_with("4K");
    EXPECT_THAT(notes, testing::HasSubstr(" " + std::to_string(read_back(dir).discarded) + " records were lost"));
    // 70,000 records of 36 bytes are 2.4 MiB.
    EXPECT_THAT(notes, testing::HasSubstr("--buffer-size 3M keeps them all"));
    EXPECT_EQ(trace_with("3M"), "");
  }
}

TEST_F(PmuTrace, CountsTheLossesOfAProgramThatWasKilled) {
  const trace_tool::Losses losses = trace_tool::count_losses(PMUCAT_SOURCE_DIR "/tests/trace/version_1");
  EXPECT_EQ(losses.buffer_full, 84);
  EXPECT_EQ(losses.elsewhere, 0);
}

TEST_F(PmuTrace, ProgramInATimeNamespaceHasTheRightDate) {
  if (run({"unshare", "-UrT", "true"}).status != 0) GTEST_SKIP() << "needs permission to make user and time namespaces";
  EXPECT_EQ(trace({}, {"sh", "-c", R"("$0" 1; unshare -UrTf --boottime 86400 "$0" 2; "$0" 3)", loop}).status, 0);
  EXPECT_THAT(read_back(dir).values(), testing::ElementsAre(0, 0, 1, 0, 1, 2));
}

TEST_F(PmuTrace, PatternThatMatchedNothingIsReported) {
  const Outcome outcome = trace({"-e", "dummy:u", "--points", "^rx"}, {loop, "3"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("no tracepoint matched '^rx'"));
}

TEST_F(PmuTrace, FailureInTheProgramIsReported) {
  const Outcome outcome = trace_shell(R"(ulimit -f 100; "$0" 5)");
  EXPECT_EQ(outcome.status, 125);
  EXPECT_THAT(outcome.err, testing::HasSubstr("File too large"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("5 records were lost"));
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("--buffer-size")));
  EXPECT_EQ(read_back(dir).discarded, 5);
}

TEST_F(PmuTrace, ShrinksTheFilesOfProgramsThatDidNotEndCleanly) {
  EXPECT_EQ(trace({}, {"sh", "-c", R"("$0" 3; "$0" 2)", SUDDEN_EXIT_PROGRAM}).status, 0);
  EXPECT_THAT(read_back(dir).values(), testing::ElementsAre(0, 1, 2, 0, 1));
  EXPECT_LT(bytes_in(dir), 30'000);
}

TEST_F(PmuTrace, DescendantThatOutlivesTheCommandIsTracedAndReported) {
  const std::string go = temp.path() / "go";
  const std::string done = temp.path() / "done";
  ASSERT_EQ(mkfifo(go.c_str(), 0600) + mkfifo(done.c_str(), 0600), 0);
  const Outcome outcome =
      trace({}, {"sh", "-c", R"(exec >/dev/null 2>&1; (read x <"$1"; "$0" 3; echo >"$2") &)", loop, go, done});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("still running"));
  EXPECT_EQ(run({"sh", "-c", R"(echo >"$0"; read x <"$1")", go, done}).status, 0);
  EXPECT_EQ(read_back(dir).values(), sequence(0, 3));
}

// As for one that has dropped its privileges, the folder cannot be opened.
TEST_F(PmuTrace, DescendantThatCannotReachTheFolderIsReported) {
  const Outcome outcome = trace_shell(R"("$0" 2; PMUCAT_TRACE_DIR=/dev/null/x "$0" 5)");
  EXPECT_EQ(outcome.status, 125);
  EXPECT_THAT(outcome.err, testing::HasSubstr("(trace_loop) was not traced"));
  EXPECT_EQ(read_back(dir).values(), sequence(0, 2));
}

TEST_F(PmuTrace, BadInputStopsItBeforeTheProgramRuns) {
  const std::vector<std::tuple<Words, int, std::string>> cases{
      {{"-e", "dummy:u,page-fualts"}, 125, "did you mean page-faults"},
      {{"-e", "dummy:u", "--points", "[a"}, 2, "'[a'"},
      {{"-e", "dummy:u", "--mode", "ring"}, 2, "overwrite, discard"},
      {{"-e", "dummy:u", "--buffer-size", "0"}, 2, "--buffer-size"},
      {{"-e", "dummy:u", "--buffer-size", "1.5M"}, 2, "--buffer-size"},
      {{"-e", "dummy:u", "--buffer-size", "17179869185G"}, 2, "--buffer-size"},
      {{"-e", "dummy:u", "--buffer-size", "1k"}, 2, "4096"},
      {{"-e", "dummy:u", "--buffer-size", "1T"}, 2, "16 GiB"},
  };
  for (const auto& [options, status, words] : cases) {
    const Outcome outcome = trace(options, {"echo", "ran"});
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, testing::HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
    EXPECT_FALSE(std::filesystem::exists(dir));
  }
}

TEST_F(PmuTrace, MissingProgramLeavesTheFolderFreeButATraceDoesNot) {
  EXPECT_EQ(trace({"-e", "dummy:u"}, {"./no such program"}).status, 127);
  EXPECT_EQ(trace({"-e", "dummy:u"}, {loop, "2"}).status, 0);
  const Outcome again = trace({"-e", "dummy:u"}, {loop, "9"});
  EXPECT_EQ(again.status, 125);
  EXPECT_THAT(again.err, testing::HasSubstr("already holds a trace"));
  EXPECT_EQ(read_back(dir).values(), sequence(0, 2));
}

TEST_F(PmuTrace, SetgidProgramIgnoresTheEnvironment) {
  const std::filesystem::path copy = temp.path() / "setgid_loop";
  std::filesystem::copy_file(loop, copy);
  struct statvfs disk{};
  statvfs(copy.c_str(), &disk);
  const bool setgid = chown(copy.c_str(), -1, getgid() + 1) == 0 && chmod(copy.c_str(), 02750) == 0;
  if (!setgid || (disk.f_flag & ST_NOSUID) != 0 ||
      read_file("/proc/self/status").find("NoNewPrivs:\t1") != std::string::npos) {
    GTEST_SKIP() << "needs root, and a TMPDIR where setgid programs work";
  }
  const Outcome outcome = trace({"-e", "dummy:u"}, {copy, "3"});
  EXPECT_EQ(outcome.status, 125);
  EXPECT_THAT(outcome.err, testing::HasSubstr("set-group-ID"));
  EXPECT_EQ(read_back(dir).output, "");
}

}  // namespace
}  // namespace pmucat::test
