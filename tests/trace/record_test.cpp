// What a tracepoint records.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <pmucat/machine.hpp>

#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include "lib/trace/clock.hpp"
#include "lib/trace/thread.hpp"
#include "tests/read/trapped_pmu.hpp"
#include "tests/trace/fixture.hpp"

namespace pmucat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

TEST_F(Tracing, EachKindOfTracepointHasItsFields) {
  start({.events = "page-faults:u,dummy:u", .points = "^kind"});
  PMUCAT_TRACE("kind.all");
  PMUCAT_TRACE_VALUE("kind.value", UINT64_MAX);
  for (int index = 0; index < 2; ++index) PMUCAT_TRACE_ONE("kind.one", index);
  PMUCAT_TRACE_ONE_VALUE("kind.one", 1, 7);
  const ReadBack trace = stop();
  ASSERT_THAT(trace.names(), ElementsAre("kind.all", "kind.value", "kind.one", "kind.one", "kind.one"));
  EXPECT_THAT(trace.records[0].fields, MatchesRegex(R"(\{ page_faults_u = [0-9]+, dummy_u = 0 \})"));
  EXPECT_THAT(trace.records[1].fields, HasSubstr(", dummy_u = 0, value = 18446744073709551615 }"));
  EXPECT_THAT(trace.records[2].fields, MatchesRegex(R"(\{ page_faults_u = [0-9]+ \})"));
  EXPECT_EQ(trace.records[3].fields, "{ dummy_u = 0 }");
  EXPECT_EQ(trace.records[4].fields, "{ dummy_u = 0, value = 7 }");
  EXPECT_EQ(trace.records[0].tid, gettid());
  EXPECT_EQ(trace.gaps, 0);
}

TEST_F(Tracing, TracepointThatIsOffEvaluatesNoArgument) {
  int evaluated = 0;
  const auto hit = [&] { PMUCAT_TRACE_VALUE("unmatched", ++evaluated); };
  hit();
  start();
  hit();
  number(1);
  EXPECT_THAT(stop().names(), ElementsAre("number"));
  EXPECT_EQ(evaluated, 0);
}

TEST_F(Tracing, IndexPastTheEventsIsMarked) {
  start({.events = "dummy:u", .points = "^past$"});
  PMUCAT_TRACE_ONE_VALUE("past", 1, 5);
  EXPECT_EQ(stop().records.at(0).fields, R"({ read_failed = ( "bad_index" : container = 3 ), value = 5 })");
}

TEST_F(Tracing, ClosedCounterIsReportedAndTheFileInItsPlaceIsLeftAlone) {
  const std::string own = temp.write("own", std::string(100, 'x'));
  in_child([&] {
    closefrom(3);
    start({.events = "dummy:u"});
    EXPECT_EQ(open(own.c_str(), O_RDONLY), 3);
    number(3);
    const int last = 520;
    for (int fd = 4; fd <= last; ++fd) dup2(3, fd);
    number(4);
    EXPECT_THAT(trace::stop(), FailsWith(Code::system, "closed a counter's file descriptor"));
    for (int fd = 3; fd <= last; ++fd) EXPECT_EQ(lseek(fd, 0, SEEK_CUR), 0) << fd;
  });
  const ReadBack trace = read_back(dir);
  EXPECT_EQ(trace.records.at(0).fields, "{ dummy_u = 0, value = 3 }");
  EXPECT_EQ(trace.records.at(1).fields, R"({ read_failed = ( "system" : container = 4 ), value = 4 })");
}

// read(2) gives 0 for these events, so any other count came from a register.
TEST_F(Tracing, CountersThatAreReadInUserspaceGoStraightToTheBuffer) {
  start({.events = "dummy:u,dummy:u", .points = "^quick", .buffer_size = 4096});
  auto& recorder = const_cast<trace::Recorder&>(*trace::this_thread->recorder());
  std::array<perf_event_mmap_page, 2> pages{};
  for (std::uint32_t i = 0; i < 2; ++i) {
    pages[i].cap_user_rdpmc = 1;
    pages[i].index = i + 1;
    pages[i].pmc_width = 48;
    const_cast<pmucat_detail_slot*>(recorder.slots)[i] = {pmucat_detail_thread(), &pages[i]};
  }
  recorder.choose_writers();
  TrappedPmu pmu;
  pmu.counter = [](std::uint32_t number) { return 1000 + number; };
  std::vector<std::string> expected;
  for (int i = 0; i < 100; ++i) {
    PMUCAT_TRACE("quick");
    PMUCAT_TRACE_VALUE("quick", i);
    PMUCAT_TRACE_ONE("quick", 1);
    PMUCAT_TRACE_ONE_VALUE("quick", 0, i);
    PMUCAT_TRACE_ONE("quick", 2);
    // The second counter leaves its register when the first is already in the buffer.
    pages[1].index = 0;
    PMUCAT_TRACE("quick");
    pages[1].index = 2;
    const std::string value = ", value = " + std::to_string(i) + " }";
    expected.insert(expected.end(),
                    {"{ dummy_u = 1000, dummy_u_2 = 1001 }", "{ dummy_u = 1000, dummy_u_2 = 1001" + value,
                     "{ dummy_u_2 = 1001 }", "{ dummy_u = 1000" + value,
                     R"({ read_failed = ( "bad_index" : container = 3 ) })", "{ dummy_u = 0, dummy_u_2 = 0 }"});
  }
  const ReadBack trace = stop();
  if (pmu.reads == 0) GTEST_SKIP() << "needs a host that traps reads of counters";
  ASSERT_EQ(trace.discarded + trace.records.size(), expected.size());
  for (std::size_t i = 0; i < trace.records.size(); ++i)
    EXPECT_EQ(trace.records[i].fields, expected[trace.discarded + i]);
}

