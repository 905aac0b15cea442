// What the kernel says of running processes and threads.
#pragma once

#include <pmucat/counters.hpp>

namespace pmucat::count {

/// In nanoseconds.
struct CpuTimes {
  double user = 0;
  double system = 0;
};

/// The time that the options' command, processes and threads have used, or else the calling process. A process's
/// includes the children that it has waited for. Another process's is in steps of a clock tick.
/// Empty if one of them is gone, and for CPUs.
[[nodiscard]] PMUCAT_API std::optional<CpuTimes> cpu_times_of(const CountersOptions& ids);

[[nodiscard]] PMUCAT_API bool any_is_running(const CountersOptions& ids);

}  // namespace pmucat::count
