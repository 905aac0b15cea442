// What pmu-stat records of its machine.
#pragma once

#include <pmucat/metrics.hpp>

namespace pmucat::metric {

/// Every literal that is set or that the machine gives, in the syntax of `MetricOptions::set`: "smt_on=1,num_cores=8".
/// With it, counts can be evaluated on another machine.
[[nodiscard]] PMUCAT_API Result<std::string> facts_of(const Machine& machine, const MetricOptions& options);

// What pmu-metric adds to the plans that it prints.

/// Which of `duration_time`, `user_time` and `system_time` the plan's metrics use, and the user has not set.
[[nodiscard]] PMUCAT_API std::vector<std::string_view> needed_times(const MetricPlan& plan);

}  // namespace pmucat::metric
