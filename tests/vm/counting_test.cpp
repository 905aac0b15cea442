// Group on the kernel's PMUv3 driver: six event counters and the cycle counter.
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <optional>
#include <thread>
#include <vector>

#include "tests/read/events.hpp"
#include "tests/vm/pmu.hpp"

namespace pmucat::test {
namespace {

class Counting : public testing::Test {
  KernelSetting user_access_{"perf_user_access", 1};
};

// Numbers from the Arm architecture.
Encoding inst_retired() { return user_event(PERF_TYPE_RAW, 0x08, "inst_retired"); }
Encoding cpu_cycles() { return user_event(PERF_TYPE_RAW, 0x11, "cpu_cycles"); }

/// Takes all six event counters for the whole CPU, ahead of any thread's events.
class Hog {
 public:
  Hog() {
    for (int& fd : fds_) {
      Encoding encoding = inst_retired();
      encoding.pinned = true;
      fd = open_counter(encoding, {.pid = -1, .cpu = 0}).value();
      ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
    }
  }
  ~Hog() {
    for (const int fd : fds_) close(fd);
  }

 private:
  std::array<int, 6> fds_{};
};

TEST_F(Counting, CountsALoopExactlyOnEveryCounter) {
  const Group group = Group::open(std::vector(6, inst_retired())).value();
  for (std::size_t index = 0; index < group.size(); ++index) {
    EXPECT_TRUE(group.fast_path(index));
    EXPECT_EQ(spin_count(group, index, 10'000), 20'000);
  }
}

TEST_F(Counting, AVendorsNameGoesThroughTheCatalogueToAnExactCount) {
  const Group group = Group::open("CPU_CYCLES:u,INST_RETIRED:u,instructions:u").value();
  for (const std::size_t index : {1, 2}) {
    EXPECT_TRUE(group.fast_path(index));
    EXPECT_EQ(spin_count(group, index, 123'456), 246'912);
  }
}

TEST_F(Counting, FallsBackToTheSameCountWithUserAccessOff) {
  const KernelSetting off("perf_user_access", 0);
  const Group group = Group::open({inst_retired()}).value();
  EXPECT_THAT(group.fast_path(0), FailsWith(Code::permission, "sysctl kernel.perf_user_access=1"));
  EXPECT_EQ(spin_count(group, 0, 10'000), 20'000);
}

TEST_F(Counting, AgreesWithTheKernel) {
  // With a software event in it, the whole group is read by read(2).
  const Group group = Group::open({inst_retired(), dummy()}).value();
  ASSERT_TRUE(group.fast_path(0));
  spin(1'000'000);
  std::array<std::uint64_t, 2> kernel{};
  const Count before = group.read(0);
  const ReadStatus status = group.read_all(kernel);
  const Count after = group.read(0);
  ASSERT_TRUE(status);
  EXPECT_GT(*before, 2'000'000);
  EXPECT_GT(kernel[0], *before);
  EXPECT_LT(kernel[0], *after);
  EXPECT_LT(*(after - before), 2000);
}

TEST_F(Counting, MakesNoSystemCall) {
  in_child([] {
    const Group group = Group::open({inst_retired(), cpu_cycles()}).value();
    std::array<std::uint64_t, 2> values{};
    // From here on, any call but read, write and exit kills the process; and read(2) has nothing to read.
    close_range(3, ~0U, 0);
    const bool strict = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0;
    syscall(SYS_exit, strict && group.read(1) && group.read_all(values) && values[0] > 0 ? 0 : 1);
  });
}

TEST_F(Counting, BindsAnEncodingWithNoType) {
  Encoding encoding = inst_retired();
  encoding.type.reset();
  encoding.pmu = "a_name_that_this_kernel_does_not_use";
  encoding.accepts_raw = true;
  EXPECT_EQ(spin_count(Group::open({encoding}).value(), 0, 500), 1000);
}

TEST_F(Counting, SurvivesWrapAround) {
  // On a Neoverse N1 the first gets the 64-bit cycle counter, and the second a 32-bit counter.
  const Group group = Group::open({cpu_cycles(), cpu_cycles()}).value();
  ASSERT_TRUE(group.fast_path(0));
  ASSERT_TRUE(group.fast_path(1));
  constexpr std::uint64_t rounds = 500'000;
  constexpr double cycles = rounds * 2 * 64;
  std::array<std::uint64_t, 2> last{};
  std::array<std::uint64_t, 2> step{};
  ASSERT_TRUE(group.read_all(last));
  while (last[1] < std::uint64_t{9} << 30) {
    spin(rounds);
    ASSERT_TRUE(group.read_since(last, step));
    for (std::size_t i = 0; i < 2; ++i) {
      ASSERT_NEAR(static_cast<double>(step[i]), cycles, cycles / 100) << "counter " << i << " at " << last[i];
      last[i] += step[i];
    }
  }
}

TEST_F(Counting, TwoGroupsInOneThreadBothGetCycles) {
  const Group first = Group::open({cpu_cycles()}).value();
  const Group second = Group::open({cpu_cycles(), inst_retired()}).value();
  EXPECT_TRUE(first.fast_path(0));
  EXPECT_TRUE(second.fast_path(0));
  EXPECT_EQ(spin_count(second, 1, 700), 1400);
}

TEST_F(Counting, LeavesOutWhatOtherThreadsDo) {
  const Group group = Group::open({inst_retired()}).value();
  std::thread([&] {
    EXPECT_EQ(group.read(0).code(), Code::wrong_thread);
    EXPECT_EQ(spin_count(Group::open({inst_retired()}).value(), 0, 1'000'000), 2'000'000);
  }).join();
  in_child([&] { EXPECT_EQ(group.read(0).code(), Code::forked); });
  EXPECT_LT(*group.read(0), 1'000'000);
}

TEST_F(Counting, AThreadAtTheAddressOfAnEndedOwnerCannotRead) {
  std::optional<Group> group;
  std::thread([&] { group = Group::open({inst_retired()}).value(); }).join();
  std::thread([&] { EXPECT_EQ(group->read(0).code(), Code::wrong_thread); }).join();
}

TEST_F(Counting, ReportsEvictionForEveryMemberAndForGood) {
  const Group group = Group::open({inst_retired(), inst_retired()}).value();
  ASSERT_TRUE(group.read(1));
  (void)Hog();
  std::array<std::uint64_t, 2> values{};
  EXPECT_EQ(group.read(0).code(), Code::off_pmu);
  EXPECT_EQ(group.read(1).code(), Code::off_pmu);
  EXPECT_EQ(group.read_all(values).code(), Code::off_pmu);
  EXPECT_THAT(group.times(1), FailsWith(Code::off_pmu, "lost the PMU"));
  EXPECT_EQ(spin_count(Group::open({inst_retired()}).value(), 0, 50), 100);
}

TEST_F(Counting, DoesNotOpenIfItCannotGetThePmu) {
  const Hog hog;
  EXPECT_THAT(Group::open({inst_retired()}), FailsWith(Code::off_pmu, "other pinned events"));
}

TEST_F(Counting, NamesTheEventThatIsOneTooMany) {
  std::vector encodings(7, inst_retired());
  encodings.back().name = "seventh";
  EXPECT_THAT(Group::open(encodings), FailsWith(Code::too_many_events, "cannot count 'seventh'"));
  encodings.back() = cpu_cycles();
  EXPECT_TRUE(Group::open(encodings));
}

TEST_F(Counting, FreesTheCountersThoughAChildHasTheDescriptors) {
  std::optional<Group> group = Group::open(std::vector(6, inst_retired())).value();
  const pid_t child = fork();
  if (child == 0) _exit(pause());
  group.reset();
  EXPECT_TRUE(Group::open(std::vector(6, inst_retired())));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

}  // namespace
}  // namespace pmucat::test
