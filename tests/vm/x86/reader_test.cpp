// Group and the tracer on the real drivers. The clock of the simulated PMU is stopped, so only `work` counts.
// On a hybrid model, CPU 0 is a P-core and CPU 1 an E-core.
#include <pmucat/group.h>
#include <sched.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <pmucat/machine.hpp>
#include <pmucat/trace.hpp>

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include "lib/trace/format.hpp"
#include "tests/read/events.hpp"
#include "tests/support/temp_dir.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using Counts = std::vector<std::uint64_t>;
using testing::ElementsAre;

// What a unit of work counts: see simpmu.h.
constexpr std::uint64_t instructions = 1024;
constexpr std::uint64_t cycles = 2048;
constexpr std::uint64_t slots = std::uint64_t{255} * 48;
constexpr std::uint64_t retiring = std::uint64_t{0x55} * 48;

void work(std::uint64_t units) { simpmu(SIMPMU_USER_WORK, units); }
std::uint64_t rdpmcs() { return simpmu(SIMPMU_RDPMCS, 0); }

void move_to(int cpu, pid_t thread = 0) {
  cpu_set_t cpus{};
  CPU_SET(cpu, &cpus);
  sched_setaffinity(thread, sizeof cpus, &cpus);
}

/// The counts, read all at once. They must be the same one by one.
Counts counts_of(const Group& group) {
  Counts counts(group.size());
  EXPECT_TRUE(group.read_all(counts));
  for (std::size_t i = 0; i < counts.size(); ++i) EXPECT_EQ(*group.read(i), counts[i]) << group.name(i);
  return counts;
}

class Driver : public testing::Test {
 protected:
  Driver() {
    simpmu(SIMPMU_CLOCK, 0);
    move_to(0);
  }

  /// The events on the PMU of CPU 0, in user mode.
  [[nodiscard]] std::string on_first_pmu(std::initializer_list<std::string> names) const {
    std::string events;
    for (const std::string& name : names) {
      events += std::string(events.empty() ? "" : ",") + (hybrid ? "cpu_core/" : "cpu/") + name + "/u";
    }
    return events;
  }

  const bool hybrid = std::filesystem::exists("/sys/bus/event_source/devices/cpu_core");
  const std::string pair = on_first_pmu({"instructions", "cycles"});
};

TEST_F(Driver, CountsUserWorkExactlyByRdpmc) {
  const Group group = Group::open(pair).value();
  work(10);
  simpmu(SIMPMU_KERNEL_WORK, 7);
  usleep(1000);
  work(20);
  const std::uint64_t before = rdpmcs();
  EXPECT_THAT(counts_of(group), ElementsAre(30 * instructions, 30 * cycles));
  EXPECT_GT(rdpmcs(), before);
  EXPECT_TRUE(group.fast_path(1));
}

TEST_F(Driver, CountsPastFortyEightBits) {
  const Group group = Group::open(pair).value();
  for (std::uint64_t round = 1; round <= 600; ++round) {
    work(1 << 30);
    ASSERT_THAT(counts_of(group), ElementsAre((round << 30) * instructions, (round << 30) * cycles));
  }
}

TEST_F(Driver, CountsOnOneCoreTypeOrSumsThemAll) {
  const Group group = Group::open(on_first_pmu({"cycles"}) + ",instructions:u,page-faults:k").value();
  work(1);
  move_to(1);
  work(10);
  EXPECT_EQ(*group.read(0), (hybrid ? 1 : 11) * cycles);
  EXPECT_EQ(*group.read(1), 11 * instructions);
  EXPECT_EQ(group.fast_path(0).has_value(), !hybrid);
  move_to(0);
  work(100);
  EXPECT_EQ(*group.read(0), (hybrid ? 101 : 111) * cycles);
  EXPECT_EQ(*group.read(1), 111 * instructions);
  EXPECT_TRUE(group.fast_path(0));
}

