// What pmu-stat records of its machine.
#pragma once

#include <pmucat/counters.hpp>
#include <pmucat/metrics.hpp>

namespace pmucat::metric {

/// Every literal that is set or that the machine gives, in the syntax of `MetricOptions::set`: "smt_on=1,num_cores=8".
/// With it, counts can be evaluated on another machine.
[[nodiscard]] PMUCAT_API Result<std::string> facts_of(const Machine& machine, const MetricOptions& options);

/// `counted_cores` and `counted_packages` for each row of a report on `cpus`, which is as in `CountersOptions`. One
/// that differs from row to row is left out.
[[nodiscard]] PMUCAT_API Result<std::string> counted_parts_of(const Machine& machine, std::string_view cpus, Per per);

/// Whether a name that this machine lacks may be another CPU's metric or group, and no typing error. It may always be
/// if the vendors' metrics are not compiled in.
[[nodiscard]] PMUCAT_API bool may_be_of_another_cpu(std::string_view name);

// What pmu-metric adds to the metrics and plans that it prints.

/// The events that a metric's vendor advises to sample with. Both are empty if it gives no advice.
struct Sampling {
  std::string events;  ///< As a list for `perf record -e`
  std::string reason;  ///< Why there are none, in spite of the advice
};

/// One for each metric. A portable metric has the advice for the vendor's metric of the same name.
[[nodiscard]] PMUCAT_API Result<std::vector<Sampling>> events_to_sample(const Machine& machine,
                                                                        std::span<const Metric> metrics);

/// Which of `duration_time`, `user_time` and `system_time` the plan's metrics use, and the user has not set.
[[nodiscard]] PMUCAT_API std::vector<std::string_view> needed_times(const MetricPlan& plan);

}  // namespace pmucat::metric
