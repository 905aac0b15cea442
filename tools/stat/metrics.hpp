// The metrics of -M: their events before the runs, and their values after each report.
#pragma once

#include <pmucat/metrics.hpp>

#include "tools/stat/options.hpp"
#include "tools/stat/passes.hpp"
#include "tools/stat/report.hpp"

namespace pmucat::stat_tool {

class Metrics {
 public:
  /// Prints the metrics' notes, unless the report is for programs and goes to standard error.
  static Result<Metrics> plan(const Machine& machine, const Options& options);

  /// The metrics' events, then those of `more` that are not among them.
  [[nodiscard]] Events events_with(const Events& more) const;

  /// The events of each run of the plan.
  [[nodiscard]] Sets sets() const;

  [[nodiscard]] bool has_events() const { return plan_.event_count() != 0; }

  void print(const Results& results, Output& output) const;

 private:
  Metrics(MetricPlan plan, const Options& options) : plan_(std::move(plan)), options_(options) {}

  void print_place(const Results& results, const Row& place, std::span<const Reading> readings, std::FILE* file) const;

  MetricPlan plan_;
  const Options& options_;
};

}  // namespace pmucat::stat_tool
