// What a kernel shows of its PMUs and settings, and the system call that opens an event.
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <optional>
#include <span>

#include "lib/os/files.hpp"

namespace pmucat::os {

inline constexpr char host_sysfs[] = "/sys";

/// The folder of one PMU; with an empty name, the folder that holds them all.
[[nodiscard]] std::string pmu_folder(std::string_view pmu, std::string_view sysfs = host_sysfs);

/// Those of `pmus` that belong to a CPU core. It may throw ReadFailure.
[[nodiscard]] std::vector<std::string> core_pmus(std::span<const std::string> pmus, const std::string& sysfs);

// The rest are about the running kernel. A file counts as absent only if there is none; other failures are errors.

PMUCAT_API Result<std::vector<std::string>> pmu_names();
Result<std::vector<std::string>> core_pmu_names();

/// Empty if the kernel shows no such PMU.
Result<std::optional<std::uint32_t>> type_of_pmu(std::string_view pmu);

/// `file` is a path in the PMU's folder.
Result<bool> pmu_has_file(std::string_view pmu, const std::string& file);

/// The number in /proc/sys/kernel/NAME; empty if it cannot be read.
[[nodiscard]] std::optional<long> kernel_setting(const char* name);

/// Gives a descriptor that closes on exec, or the negated errno.
[[nodiscard]] int perf_event_open(const perf_event_attr* attr, pid_t pid, int cpu, int leader, unsigned long flags = 0);

}  // namespace pmucat::os
