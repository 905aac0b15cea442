// Full buffers, full disks and sudden deaths.
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <set>
#include <thread>

#include "lib/trace/format.hpp"
#include "tests/trace/fixture.hpp"

// The vDSO starts a clock read again at each timer tick, so a child that is stepped slowly would never finish one. It
// asks the kernel instead. The linker's --wrap gives these their names.
static bool avoid_vdso = false;
extern "C" int real_clock_gettime(clockid_t clock, timespec* time) asm("__real_clock_gettime");
extern "C" int wrapped_clock_gettime(clockid_t clock, timespec* time) asm("__wrap_clock_gettime");
int wrapped_clock_gettime(clockid_t clock, timespec* time) {
  return avoid_vdso ? static_cast<int>(syscall(SYS_clock_gettime, clock, time)) : real_clock_gettime(clock, time);
}

namespace pmucat::test {
namespace {

TEST_F(Tracing, OverwriteKeepsTheNewestBuffersWorthAndCountsTheRest) {
  constexpr std::size_t size = number_bytes * 8 * 50;
  // Before the ring is full, as it wraps, just after, and many times round.
  for (const std::uint64_t count : {449, 450, 451, 500, 501, 65'540}) {
    std::filesystem::remove_all(dir);
    start({.buffer_size = size});
    numbers(count);
    const ReadBack trace = stop();
    EXPECT_GE(trace.records.size(), size / number_bytes);
    EXPECT_EQ(trace.values(), sequence(trace.discarded, count - trace.discarded));
    EXPECT_EQ(trace.gaps, count > 450 ? 1 : 0);
    EXPECT_LT(bytes_in(dir), (2 * size) + 4096);  // The file that counts losses takes a block of the disk.
  }
}

TEST_F(Tracing, DiscardKeepsTheOldestAndCountsTheRest) {
  start({.buffer_size = 400 * number_bytes, .mode = trace::Mode::discard});
  numbers(1000);
  const ReadBack trace = stop();
  EXPECT_EQ(trace.values(), sequence(0, 400));
  EXPECT_EQ(trace.discarded, 600);
  EXPECT_EQ(trace.gaps, 1);
}

/// How many of `number`'s records fill a file of a trace that grows, give or take 50.
constexpr std::uint64_t numbers_in_a_file = (1 << 20) / number_bytes;

TEST_F(Tracing, GrowsByDefaultWithOneFileMappedAndItsCountersStoppedMeanwhile) {
  start({.events = "page-faults:u"});
  const std::ptrdiff_t mappings = trace_mappings(dir);
  numbers(2 * numbers_in_a_file);
  EXPECT_EQ(trace_mappings(dir), mappings);
  const ReadBack trace = stop();
  ASSERT_EQ(trace.values(), sequence(0, 2 * numbers_in_a_file));
  EXPECT_EQ(trace.gaps, 0);
  // A new file has 256 pages, and no one step has paid for them.
  for (std::size_t i = 1; i < trace.records.size(); ++i) {
    ASSERT_LT(trace.records[i]["page_faults_u"] - trace.records[i - 1]["page_faults_u"], 100) << i;
  }
}

TEST_F(Tracing, StopGivesBackTheUnusedBuffer) {
  start();
  numbers(10);
  EXPECT_GT(bytes_in(dir), 1'000'000);
  EXPECT_EQ(stop().values(), sequence(0, 10));
  EXPECT_LT(bytes_in(dir), 8192);
}

TEST_F(Tracing, AbortAndKillLeaveEveryRecord) {
  for (const int signal : {SIGABRT, SIGKILL}) {
    std::filesystem::remove_all(dir);
    const pid_t child = fork();
    if (child == 0) {
      const rlimit no_core{};
      setrlimit(RLIMIT_CORE, &no_core);
      start({.events = "page-faults:u"});
      numbers(1000);
      raise(signal);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(WTERMSIG(status), signal);
    const ReadBack trace = read_back(dir);
    EXPECT_EQ(trace.values(), sequence(0, 1000));
    EXPECT_EQ(trace.gaps, 0);
  }
}

TEST_F(Tracing, PacketsOfOneFileBeginInOrder) {
  start({.mode = trace::Mode::overwrite});
  numbers(10);
  int files = 0;
  for (const auto& item : std::filesystem::recursive_directory_iterator(dir)) {
    if (!item.path().filename().string().starts_with("thread-")) continue;
    const std::string bytes = read_file(item.path());
    std::array<trace::Packet, 2> packets;
    std::memcpy(packets.data(), bytes.data(), sizeof packets);
    EXPECT_LT(packets[0].timestamp_begin, packets[1].timestamp_begin) << item.path();
    ++files;
  }
  EXPECT_EQ(files, 9);
  EXPECT_TRUE(trace::stop());
}

/// Runs a child one instruction at a time. The files after each are what SIGKILL at that instant would leave.
class Stepping : public Tracing {
 protected:
  /// `check` sees each distinct state from the end of `before` to the end of `during`.
  template <typename Before, typename During, typename Check>
  void at_every_instant(Before before, During during, Check check) {
    const pid_t child = fork();
    if (child == 0) {
      if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(0);
      avoid_vdso = true;
      before();
      raise(SIGSTOP);
      during();
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (!WIFSTOPPED(status)) GTEST_SKIP() << "needs ptrace, which a sandbox or kernel.yama.ptrace_scope forbids here";
    for (std::string last; WIFSTOPPED(status); waitpid(child, &status, 0)) {
      if (std::string state = contents(); state != last && !HasFailure()) {
        last = std::move(state);
        check(read_back(dir));
      }
      ptrace(step, child, nullptr, nullptr);
    }
  }

  __ptrace_request step = PTRACE_SINGLESTEP;

 private:
  [[nodiscard]] std::string contents() const {
    std::string all;
    for (const auto& item : std::filesystem::recursive_directory_iterator(dir)) {
      if (item.is_regular_file()) all += item.path().string() + read_file(item.path());
    }
    return all;
  }
};

constexpr std::size_t stepped_buffer = number_bytes * 8 * 26;

TEST_F(Stepping, KillDuringAWrapLeavesExactRecordsAndCount) {
  constexpr std::uint64_t count = std::uint64_t{26} * 12;
  std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
  at_every_instant(
      [&] {
        start({.buffer_size = stepped_buffer});
        numbers(count);
      },
      [] { number(count); },
      [&](const ReadBack& trace) {
        EXPECT_EQ(trace.values(), sequence(trace.discarded, trace.records.size()));
        seen.emplace(trace.discarded, trace.discarded + trace.records.size());
      });
  if (IsSkipped()) return;
  using testing::Pair;
  EXPECT_THAT(seen, testing::ElementsAre(Pair(78, count), Pair(104, count), Pair(104, count + 1)));
}

TEST_F(Stepping, KillAsDiscardingBeginsLeavesExactRecordsAndCount) {
  std::set<std::uint64_t> seen;
  at_every_instant(
      [&] {
        start({.buffer_size = stepped_buffer, .mode = trace::Mode::discard});
        numbers(208);
      },
      [] { numbers(2); },
      [&](const ReadBack& trace) {
        EXPECT_EQ(trace.values(), sequence(0, 208));
        seen.insert(trace.discarded);
      });
  if (IsSkipped()) return;
  EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2));
}

// Here a step is a system call, since there are too many instructions.
TEST_F(Stepping, KillDuringStopLosesNothing) {
  step = PTRACE_SYSCALL;
  int states = 0;
  at_every_instant(
      [&] {
        start({.buffer_size = stepped_buffer});
        numbers(30);
      },
      [] { trace::stop().value(); },
      [&](const ReadBack& trace) {
        EXPECT_EQ(trace.values(), sequence(0, 30));
        EXPECT_EQ(trace.gaps, 0);
        ++states;
      });
  if (IsSkipped()) return;
  EXPECT_GT(states, 3);
}

TEST_F(Stepping, KillAsTheTraceGrowsLosesNothing) {
  step = PTRACE_SYSCALL;
  // With 64 counters a record has 532 bytes, and the 1970th leaves too little room for another.
  constexpr std::uint64_t count = 1970;
  std::string events = "dummy:u";
  for (int i = 1; i < 64; ++i) events += ",dummy:u";
  std::set<std::size_t> kept;
  at_every_instant(
      [&] {
        start({.events = events});
        numbers(count - 1);
      },
      [] {
        number(count - 1);
        number(count);
      },
      [&](const ReadBack& trace) {
        EXPECT_EQ(trace.values(), sequence(0, trace.records.size()));
        EXPECT_EQ(trace.gaps, 0);
        kept.insert(trace.records.size());
      });
  if (IsSkipped()) return;
  EXPECT_THAT(kept, testing::ElementsAre(count - 1, count, count + 1));
  EXPECT_GT(bytes_in(dir), 2 << 20);
}

/// Gives this process a file system of its own at `path`.
bool mount_small_disk(const std::filesystem::path& path, const char* size = "size=256k") {
  const std::string user = "0 " + std::to_string(getuid()) + " 1";
  const std::string group = "0 " + std::to_string(getgid()) + " 1";
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
  std::ofstream("/proc/self/setgroups") << "deny";
  std::ofstream("/proc/self/uid_map") << user;
  std::ofstream("/proc/self/gid_map") << group;
  return mount("small", path.c_str(), "tmpfs", 0, size) == 0;
}

TEST_F(Tracing, FullDiskIsAnErrorAndItsRecordsAreCounted) {
  if (run({"unshare", "-Urm", "mount", "-t", "tmpfs", "small", temp.path()}).status != 0) {
    GTEST_SKIP() << "needs user namespaces, to mount a tmpfs with unshare -Urm";
  }
  in_child([&] {
    ASSERT_TRUE(mount_small_disk(temp.path()));
    EXPECT_THAT(trace::start({.dir = dir}), FailsWith(Code::system, "No space left"));
    start({.buffer_size = 64'000, .mode = trace::Mode::discard});
    std::ofstream(temp.path() / "filler") << std::string(300'000, 'x');
    numbers(3000);
    std::thread([] {
      numbers(7);
      EXPECT_THAT(trace::attach(), FailsWith(Code::system, "No space left"));
    }).join();
    EXPECT_THAT(trace::stop(), FailsWith(Code::system, "No space left"));
    const ReadBack trace = read_back(dir);
    EXPECT_EQ(trace.values(), sequence(0, 3000));
    EXPECT_EQ(trace.discarded, 7);
  });
}

TEST_F(Tracing, FullDiskOrHalfOfItsSpaceEndsGrowthAndTheRestIsCounted) {
  if (run({"unshare", "-Urm", "mount", "-t", "tmpfs", "small", temp.path()}).status != 0) {
    GTEST_SKIP() << "needs user namespaces, to mount a tmpfs with unshare -Urm";
  }
  for (const bool filled : {false, true}) {
    in_child([&] {
      ASSERT_TRUE(mount_small_disk(temp.path(), "size=5m"));
      start();
      if (filled) std::ofstream(temp.path() / "filler") << std::string(5 << 20, 'x');
      numbers(3 * numbers_in_a_file);
      // The share is the whole trace's, so another process finds it used up.
      if (!filled) in_child([] { numbers(7); });
      EXPECT_THAT(trace::stop(), FailsWith(Code::system, filled ? "No space left" : "half of the space"));
      const ReadBack trace = read_back(dir);
      EXPECT_EQ(trace.values(), sequence(0, trace.records.size()));
      EXPECT_EQ((trace.records.size() + 100) / numbers_in_a_file, filled ? 1 : 2);
      EXPECT_EQ(trace.records.size() + trace.discarded, 3 * numbers_in_a_file + (filled ? 0 : 7));
    });
  }
}

TEST_F(Tracing, FileSizeLimitIsAnErrorNotASignal) {
  in_child([&] {
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_THAT(trace::start({.dir = dir}), FailsWith(Code::system, "File too large"));
  });
}

}  // namespace
}  // namespace pmucat::test
