// Group on the kernel's SBI driver. QEMU takes `:u` but counts the kernel too, so these events have no modifier.
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <thread>

#include "tests/read/events.hpp"
#include "tests/vm/pmu.hpp"
#include "tools/stat/verdict.hpp"

namespace pmucat::test {
namespace {

constexpr Encoding instructions{.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_INSTRUCTIONS}};
constexpr Encoding cycles{.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_CPU_CYCLES}};
/// SBI_PMU_FW_SET_TIMER: how often the kernel asks the firmware for a timer.
constexpr Encoding firmware_timers{.type = PERF_TYPE_RAW, .config = {std::uint64_t{1} << 63 | 5}};

TEST(RiscV, CountsALoopExactlyFromUserspace) {
  // Under -icount, a cycle is an instruction.
  const Group group = Group::open({instructions, cycles}).value();
  for (const std::size_t index : {0, 1}) {
    EXPECT_TRUE(group.fast_path(index));
    EXPECT_EQ(spin_count(group, index, 10'000), 20'000);
  }
}

TEST(RiscV, MakesNoSystemCall) {
  in_child([] {
    const Group group = Group::open({instructions, cycles}).value();
    std::array<std::uint64_t, 2> values{};
    // From here on, any call but read, write and exit kills the process; and read(2) has nothing to read.
    close_range(3, ~0U, 0);
    const bool strict = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0;
    syscall(SYS_exit, strict && group.read(1) && group.read_all(values) && values[0] > 0 ? 0 : 1);
  });
}

TEST(RiscV, AgreesWithTheKernel) {
  // With a software event in it, the whole group is read by read(2).
  const Group group = Group::open({instructions, dummy()}).value();
  ASSERT_TRUE(group.fast_path(0));
  spin(1'000'000);
  std::array<std::uint64_t, 2> kernel{};
  const Count before = group.read(0);
  ASSERT_TRUE(group.read_all(kernel));
  EXPECT_GT(*before, 2'000'000);
  EXPECT_GT(kernel[0], *before);
  EXPECT_LT(kernel[0], *group.read(0));
}

TEST(RiscV, LeavesAFirmwareCounterToTheKernel) {
  const Group group = Group::open({cycles, firmware_timers}).value();
  spin(1'000'000);
  EXPECT_TRUE(group.fast_path(0));
  EXPECT_THAT(group.fast_path(1), FailsWith(Code::unsupported, "firmware"));
  // Its page names the cycle counter, which is past two million.
  EXPECT_LT(*group.read(1), 100);
}

TEST(RiscV, FallsBackToTheSameCountWithUserAccessOff) {
  const KernelSetting off("perf_user_access", 0);
  const Group group = Group::open({instructions}).value();
  EXPECT_THAT(group.fast_path(0), FailsWith(Code::permission, "sysctl kernel.perf_user_access=1"));
  EXPECT_EQ(spin_count(group, 0, 10'000), 20'000);
}

TEST(RiscV, OnlyTheOwnerReadsAndEachThreadCanBeOne) {
  const Group group = Group::open({cycles}).value();
  std::thread([&] {
    EXPECT_EQ(group.read(0).code(), Code::wrong_thread);
    EXPECT_TRUE(Group::open({instructions}).value().fast_path(0));
  }).join();
  in_child([&] { EXPECT_EQ(group.read(0).code(), Code::forked); });
}

TEST(RiscV, TheLoopOfCheckHasItsNumberOfInstructions) {
  const auto judgement = stat_tool::judge(instructions, stat_tool::in_fixed_loop(stat_tool::each_round::instructions));
  EXPECT_EQ(judgement.value().verdict, stat_tool::Verdict::right);
  EXPECT_EQ(judgement.value().each_round, 20);
  EXPECT_FALSE(stat_tool::refuses_user_mode());
}

TEST(WithoutSscofpmf, UserModeIsRefusedWithTheWayOut) {
  EXPECT_THAT(Group::open({user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "")}),
              FailsWith(Code::unsupported, "without modifiers such as :u"));
  EXPECT_TRUE(stat_tool::refuses_user_mode());
  EXPECT_EQ(spin_count(Group::open({instructions}).value(), 0, 10'000), 20'000);
}

TEST(WithoutSscofpmf, CheckTellsTheRefusalFromALackOfPermission) {
  const KernelSetting upstream("perf_event_paranoid", 2);
  in_child([] {
    ASSERT_EQ(setuid(65534), 0);
    EXPECT_TRUE(stat_tool::refuses_user_mode());
  });
}

}  // namespace
}  // namespace pmucat::test