TEST_F(Driver, ReadsInlineUnlessTheCpuIsHybrid) {
  // This is all that a program which was compiled with an earlier release looks at.
  pmucat_group* group = pmucat_group_open(pair.c_str(), nullptr);
  ASSERT_NE(group, nullptr);
  std::uint64_t value = 0;
  EXPECT_EQ(pmucat_detail_read_slot(&pmucat_detail_reader_of(group)->slots[0], &value) != 0, !hybrid);
  pmucat_group_close(group);
}

/// The counts in the records of the one thread of a trace, whose records all have two.
Counts traced_counts(const std::filesystem::path& folder) {
  Counts counts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with("thread-")) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    trace::Packet packet;
    for (std::size_t start = 0; start + sizeof packet <= bytes.size(); start += packet.packet_size / 8) {
      std::memcpy(static_cast<void*>(&packet), &bytes[start], sizeof packet);
      if (packet.magic != trace::Packet().magic) break;
      for (std::size_t at = sizeof packet; at < packet.content_size / 8; at += trace::record_size(2)) {
        std::uint64_t fields[2];
        std::memcpy(fields, &bytes[start + at + trace::record_size(0)], sizeof fields);
        counts.insert(counts.end(), {fields[0], fields[1]});
      }
    }
  }
  return counts;
}

TEST_F(Driver, TheTracerRecordsExactCountsAcrossCpus) {
  const TempDir folder;
  trace::start({.dir = folder.path(), .events = pair}).value();
  const std::uint64_t before = rdpmcs();
  Counts expected;
  std::uint64_t counted = 0;
  for (int round = 1; round <= 20; ++round) {
    move_to(round % 2);
    work(round);
    PMUCAT_TRACE("round");
    if (!hybrid || round % 2 == 0) counted += round;
    expected.insert(expected.end(), {counted * instructions, counted * cycles});
  }
  EXPECT_GT(rdpmcs(), before);
  trace::stop().value();
  EXPECT_EQ(traced_counts(folder.path()), expected);
}

/// For the models with Intel's `slots`.
using Topdown = Driver;

TEST_F(Topdown, SlotsAloneAreReadByRdpmc) {
  const Group group = Group::open(on_first_pmu({"slots", "instructions"})).value();
  work(9);
  EXPECT_TRUE(group.fast_path(0));
  EXPECT_THAT(counts_of(group), ElementsAre(9 * slots, 9 * instructions));
}

// Each read(2) clears the register of slots and updates no page.
TEST_F(Topdown, SlotsAddUpBesideAMetric) {
  // On a hybrid CPU, the metric without a PMU is a sum over core types.
  for (const std::string& metric : {on_first_pmu({"topdown-retiring"}), std::string("topdown-retiring:u")}) {
    const Group group = Group::open(on_first_pmu({"slots"}) + "," + metric).value();
    for (std::uint64_t done = 10; done <= 30; done += 10) {
      work(10);
      EXPECT_THAT(counts_of(group), ElementsAre(done * slots, done * retiring)) << metric;
    }
    EXPECT_THAT(group.fast_path(0), FailsWith(Code::unsupported, "topdown metrics"));
  }
}

