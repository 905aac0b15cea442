// What pmu-metric says of metrics when it has no counts.
#pragma once

#include <pmucat/metrics.hpp>

#include <span>

#include "lib/metric/facts.hpp"

namespace pmucat::metric_tool {

inline constexpr const char* tool = "pmu-metric";

/// A row for each metric.
void print_list(std::span<const Metric> metrics);

/// A paragraph for each metric that has no error. `to_sample` has each one's events for `perf record`.
void print_details(std::span<const Metric> metrics, std::span<const metric::Sampling> to_sample);

/// A line of JSON with all that is known of the metric.
void print_json(const Metric& metric, const metric::Sampling& to_sample);

/// On standard error, with the place in the formula.
void print_refusal(const Metric& metric);

}  // namespace pmucat::metric_tool
