// The metrics of -M: their events before the runs, and their values after each report.
#pragma once

#include <pmucat/metrics.hpp>

#include <set>

#include "tools/stat/options.hpp"
#include "tools/stat/passes.hpp"

namespace pmucat::stat_tool {

/// How the metrics' literals are set for these options.
[[nodiscard]] MetricOptions metric_options_of(const Options& options);

/// The names of -M, without those that --skip-unsupported leaves out as another CPU's, each with a note. If nothing
/// would be left to count, they all stay, to be refused.
[[nodiscard]] std::string metrics_to_count(const Machine& machine, const Options& options);

class Metrics {
 public:
  /// Prints the metrics' notes, unless the report is for programs and goes to standard error.
  static Result<Metrics> plan(const Machine& machine, const Options& options);

  /// The metrics' events, then those of `more` that are not among them or are in braces.
  [[nodiscard]] Events events_with(const Events& more);

  /// The events of each run of the plan.
  [[nodiscard]] Sets sets() const;

  [[nodiscard]] bool has_events() const { return plan_.event_count() != 0; }

  /// Fails if no metric can have a value, given the rows of the events that did not open.
  Result<void> check_any_countable(const std::vector<Row>& rows) const;

  /// Fills in `results.metrics`, and drops the row of a metric's event that the user's braces have too.
  void evaluate(Results& results) const;

 private:
  explicit Metrics(MetricPlan plan) : plan_(std::move(plan)) {}

  [[nodiscard]] std::optional<double> spread_of(std::size_t metric, std::vector<Row> rows,
                                                const MetricTimes& times) const;

  MetricPlan plan_;
  std::set<std::size_t> repeated_;  ///< The events of the plan that are counted again in braces
};

}  // namespace pmucat::stat_tool
