// From encodings to the counters that the user sees and the groups that the kernel sees.
#pragma once

#include "lib/read/state.hpp"

namespace pmucat::reading {

struct PlannedEvent {
  Encoding encoding;  ///< Bound to the host
  std::size_t counter = 0;
};

struct Plan {
  std::vector<Counter> counters;
  std::vector<std::vector<PlannedEvent>> groups;
};

[[nodiscard]] Result<Plan> make_plan(const Events& events);

/// Opens, maps and enables the plan's events for the calling thread.
[[nodiscard]] Result<std::unique_ptr<State>> start(const Plan& plan);

}  // namespace pmucat::reading
