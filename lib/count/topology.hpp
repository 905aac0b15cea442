// Where a CPU is in the machine, from sysfs.
#pragma once

#include <pmucat/error.hpp>

#include "lib/os/cpu_list.hpp"

namespace pmucat::count {

struct Location {
  int socket = 0;
  int die = 0;
  int core = 0;
};

Result<Location> location_of(int cpu);

/// A CPU-wide PMU is opened on one CPU for each core, cache or package that has its counters. Of those `owners`, this
/// gives the ones that stand for any of the `wanted` CPUs.
[[nodiscard]] os::CpuSet owners_for(const os::CpuSet& owners, const os::CpuSet& wanted);

}  // namespace pmucat::count
