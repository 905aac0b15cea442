// What pmu-metric adds to the plans that it prints.
#pragma once

#include <pmucat/metrics.hpp>

namespace pmucat::metric {

/// Which of `duration_time`, `user_time` and `system_time` the plan's metrics use, and the user has not set.
[[nodiscard]] PMUCAT_API std::vector<std::string_view> needed_times(const MetricPlan& plan);

}  // namespace pmucat::metric
