// Metrics and their values, for people and as JSON.
#pragma once

#include <pmucat/metrics.hpp>

#include <span>
#include <string>

#include "tools/cli/json_line.hpp"
#include "tools/cli/terminal.hpp"

namespace pmucat::metric_tool {

/// A line for each metric, which starts with `prefix`. The nodes of the top-down tree come first, as a tree with bars.
/// Lines are broken between words to fit `page_width`, unless that is 0.
[[nodiscard]] std::string values_text(std::span<const Metric> metrics, std::span<const MetricValue> values,
                                      std::string_view prefix = "",
                                      std::size_t page_width = cli::terminal_width(stdout));

/// What every format must say beside a value, such as " (user mode) (multiplexed)"; empty if there is nothing.
[[nodiscard]] std::string marks_of(const MetricValue& value);

/// The keys `metric`, `pmu` and `ok`; then `error`, or else `events`, `unit` and `notes`.
void add_metric(cli::JsonLine& json, const Metric& metric);

/// The keys `value`, `over_threshold`, `multiplexed`, `impossible` and `user_mode`, and `reason` if there is no value.
void add_value(cli::JsonLine& json, const MetricValue& value);

/// The metrics' notes on standard error, each once.
void print_metric_notes(std::string_view tool, std::span<const Metric> metrics);

/// The name, with the core type if there is one.
[[nodiscard]] std::string label_of(const Metric& metric);

}  // namespace pmucat::metric_tool
