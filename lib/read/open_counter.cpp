#include <unistd.h>
#include <pmucat/group.hpp>

#include <cerrno>

#include "lib/encode/levels.hpp"
#include "lib/os/kernel.hpp"
#include "lib/read/host.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat {
namespace {

/// The kernel opens these, and then counts 0 or the whole, which would pass for an answer.
const char* why_level_is_not_honoured(const Encoding& encoding) {
  const bool software = encoding.type == PERF_TYPE_SOFTWARE;
  if (encoding.exclude_kernel && encode::happens_only_in_kernel(encoding)) {
    return "it happens only in the kernel, so without that level it would count 0; leave out :u";
  }
  if (encoding.exclude_user && encode::is_clock(encoding)) {
    return "the clocks cannot tell the kernel's time from the user's; count system_time";
  }
  if (encoding.exclude_host && (software || encoding.type == PERF_TYPE_TRACEPOINT)) {
    return "the kernel's own events cannot be counted for guests alone; leave out :G";
  }
  return nullptr;
}

const char* why_not_a_counter(const Encoding& encoding) {
  // The kernel throttles an event that overflows too often, and it then misses counts.
  if (encoding.sample_period != 0 || encoding.freq) return "a period or frequency is for sampling; leave it out";
  if (encoding.sample_read) return ":S is for sampling; leave it out";
  if (encoding.bpf_counter) return ":b needs perf's BPF programs; leave it out";
  if (encoding.percore) return "leave out percore; Per::core and pmu-stat --per-core report each core";
  return why_level_is_not_honoured(encoding);
}

/// Whether the failure says nothing of the event.
bool is_shortage(int number) { return number == EMFILE || number == ENFILE || number == ENOMEM; }

/// Returns a file descriptor, or minus errno.
int open_as_given(const Encoding& encoding, const CounterTarget& target) {
  struct {
    perf_event_attr attr;
    std::uint64_t later_words[2];  // Room for config3 and config4, where the system's headers are older.
  } padded;
  if (!to_attr(encoding, &padded.attr, sizeof padded)) return -EINVAL;
  perf_event_attr& attr = padded.attr;
  attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attr.disabled = target.leader < 0;
  attr.enable_on_exec = target.leader < 0 && target.enable_on_exec;
  attr.inherit = target.inherit;
  const bool in_cgroup = target.cgroup >= 0;
  return os::perf_event_open(&attr, in_cgroup ? target.cgroup : target.pid, target.cpu, target.leader,
                             in_cgroup ? PERF_FLAG_PID_CGROUP : 0);
}

/// Opens the event, and leaves guests out if the PMU demands it and the event does not say. Apple's PMU does, and any
/// that is lent to a running guest.
int try_open(Encoding encoding, const CounterTarget& target) {
  const int fd = open_as_given(encoding, target);
  if (fd != -EOPNOTSUPP || encoding.modes_named || encoding.exclude_guest || encoding.exclude_host) return fd;
  encoding.exclude_guest = true;
  const int without_guests = open_as_given(encoding, target);
  // A PMU that has no such filter says EINVAL, which would hide the cause.
  return without_guests == -EINVAL && !encoding.core ? fd : without_guests;
}

/// Returns 0 if the event opens outside its group, or else minus errno.
int try_alone(const Encoding& encoding, CounterTarget target) {
  target.leader = -1;
  const int fd = try_open(encoding, target);
  if (fd < 0) return fd;
  close(fd);
  return 0;
}

}  // namespace

Result<int> open_counter(const Encoding& encoding, const CounterTarget& target) {
  if (const char* reason = why_not_a_counter(encoding)) return Error{Code::unsupported, reason, encoding.span};
  if (target.leader >= 0 && (encoding.pinned || encoding.exclusive)) {
    return Error{Code::conflict, "only a group's leader can be pinned or exclusive", encoding.span};
  }
  auto bound = reading::bind_to_host(encoding);
  if (!bound) return std::move(bound).error();
  if (auto listed = reading::check_arm_event(*bound); !listed) return std::move(listed).error();

  if (bound->precise_max) bound->precise_ip = 3;
  int fd = try_open(*bound, target);
  while (fd < 0 && !is_shortage(-fd) && bound->precise_max && bound->precise_ip > encoding.precise_ip) {
    --bound->precise_ip;
    fd = try_open(*bound, target);
  }
  if (fd >= 0) return fd;
  if (fd == -EINVAL && target.leader >= 0) {
    const int alone = try_alone(*bound, target);
    if (alone != 0) return reading::open_error(*bound, target, is_shortage(-alone) ? -alone : EINVAL);
    return Error{Code::too_many_events,
                 "the PMU has no counter left for it in its group; count fewer at once",
                 encoding.span,
                 {},
                 EINVAL};
  }
  return reading::open_error(*bound, target, -fd);
}

}  // namespace pmucat
