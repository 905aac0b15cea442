// The guarded read on arm64 and riscv64. These VMs have one core type, so a signal handler takes the registers away in
// the middle of reads, as a move to another core would.
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/prctl.h>

#include <csignal>
#include <ctime>

#include "lib/read/state.hpp"
#include "tests/read/events.hpp"
#include "tests/vm/pmu.hpp"

namespace pmucat::test {
namespace {

/// Shows a second CPU, which the PMU lacks.
class Guarded : public testing::Test {
 protected:
  void SetUp() override {
    std::ofstream("/tmp/present") << "0-1\n";
    ASSERT_EQ(mount("/tmp/present", present, nullptr, MS_BIND, nullptr), 0);
  }
  void TearDown() override { umount(present); }

  static constexpr char present[] = "/sys/devices/system/cpu/present";
  const Encoding retired = user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "");
  KernelSetting user_access{"perf_user_access", 1};
};

#ifdef __aarch64__
TEST_F(Guarded, CountsALoopExactlyOnEveryCounter) {
  std::vector encodings(6, retired);
  encodings.push_back(user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, ""));
  const Group group = Group::open(encodings).value();
  for (std::size_t index = 0; index < group.size(); ++index) {
    EXPECT_EQ(reading::State::reader_of(group)->slots[index].page, nullptr) << "the inline read has it";
    EXPECT_TRUE(group.fast_path(index));
    // The emulator takes 64 cycles for each instruction.
    EXPECT_EQ(spin_count(group, index, 1000), index == 6 ? 2000 * 64 : 2000);
  }
}

TEST(Unguarded, IsTheReadWhereOnePmuHasEveryCpu) {
  const Group group = Group::open({user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "")}).value();
  EXPECT_NE(reading::State::reader_of(group)->slots[0].page, nullptr);
}
#endif

volatile std::sig_atomic_t registers_are_gone = 0;

/// RISC-V closes the register of a counter that stops. Arm closes them only for the setting.
void allow_registers(bool allowed) {
  if (!allowed) prctl(PR_TASK_PERF_EVENTS_DISABLE);
  const int setting = open("/proc/sys/kernel/perf_user_access", O_WRONLY);
  if (write(setting, allowed ? "1" : "0", 1) != 1) std::abort();
  close(setting);
  if (allowed) prctl(PR_TASK_PERF_EVENTS_ENABLE);
  registers_are_gone = allowed ? 0 : 1;
}

TEST_F(Guarded, SurvivesTheLossOfItsRegisterAtAnyInstruction) {
  in_child([&] {
    const Group group = Group::open({retired}).value();
    std::signal(SIGALRM, [](int) { allow_registers(false); });
    timer_t timer{};
    ASSERT_EQ(timer_create(CLOCK_MONOTONIC, nullptr, &timer), 0);
    for (long round = 0; round < 400; ++round) {
      ASSERT_TRUE(group.fast_path(0));
      const itimerspec delay{.it_value = {.tv_nsec = 200'000 + round * 67}};
      timer_settime(timer, 0, &delay, nullptr);
      for (std::uint64_t last = 0; registers_are_gone == 0;) {
        const std::uint64_t count = *group.read(0);
        if (count < std::exchange(last, count)) FAIL() << "the count went back in round " << round;
      }
      allow_registers(true);
    }
  });
}

}  // namespace
}  // namespace pmucat::test
