// A stand-in for a PMU that is lent to a guest: a signal handler answers perf_event_open in a child of the test.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <csignal>

#include "tests/count/watched.hpp"

namespace pmucat::test {
namespace {

#ifdef __x86_64__

/// Gives EOPNOTSUPP unless guests are left out. Its own call has flags of 0, which the filter lets through.
void open_only_without_guests(int /*signal*/, siginfo_t* /*info*/, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto* attr = std::bit_cast<const perf_event_attr*>(registers[REG_RDI]);
  registers[REG_RAX] = attr->exclude_guest == 0 ? -EOPNOTSUPP
                                                : syscall(SYS_perf_event_open, attr, registers[REG_RSI],
                                                          registers[REG_RDX], registers[REG_R10], 0L);
}

void lend_pmu_to_guest() {
  sock_filter program[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[4])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog filter{std::size(program), program};
  struct sigaction action = {};
  action.sa_sigaction = open_only_without_guests;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSYS, &action, nullptr);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

using LentPmu = NeedsBreakpoints;

TEST_F(LentPmu, CountersAndGroupLeaveGuestsOutUnlessTheEventAsksForThem) {
  if (prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "needs a kernel with seccomp";
  in_child([] {
    lend_pmu_to_guest();
    const Group group = Group::open(watched_event()).value();
    Counters counters = Counters::open(watched_event()).value();
    counters.start().value();
    write_watched(3);
    EXPECT_EQ(group.read(0).value(), 3);
    EXPECT_EQ(first_count(counters), 3);
    EXPECT_THAT(Counters::open("dummy:uGH"), FailsWith(Code::unsupported, "not supported"));
    EXPECT_THAT(Group::open("dummy:uGH"), FailsWith(Code::unsupported, "not supported"));
  });
}

#endif

}  // namespace
}  // namespace pmucat::test
