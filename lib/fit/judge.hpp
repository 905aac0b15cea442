// Whether demands can be met together.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/fit/demand.hpp"

namespace pmucat::fitting {

struct Judgement {
  std::string obstacle;                 ///< Empty if they fit
  std::vector<std::uint64_t> counters;  ///< If they fit, those that each takes
};

/// The first of `group` leads it. `watchdog` may be null.
[[nodiscard]] Judgement judge(std::span<const Demand* const> group, const Demand* watchdog);

}  // namespace pmucat::fitting
