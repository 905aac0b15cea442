// Group on the running kernel, with software events.
#include <fcntl.h>
#include <sys/resource.h>

#include <array>
#include <fstream>
#include <optional>
#include <thread>

#include "tests/read/events.hpp"

// AddressSanitizer's fake stack takes fresh pages as it goes, which would add to the faults.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "detect_stack_use_after_return=0";
}

namespace pmucat::test {
namespace {

using GroupTest = NeedsPerfEvents;

/// Marked so, an event gets a mapped page as a hardware event does.
Encoding as_core(Encoding encoding) {
  encoding.core = true;
  return encoding;
}

int mapped_counters() {
  std::ifstream maps("/proc/self/maps");
  int count = 0;
  for (std::string line; std::getline(maps, line);) count += line.ends_with("[perf_event]") ? 1 : 0;
  return count;
}

/// The descriptor that the next file will get.
int next_descriptor() {
  const int fd = dup(STDOUT_FILENO);
  close(fd);
  return fd;
}

TEST_F(GroupTest, CountsPageFaultsExactly) {
  const Group group = Group::open({task_clock(), page_faults()}).value();
  EXPECT_EQ(faults_counted(group, 1, 100), 100);
}

TEST_F(GroupTest, FallsBackWhereAMappedCounterHasNoRegister) {
  const Group group = Group::open({as_core(page_faults())}).value();
  EXPECT_EQ(mapped_counters(), 1);
  EXPECT_EQ(faults_counted(group, 0, 37), 37);
}

TEST_F(GroupTest, ReadsAllInTheOrderGiven) {
  const Group group = Group::open({dummy(), as_core(page_faults()), page_faults(), as_core(dummy())}).value();
  std::array<std::uint64_t, 5> values{};
  for (int round = 0; round < 2; ++round) {
    const FreshPages fresh(20);
    values[4] = 77;
    ASSERT_TRUE(group.read_all(values));
    fresh.touch();
    ASSERT_TRUE(group.read_since(values, values));
  }
  EXPECT_THAT(values, testing::ElementsAre(0, 20, 20, 0, 77));
}

TEST_F(GroupTest, RefusesAnIndexPastTheEndAndAShortArray) {
  const Group group = Group::open({dummy(), dummy()}).value();
  std::array<std::uint64_t, 1> one{};
  std::array<std::uint64_t, 2> two{};
  for (const std::size_t index : {std::size_t{2}, Group::max_size, SIZE_MAX}) {
    EXPECT_EQ(group.read(index).code(), Code::invalid_argument);
    EXPECT_THAT(group.times(index), FailsWith(Code::invalid_argument, "index"));
    EXPECT_THAT(group.fast_path(index), FailsWith(Code::invalid_argument, "index"));
  }
  EXPECT_EQ(group.read_all(one).code(), Code::invalid_argument);
  EXPECT_EQ(group.read_since(one, two).code(), Code::invalid_argument);
}

TEST_F(GroupTest, ADifferenceFailsIfEitherReadDid) {
  const Group group = Group::open({dummy()}).value();
  EXPECT_FALSE(group.read(0) - group.read(1));
  EXPECT_FALSE(group.read(1) - group.read(0));
  EXPECT_THROW((void)*group.read(1), std::runtime_error);
}

TEST_F(GroupTest, KeepsItsOwnCopyOfNamesAndUnits) {
  std::string name = "a name that is too long to be stored inline";
  std::string unit = "msec";
  Encoding encoding = task_clock();
  encoding.name = name;
  encoding.unit = unit;
  encoding.scale = 1e-6;
  const Group group = Group::open({encoding}).value();
  name[0] = unit[0] = '?';
  EXPECT_EQ(group.name(0), "a name that is too long to be stored inline");
  EXPECT_EQ(group.unit(0), "msec");
  EXPECT_EQ(group.scale(0), 1e-6);
}

TEST_F(GroupTest, RunsForAllOfTheTimeThatItIsEnabled) {
  const Times times = Group::open({task_clock()}).value().times(0).value();
  EXPECT_GT(times.enabled, 0);
  EXPECT_EQ(times.running, times.enabled);
}

TEST_F(GroupTest, SaysWhyASoftwareEventNeedsTheKernel) {
  EXPECT_THAT(Group::open({page_faults()})->fast_path(0), FailsWith(Code::unsupported, "core PMU"));
}

TEST_F(GroupTest, MovingHandsOverTheCountersAndClosesTheOldOnes) {
  const auto files = open_files();
  Group group = Group::open({as_core(dummy()), dummy()}).value();
  group = Group::open({page_faults()}).value();
  EXPECT_EQ(open_files(), files + 1);
  EXPECT_EQ(mapped_counters(), 0);
  EXPECT_EQ(faults_counted(group, 0, 5), 5);
}

TEST_F(GroupTest, AFailedOpenLeaksNothingAndNamesTheEvent) {
  const auto files = open_files();
  const auto group = Group::open({as_core(page_faults()), dummy(), user_event(PERF_TYPE_SOFTWARE, 9999, "nonesuch")});
  EXPECT_THAT(group, FailsWith(Code::unsupported, "'nonesuch'"));
  EXPECT_EQ(open_files(), files);
  EXPECT_EQ(mapped_counters(), 0);
}

TEST_F(GroupTest, DescriptorsCloseOnExec) {
  const int fd = next_descriptor();
  const Group group = Group::open({dummy()}).value();
  EXPECT_EQ(fcntl(fd, F_GETFD), FD_CLOEXEC);
}

TEST_F(GroupTest, ADescriptorClosedBehindItsBackIsAnError) {
  in_child([] {
    const int fd = next_descriptor();
    const Group group = Group::open({dummy()}).value();
    close(fd);
    errno = EDOM;
    EXPECT_EQ(group.read(0).code(), Code::system);
    EXPECT_EQ(errno, EDOM);
  });
}

TEST_F(GroupTest, EachThreadCountsItsOwn) {
  const Group outer = Group::open({page_faults()}).value();
  std::thread([] { EXPECT_EQ(faults_counted(Group::open({page_faults()}).value(), 0, 1000), 1000); }).join();
  EXPECT_LT(*outer.read(0), 1000);
}

TEST_F(GroupTest, AnotherThreadCannotRead) {
  const Group group = Group::open({as_core(page_faults())}).value();
  std::thread([&] {
    std::array<std::uint64_t, 1> values{};
    EXPECT_EQ(group.read(0).code(), Code::wrong_thread);
    EXPECT_EQ(group.read_all(values).code(), Code::wrong_thread);
    EXPECT_THAT(group.times(0), FailsWith(Code::wrong_thread, "each thread"));
  }).join();
}

TEST_F(GroupTest, AThreadThatReusesTheOwnersStackCannotRead) {
  std::optional<Group> group;
  std::thread([&] { group = Group::open({as_core(page_faults())}).value(); }).join();
  std::thread([&] { EXPECT_EQ(group->read(0).code(), Code::wrong_thread); }).join();
}

TEST_F(GroupTest, AForkedChildCannotReadAndDoesNotStopTheParent) {
  std::optional<Group> group = Group::open({as_core(page_faults())}).value();
  in_child([&] {
    std::array<std::uint64_t, 1> values{};
    EXPECT_EQ(group->read(0).code(), Code::forked);
    EXPECT_EQ(group->read_all(values).code(), Code::forked);
    EXPECT_THAT(group->fast_path(0), FailsWith(Code::forked, "after fork"));
    EXPECT_EQ(group->name(0), "page-faults");
    // The child's page is likely to be where the parent's was, and must outlive the inherited Group.
    const Group own = Group::open({as_core(page_faults())}).value();
    group.reset();
    EXPECT_EQ(mapped_counters(), 1);
    EXPECT_EQ(faults_counted(own, 0, 8), 8);
  });
  EXPECT_EQ(faults_counted(*group, 0, 9), 9);
}

TEST_F(GroupTest, ReadingAndClosingAreNoCancellationPoints) {
  const std::ptrdiff_t files = open_files();
  bool was_read = false;
  std::thread([&] {
    {
      const Group group = Group::open({dummy()}).value();
      pthread_cancel(pthread_self());
      was_read = group.read(0).has_value();
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
  }).join();
  EXPECT_TRUE(was_read);
  EXPECT_EQ(open_files(), files);
}

TEST_F(GroupTest, NamesTheLimitOnOpenFiles) {
  in_child([] {
    const auto limit = static_cast<rlim_t>(next_descriptor()) + 1;
    const rlimit files{limit, limit};
    setrlimit(RLIMIT_NOFILE, &files);
    EXPECT_THAT(Group::open({dummy(), dummy()}), FailsWith(Code::system, "ulimit -n"));
  });
}

}  // namespace
}  // namespace pmucat::test
