// From the totals of the kernel's groups to what is reported.
#pragma once

#include "lib/count/attach.hpp"
#include "lib/count/stopwatch.hpp"

namespace pmucat::count {

/// What is known beside the totals.
struct Circumstances {
  bool never_started = false;
  bool missed_command = false;
  bool cgroup_replaced = false;
  std::uint64_t least_enabled = 0;  ///< Nanoseconds since the open for which the counters were surely started
  CpuSet new_cpus;                  ///< All CPUs were asked for, and these have come online since the open
  Elapsed elapsed;                  ///< Since the last reset
};

/// Finds the location of each group that `readings_of` needs one for.
Result<void> locate(std::vector<KernelGroup>& groups, Per per);

[[nodiscard]] std::vector<Reading> readings_of(const AttachRequest& request, const Attached& attached, Per per,
                                               const Circumstances& circumstances);

}  // namespace pmucat::count
