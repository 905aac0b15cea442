// The threads and CPUs that options stand for, from /proc and /sys.
#pragma once

#include <pmucat/counters.hpp>

#include <map>

#include "lib/os/cpu_list.hpp"

namespace pmucat::count {

using os::CpuSet;

Result<void> check_options(const CountersOptions& options);

/// With what the options leave unsaid: the id of the calling thread for 0, and all CPUs for a cgroup.
[[nodiscard]] CountersOptions completed(CountersOptions options);

/// Each thread that is to be counted, with the id in the options that stands for it.
using Threads = std::map<pid_t, pid_t>;

/// The threads that exist now; none if CPUs are counted.
Result<Threads> threads_of(const CountersOptions& options);

[[nodiscard]] Error no_such_process(pid_t id);

Result<CpuSet> online_cpus();

[[nodiscard]] bool means_all_cpus(std::string_view list);

/// The CPUs of `CountersOptions::cpus`, which must be online. An empty list gives all.
Result<CpuSet> chosen_cpus(std::string_view list, const CpuSet& online);

[[nodiscard]] std::vector<int> numbers_in(const CpuSet& cpus);

/// The folder of `CountersOptions::cgroup`.
Result<std::string> cgroup_folder(const std::string& cgroup);

/// For a descriptor of a cgroup's folder. In version 2, children get it only once their parent enables some controller.
[[nodiscard]] bool has_perf_controller(int cgroup);

}  // namespace pmucat::count
