#pragma once

#include <set>
#include <string_view>

namespace pmucat::stat_tool {

using Cpus = std::set<int>;

/// The CPUs of a list such as "0-3,8".
[[nodiscard]] Cpus parse_cpu_list(std::string_view list);

[[nodiscard]] Cpus online_cpus();

}  // namespace pmucat::stat_tool
