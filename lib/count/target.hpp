// The threads and CPUs that options stand for, from /proc and /sys.
#pragma once

#include <pmucat/counters.hpp>

#include <compare>
#include <map>

#include "lib/machine/cpu_list.hpp"

namespace pmucat::count {

using machine::CpuSet;

Result<void> check_options(const CountersOptions& options);

/// With the calling thread's id in the place of 0, which means another thread when another thread reads.
[[nodiscard]] CountersOptions with_own_thread_named(CountersOptions options);

/// Each thread that is to be counted, with the id in the options that stands for it.
using Threads = std::map<pid_t, pid_t>;

/// The threads that exist now; none if CPUs are counted.
Result<Threads> threads_of(const CountersOptions& options);

[[nodiscard]] Error no_such_process(pid_t id);

Result<CpuSet> online_cpus();

/// The CPUs of `CountersOptions::cpus`, which must be online. An empty list gives all.
Result<CpuSet> chosen_cpus(std::string_view list, const CpuSet& online);

[[nodiscard]] std::vector<int> numbers_in(const CpuSet& cpus);

/// What a per-package event counts once: a socket, or one of its dies.
struct Package {
  int socket = 0;
  int die = 0;

  friend auto operator<=>(const Package&, const Package&) = default;
};

Result<Package> package_of(int cpu);

}  // namespace pmucat::count
