// The inline read, unchanged, on pages and registers that the test supplies: widths, numbers and changes in the middle
// of a read that no VM can be made to give.
#if defined(__x86_64__) || defined(__aarch64__)

#include <fcntl.h>

#include <array>
#include <optional>
#include <thread>

#include "lib/read/state.hpp"
#include "tests/read/events.hpp"
#include "tests/read/trapped_pmu.hpp"

namespace pmucat::test {
namespace {

/// A group of two events for which read(2) gives 0, so any other count came from a register.
class Trapped : public NeedsPerfEvents {
 protected:
  void SetUp() override {
    NeedsPerfEvents::SetUp();
    if (IsSkipped()) return;
    group = Group::open({dummy(), dummy()}).value();
    for (std::uint32_t i = 0; i < 2; ++i) {
      pages[i].cap_user_rdpmc = 1;
      pages[i].index = i + 1;
      pages[i].pmc_width = 48;
      state().reader->slots[i] = {pmucat_detail_thread(), &pages[i]};
    }
    pmu.counter = [](std::uint32_t number) { return 1000 + number; };
    (void)group->read(0);
    if (std::exchange(pmu.reads, 0) == 0)
      GTEST_SKIP() << "needs a host that traps reads of counters, such as the arm64 VM";
  }

  [[nodiscard]] const reading::State& state() const {
    return *static_cast<const reading::Reader*>(reading::State::reader_of(*group))->state;
  }

  TrappedPmu pmu;
  std::array<perf_event_mmap_page, 2> pages{};
  std::optional<Group> group;
};

TEST_F(Trapped, ReadsEachOfThirtyTwoCounters) {
  for (std::uint32_t number = 0; number < 32; ++number) {
    pages[0].index = number + 1;
    EXPECT_EQ(*group->read(0), 1000 + number);
  }
}

TEST_F(Trapped, SignExtendsFromEachWidth) {
  const std::tuple<std::uint16_t, std::uint64_t, std::uint64_t> cases[] = {
      {32, 0xffff'fffb, 95},
      {32, 0x7fff'ffff, 0x8000'0063},
      {32, 0xdead'beef'0000'0005, 105},
      {40, 0xff'ffff'fffb, 95},
      {48, 0xffff'fffb, 0x1'0000'005f},
      {48, 0xffff'ffff'fffb, 95},
      {48, 0x1'0000'0000'0005, 105},
      {64, 0xffff'ffff'fffb, 0x1'0000'0000'005f},
      {64, 0xffff'ffff'ffff'fffb, 95},
  };
  pages[0].offset = 100;
  for (const auto& [width, raw, count] : cases) {
    pages[0].pmc_width = width;
    pmu.counter = [value = raw](std::uint32_t) { return value; };
    EXPECT_EQ(*group->read(0), count) << width << " bits, " << std::hex << raw;
  }
}

TEST_F(Trapped, AddsWithoutSignedOverflow) {
  pages[0].pmc_width = 64;
  pages[0].offset = INT64_MIN;
  pmu.counter = [](std::uint32_t) { return 0x8000'0000'0000'0007; };
  EXPECT_EQ(*group->read(0), 7);
}

TEST_F(Trapped, RetriesWhenTheCounterMovesDuringTheRead) {
  pmu.counter = [&](std::uint32_t number) {
    if (pmu.reads < 3) {
      pages[0].lock += 2;
      pages[0].index += 2;
      pages[0].offset += 10'000;
    }
    return 1000 + number;
  };
  EXPECT_EQ(*group->read(0), 21'004);
  EXPECT_EQ(pmu.reads, 3);
}

TEST_F(Trapped, AsksTheKernelRatherThanReturnAStaleOffset) {
  pages[0].offset = pages[1].offset = 999;
  pages[0].index = 0;
  pages[1].cap_user_rdpmc = 0;
  EXPECT_EQ(*group->read(0), 0);
  EXPECT_EQ(*group->read(1), 0);
  EXPECT_EQ(pmu.reads, 0);
}

TEST_F(Trapped, ReportsEvictionInTheMiddleOfARead) {
  // As the kernel does it: the index goes, and the leader reads as end-of-file.
  pmu.counter = [&](std::uint32_t) {
    pages[1].lock += 2;
    pages[1].index = 0;
    const int empty = open("/dev/null", O_RDONLY);
    dup2(empty, state().groups[0][0].fd.get());
    close(empty);
    return 1000;
  };
  std::array<std::uint64_t, 2> values{};
  EXPECT_THAT(group->read(1), FailsWith(Code::off_pmu, "lost the PMU"));
  EXPECT_EQ(group->read_all(values).code(), Code::off_pmu);
}

TEST_F(Trapped, ReadsAllFromRegistersOrAllFromTheKernel) {
  std::array<std::uint64_t, 2> values{};
  ASSERT_TRUE(group->read_all(values));
  EXPECT_THAT(values, testing::ElementsAre(1000, 1001));
  pages[1].index = 0;
  ASSERT_TRUE(group->read_all(values));
  EXPECT_THAT(values, testing::ElementsAre(0, 0));
}

TEST_F(Trapped, AnotherThreadOrAChildTouchesNoRegister) {
  std::thread([&] { EXPECT_EQ(group->read(0).code(), Code::wrong_thread); }).join();
  in_child([&] { EXPECT_EQ(group->read(0).code(), Code::forked); });
  EXPECT_EQ(pmu.reads, 0);
}

#ifdef __x86_64__
TEST_F(Trapped, LeavesTheRegisterOfTopdownMetricsToTheKernel) {
  pages[1].index = (1U << 29) + 1;
  EXPECT_EQ(*group->read(1), 0);
  EXPECT_EQ(pmu.reads, 0);
}
#else
TEST_F(Trapped, LeavesACounterPastTheThirtySecondToTheKernel) {
  pages[0].index = 33;
  EXPECT_EQ(*group->read(0), 0);
}
#endif

}  // namespace
}  // namespace pmucat::test

#endif