/// For the hybrid models. Their E-cores have no counter for `slots`, and `rdpmc` of it faults there.
class Hybrid : public Driver {
 protected:
  /// Steps through `read`, and moves to the E-core after `steps` instructions. Stops early, without a move, at an
  /// `rdpmc` or where the kernel abandoned a restartable sequence, which follows its signature. Gives the steps it
  /// made.
  template <typename Read>
  static int move_after(int steps, Read read) {
    constexpr greg_t trap_flag = 0x100;
    static volatile int steps_left = 0;
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int, siginfo_t*, void* context) {
      auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
      const auto* next = reinterpret_cast<const char*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
      const std::uint32_t signature = RSEQ_SIG;
      registers[REG_EFL] &= ~trap_flag;
      if (steps_left == 0) {
        move_to(1);
      } else if (std::memcmp(next, "\x0f\x33", 2) != 0 && std::memcmp(next - 4, &signature, 4) != 0) {
        steps_left = steps_left - 1;
        registers[REG_EFL] |= trap_flag;
      }
    };
    sigaction(SIGTRAP, &action, nullptr);
    move_to(0);
    steps_left = steps;
    asm volatile("int3" ::: "memory");
    read();
    return steps - steps_left;
  }

  /// Moves at each of the last instructions before the register is read.
  template <typename Read>
  static void move_before_rdpmc(Read read) {
    read();  // Binds its symbols
    const int steps = move_after(10'000, read);
    ASSERT_LT(steps, 10'000) << "no register was read";
    for (int early = 0; early < 10; ++early) {
      move_after(steps - early, read);
      EXPECT_EQ(sched_getcpu(), 1);
    }
  }

  static struct rseq* rseq_area() {
    return reinterpret_cast<struct rseq*>(static_cast<char*>(__builtin_thread_pointer()) + __rseq_offset);
  }

  static bool unregister_rseq() {
    return syscall(SYS_rseq, rseq_area(), std::max(32U, __rseq_size), RSEQ_FLAG_UNREGISTER, RSEQ_SIG) == 0;
  }
};

TEST_F(Hybrid, AReadSurvivesAMoveJustBeforeRdpmc) {
  const Group group = Group::open("cpu_core/slots/u").value();
  work(3);
  move_before_rdpmc([&] { EXPECT_EQ(*group.read(0), 3 * slots); });
}

TEST_F(Hybrid, ATracepointSurvivesAMoveJustBeforeRdpmc) {
  const TempDir folder;
  trace::start({.dir = folder.path(), .events = "cpu_core/slots/u,cpu_core/cycles/u"}).value();
  work(3);
  move_before_rdpmc([] { PMUCAT_TRACE("stepped"); });
  trace::stop().value();
  const Counts counts = traced_counts(folder.path());
  EXPECT_EQ(counts.size(), 2 * 12);
  for (std::size_t i = 0; i < counts.size(); ++i) EXPECT_EQ(counts[i], 3 * (i % 2 == 0 ? slots : cycles));
}

TEST_F(Hybrid, ReadsStayExactWhileAnotherThreadMovesTheReader) {
  const Group group = Group::open("cpu_core/slots/u,cpu_atom/instructions/u").value();
  std::atomic<bool> moving = true;
  const std::jthread mover([&moving, reader = gettid()] {
    for (int move = 0; move < (whole_sweep() ? 40'000 : 500); ++move) {
      move_to(move % 2, reader);
      usleep(100 + move % 37);
    }
    moving = false;
  });
  // Each unit of work is done on one core type or the other.
  for (std::uint64_t done = 1; moving; ++done) {
    work(1);
    ASSERT_EQ(*group.read(0) / slots + *group.read(1) / instructions, done);
  }
}

TEST_F(Hybrid, AReadLeavesTheKernelNoPointerIntoTheLibrary) {
  const Group group = Group::open("cpu_core/slots/u").value();
  ASSERT_TRUE(group.read(0));
  EXPECT_EQ(rseq_area()->rseq_cs, 0);
}

TEST_F(Hybrid, WithoutRseqEveryReadAsksTheKernel) {
  in_child([] {
    const Group earlier = Group::open("cpu_core/slots/u").value();
    ASSERT_TRUE(unregister_rseq());
    const Group later = Group::open("cpu_core/cycles/u").value();
    work(3);
    const std::uint64_t before = rdpmcs();
    EXPECT_EQ(*earlier.read(0), 3 * slots);
    EXPECT_EQ(*later.read(0), 3 * cycles);
    EXPECT_EQ(rdpmcs(), before);
    EXPECT_THAT(earlier.fast_path(0), FailsWith(Code::unsupported, "rseq"));
    EXPECT_THAT(later.fast_path(0), FailsWith(Code::unsupported, "rseq"));
  });
}

}  // namespace
}  // namespace pmucat::test
