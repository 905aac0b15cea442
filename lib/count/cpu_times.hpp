// What the kernel says of running processes and threads.
#pragma once

#include <sys/resource.h>
#include <pmucat/counters.hpp>

#include <set>

namespace pmucat::count {

/// In nanoseconds.
struct CpuTimes {
  double user = 0;
  double system = 0;
};

[[nodiscard]] inline CpuTimes times_of(const rusage& usage) {
  const auto nanoseconds = [](timeval time) {
    return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) * 1e3;
  };
  return {nanoseconds(usage.ru_utime), nanoseconds(usage.ru_stime)};
}

/// Empty if either is, or if the later is less: a process takes its time along when its parent ends before it.
[[nodiscard]] inline std::optional<CpuTimes> used_between(const std::optional<CpuTimes>& earlier,
                                                          const std::optional<CpuTimes>& later) {
  if (!earlier || !later || later->user < earlier->user || later->system < earlier->system) return std::nullopt;
  return CpuTimes{later->user - earlier->user, later->system - earlier->system};
}

/// The time that the options' command, processes and threads have used, or else the calling process. A process's
/// includes the descendants that it starts from now on, whether they run or have been waited for.
class PMUCAT_API CpuClock {
 public:
  explicit CpuClock(const CountersOptions& ids);

  /// Another process's is in steps of a clock tick. Empty for CPUs, and if one of the ids is gone. It is also empty
  /// once for each older child that ends, since the kernel then adds the time of its whole life to its parent's,
  /// and for each descendant that loses its parent.
  [[nodiscard]] std::optional<CpuTimes> read();

 private:
  CountersOptions ids_;
  std::set<pid_t> older_children_;
  std::set<pid_t> descendants_;  ///< At the last read
  std::set<pid_t> strangers_;    ///< Processes that are known not to count
};

[[nodiscard]] PMUCAT_API bool any_is_running(const CountersOptions& ids);

}  // namespace pmucat::count
