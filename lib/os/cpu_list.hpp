// Lists of CPUs, as sysfs writes them: "0-3,8".
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

namespace pmucat::os {

/// The most that a kernel can be built for.
inline constexpr std::size_t most_cpus = 8192;

using CpuSet = std::bitset<most_cpus>;

/// Empty if the text is empty or no list.
[[nodiscard]] std::optional<CpuSet> parse_cpu_list(std::string_view text);

[[nodiscard]] std::string to_string(const CpuSet& cpus);

}  // namespace pmucat::os
