#pragma once

#include <pmucat/events.hpp>

namespace pmucat::count {

/// How a group failed to run.
enum class Failure { too_large, never_ran, lost };

/// Why a group did not run, and what to change.
[[nodiscard]] std::string explain_group_failure(const Events& group, Failure failure);

}  // namespace pmucat::count