TEST_F(Tracing, AwkwardTracepointNamesComeBackAsWritten) {
  start({.points = "^odd|^$"});
  PMUCAT_TRACE("odd \"quoted\"; }; event { name = \"x");
  PMUCAT_TRACE("odd\\ /* %s */ \\n\\");
  PMUCAT_TRACE("odd größe 名前\xff");
  PMUCAT_TRACE("odd\t1\0012");
  PMUCAT_TRACE("");
  EXPECT_THAT(stop().names(), ElementsAre("odd \"quoted\"; }; event { name = \"x", "odd\\ /* %s */ \\n\\",
                                          "odd größe 名前\xff", "odd\t1\0012", testing::_));
}

TEST_F(Tracing, AwkwardEventNamesBecomeDistinctFields) {
  start({.events = "dummy:u,dummy:u,software/config=9,name=value/u,software/config=9,name=struct/u,"
                   "software/config=9,name='9 lives'/u,software/config=9,name=_/u,software/config=9/u"});
  number(1);
  EXPECT_EQ(stop().records.at(0).fields,
            "{ dummy_u = 0, dummy_u_2 = 0, value_2 = 0, struct = 0, 9_lives = 0, counter = 0, "
            "software_config_9_u = 0, value = 1 }");
  const std::string details = run({"babeltrace2", dir, "-c", "sink.text.details"}).out;
  EXPECT_THAT(details, HasSubstr("event_6: software/config=9/u\n"));
  EXPECT_THAT(details, HasSubstr("format_version: 1\n"));
  EXPECT_THAT(details, HasSubstr("cpu: " + std::string(Machine::open()->cpu()) + '\n'));
}

TEST_F(Tracing, TimeIsTheWallClocks) {
  const auto wall = [] {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  };
  start();
  for (int i = 0; i < 60; ++i) {
    number(wall());
    std::this_thread::sleep_for(std::chrono::microseconds(i * 20));
  }
  number(wall());
  const std::vector<Record> records = stop().records;
  ASSERT_EQ(records.size(), 61);
  constexpr std::uint64_t slack = 100'000;
  for (std::size_t i = 0; i < 60; ++i) {
    EXPECT_GT(records[i].time + slack, records[i]["value"]);
    EXPECT_LT(records[i].time - slack, records[i + 1]["value"]);
  }
}

TEST_F(Tracing, ChildThatIsForkedIntoATimeNamespaceHasTheRightDate) {
  if (run({"unshare", "-UrT", "true"}).status != 0) GTEST_SKIP() << "needs permission to make user and time namespaces";
  start();
  number(0);
  in_child([] {
    ASSERT_EQ(unshare(CLONE_NEWUSER | CLONE_NEWTIME), 0);
    ASSERT_TRUE(std::ofstream("/proc/self/timens_offsets") << "boottime 86400 0" << std::flush);
    in_child([] { number(1); });
  });
  number(2);
  EXPECT_EQ(stop().values(), sequence(0, 3));
}

TEST(TraceClock, StaysWithTheKernelsWithAndWithoutTicks) {
  for (const bool use_ticks : {trace::ticks_are_steady(), false}) {
    trace::Clock clock(use_ticks);
    const std::uint64_t slack = use_ticks ? 100'000 : 0;
    for (std::uint64_t before = trace::boot_time(), end = before + 50'000'000; before < end;) {
      const std::uint64_t now = clock.now();
      ASSERT_GE(now + slack, before);
      before = trace::boot_time();
      ASSERT_LE(now - slack, before);
    }
  }
}

/// From now on, any system call but exit_group kills the process.
void forbid_system_calls() {
  std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)}};
  const sock_fprog program{rules.size(), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    _exit(9);
}

TEST_F(Tracing, RecordsMakeNoSystemCallEvenAcrossAWrap) {
  if (!trace::ticks_are_steady()) GTEST_SKIP() << "needs a kernel whose clock source is the CPU's counter";
  const pid_t child = fork();
  if (child == 0) {
    start({.buffer_size = 4096});
    forbid_system_calls();
    numbers(5000);
    syscall(SYS_exit_group, 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(read_back(dir).values().back(), 4999);
}

// Its program hit `all` 198 times and `one` twice, with a buffer of 4 KiB, and was then killed.
TEST(TraceFormat, StoredTraceOfVersion1Opens) {
  ReadBack trace = read_back(PMUCAT_SOURCE_DIR "/tests/trace/version_1");
  EXPECT_EQ(trace.discarded, 84);
  ASSERT_EQ(trace.records.size(), 116);
  EXPECT_EQ(trace.records[0].time, 1'798'229'672'423'657'745);
  EXPECT_EQ(trace.records[0].fields, "{ page_faults_u = 0, dummy_u = 0, value = 84 }");
  EXPECT_EQ(trace.records[114].fields, "{ dummy_u = 0 }");
  EXPECT_EQ(trace.records[115].fields, R"({ read_failed = ( "bad_index" : container = 3 ), value = 7 })");
  trace.records.resize(114);
  EXPECT_EQ(trace.values(), sequence(84, 114));
}

// What is written today must be what the stored trace has, or else the format needs a new version.
TEST_F(Tracing, WritesTheLayoutOfTheStoredTrace) {
  const auto layout = [](const std::filesystem::path& trace) {
    const std::string text = read_file(std::filesystem::directory_iterator(trace)->path() / "metadata");
    const std::size_t begin = text.find("typealias integer { size = 64; align = 8; signed = false; map");
    return text.substr(begin, text.find("\nevent {") - begin);
  };
  start();
  trace::stop().value();
  EXPECT_EQ(layout(dir), layout(PMUCAT_SOURCE_DIR "/tests/trace/version_1"));
}

}  // namespace
}  // namespace pmucat::test
