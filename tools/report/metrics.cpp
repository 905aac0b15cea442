#include "tools/report/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lib/metric/counts.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"
#include "tools/report/failure.hpp"

namespace pmucat::report_tool {
namespace {

/// Adds a stage's counts, with its number as their place. A formula's events are found there under any of their names.
void add_counts(const Names& names, std::size_t setup, const Sums& sums, std::size_t stage,
                metric::CountLines& counts) {
  const std::string place = std::to_string(stage);
  counts.lines.push_back(
      {.event = "duration_time", .count = static_cast<double>(sums.elapsed), .unit = "ns", .place = place});
  for (std::size_t i = 0; i < sums.counts.size(); ++i) {
    const Counter& counter = names.counters[names.setups[setup].counters[i]];
    const double count = static_cast<double>(sums.counts[i]) * counter.scale;
    counts.lines.push_back({.event = counter.event, .count = count, .unit = counter.unit, .place = place});
  }
}

void refuse_unknown(const Metric& metric, const Machine& machine) {
  if (!metric.error || metric.error->code != Code::unknown_metric) return;
  Error error = *metric.error;
  error.message += fmt::format(" (for the traced CPU, {})", machine.cpu());
  throw Failure(std::move(error));
}

}  // namespace

std::vector<std::vector<StageMetric>> Metrics::evaluate(std::span<const Interval> intervals) {
  std::vector<const Stage*> stages;
  for (const Interval& interval : intervals) {
    for (const Stage& stage : interval.stages) stages.push_back(&stage);
  }
  std::vector<std::vector<StageMetric>> values(stages.size());
  if (wanted_.empty()) return values;
  for (std::size_t setup = 0; setup < names_.setups.size(); ++setup) {
    std::vector<std::size_t> places;
    metric::CountLines counts;
    for (std::size_t place = 0; place < stages.size(); ++place) {
      const std::vector<Sums>& sums = stages[place]->sums;
      if (setup >= sums.size() || sums[setup].counts.empty()) continue;
      places.push_back(place);
      add_counts(names_, setup, sums[setup], place, counts);
    }
    if (places.empty()) continue;
    const Machine& machine = machine_for(names_.setups[setup]);
    const MetricReport& report = reports_[setup] =
        value_or_fail(metric::evaluate_counts(machine, wanted_, std::move(counts), options_));
    for (const Metric& metric : report.metrics) refuse_unknown(metric, machine);
    metric_tool::print_metric_notes(tool, report.metrics);
    for (std::size_t row = 0; row < places.size(); ++row) {
      for (std::size_t i = 0; i < report.metrics.size(); ++i) {
        values[places[row]].push_back({setup, machine.cpu(), &report.metrics[i], report.rows.at(row).values[i]});
      }
    }
  }
  return values;
}

const Machine& Metrics::machine_for(const Setup& setup) {
  MachineOptions options = machine_;
  if (options.cpu.empty()) options.cpu = setup.cpu;
  if (options.cpu.empty()) {
    throw Failure(
        "the trace does not say which CPU it is from, and metrics depend on that; give it, as in --cpu skylakex");
  }
  if (const auto known = machines_.find(options.cpu); known != machines_.end()) return known->second;
  const Machine& machine = machines_.emplace(options.cpu, value_or_fail(Machine::open(options))).first->second;
  cli::print_notes(tool, notes(machine));
  return machine;
}

}  // namespace pmucat::report_tool
