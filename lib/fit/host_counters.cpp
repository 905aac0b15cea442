#include "lib/fit/conditions.hpp"

#include <linux/perf_event.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "lib/machine/pmu_rules.hpp"
#include "lib/os/kernel.hpp"

namespace pmucat::fitting {

unsigned general_counters_of_host() {
  // On every x86 core, this event can take any general counter and no fixed one.
  perf_event_attr attr{};
  attr.size = sizeof attr;
  attr.type = PERF_TYPE_HARDWARE;
  attr.config = PERF_COUNT_HW_BRANCH_MISSES;
  attr.disabled = attr.exclude_kernel = attr.exclude_hv = 1;

  std::array<int, machine::first_fixed_counter> fds{};
  unsigned count = 0;
  bool group_is_full = false;
  while (count < fds.size()) {
    const int fd = os::perf_event_open(&attr, 0, -1, count == 0 ? -1 : fds[0]);
    if (fd < 0) {
      group_is_full = fd == -EINVAL;
      break;
    }
    fds[count++] = fd;
    attr.disabled = 0;  // The driver leaves disabled members out when it checks a group.
  }
  // The leader goes last: closing it first would make each member a group of its own, and those are enabled.
  for (unsigned left = count; left > 0; --left) close(fds[left - 1]);
  return group_is_full ? count : 0;
}

}  // namespace pmucat::fitting
