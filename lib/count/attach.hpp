// Opening the groups of a layout on threads and CPUs.
#pragma once

#include "lib/count/kernel_group.hpp"

namespace pmucat::count {

struct AttachRequest {
  Events events;
  CountersOptions options;
  CpuSet cpus;  ///< Those of the options, or else all that are online
  CpuSet online;
  int cgroup = -1;  ///< The descriptor of the cgroup's folder, while the groups are opened

  [[nodiscard]] bool starts_at_exec() const { return options.command != 0 && !options.delayed; }
};

struct Attached {
  std::vector<ReportedEvent> events;
  std::vector<KernelGroup> groups;
  /// The time for which the threads ran, if a group that follows them cannot tell. A pinned one reads as end-of-file
  /// after losing the PMU only while its own thread lives, but its time stops too. One that counts on some CPUs only
  /// lacks the last stretch that an ended child spent on the others.
  std::optional<KernelGroup> clock;
  /// Such a clock for each CPU of an event that counts on some CPUs only. They tell the time that the threads spent
  /// elsewhere from the time that the event waited for a counter. Beside a cgroup, they tell that a CPU went offline.
  std::vector<KernelGroup> cpu_clocks;
  bool lacks_cpu_clocks = false;  ///< They take a descriptor for each thread and CPU, and there were not enough
  bool may_miss_threads = false;
};

/// Opens every group, disabled.
Result<Attached> attach(const AttachRequest& request, const Layout& layout);

}  // namespace pmucat::count
