#pragma once

#include <pmucat/machine.hpp>

#include "tools/stat/counters.hpp"

namespace pmucat::stat_tool {

/// Why a group did not run, and what to change. `machine` made its members from the string `events`.
[[nodiscard]] std::string explain_group_failure(const Machine& machine, std::string_view events,
                                                std::span<const Encoding> members, Failure failure);

}  // namespace pmucat::stat_tool
