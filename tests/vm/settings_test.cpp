// What an unprivileged user is told about the kernel's settings.
#include <sys/resource.h>

#include "tests/read/events.hpp"
#include "tests/vm/pmu.hpp"

namespace pmucat::test {
namespace {

template <typename Body>
void as_nobody(Body body) {
  in_child([&] {
    ASSERT_EQ(setuid(65534), 0);
    body();
  });
}

TEST(Settings, ParanoidIsNamedWithItsValueAndTheValueThatWouldDo) {
  const Encoding with_kernel{.type = PERF_TYPE_HARDWARE};
  const KernelSetting debian("perf_event_paranoid", 3);
  as_nobody([] {
    EXPECT_THAT(Group::open({page_faults()}),
                FailsWith(Code::permission,
                          "paranoid is 3; run 'sysctl kernel.perf_event_paranoid=2', or run with CAP_SYS_ADMIN"));
  });
  const KernelSetting upstream("perf_event_paranoid", 2);
  as_nobody([&] {
    EXPECT_TRUE(Group::open({page_faults()}));
    EXPECT_THAT(Group::open({with_kernel}), FailsWith(Code::permission, "is 2; add :u"));
    EXPECT_THAT(Group::open("context-switches"), FailsWith(Code::permission, "is 2; run"));
    EXPECT_THAT(open_counter(with_kernel, {.pid = -1, .cpu = 0}), FailsWith(Code::permission, "paranoid=0"));
  });
}

TEST(Settings, PastTheLockedMemoryLimitItStillCountsAndSaysWhyItIsSlow) {
  const KernelSetting paranoid("perf_event_paranoid", 2);
  const KernelSetting no_allowance("perf_event_mlock_kb", 0);
  as_nobody([] {
    const rlimit none{0, 0};
    setrlimit(RLIMIT_MEMLOCK, &none);
    const Group group = Group::open({user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "")}).value();
    EXPECT_THAT(group.fast_path(0), FailsWith(Code::permission, "ulimit -l"));
    EXPECT_GT(*group.read(0), 0);
  });
}

}  // namespace
}  // namespace pmucat::test
