// The little that the reader needs to know of the running kernel.
#pragma once

#include <pmucat/encoding.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pmucat::reading {

inline constexpr char devices_folder[] = "/sys/bus/event_source/devices/";

/// The number in /proc/sys/kernel/NAME, for a message; empty if it cannot be read.
[[nodiscard]] std::optional<long> kernel_setting(const char* name);

// These take a file as absent only if there is none. Any other failure to read it is their error.

/// Empty if the kernel shows no such PMU.
Result<std::optional<long>> type_of_pmu(std::string_view pmu);

/// `file` is a path in the PMU's folder.
Result<bool> pmu_has_file(const std::string& pmu, const std::string& file);

Result<std::vector<std::string>> pmu_names();

Result<std::vector<long>> core_pmu_types();

/// The encoding with its `type`, from sysfs if it has none, and with `core` set if the type says so.
/// Every event passes here before it is opened, so this is where another model's codes are refused.
[[nodiscard]] Result<Encoding> bind_to_host(Encoding encoding);

}  // namespace pmucat::reading
