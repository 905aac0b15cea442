#include "tools/stat/metrics.hpp"

#include <fmt/format.h>
#include <pmucat/group.hpp>

#include <map>

#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"

namespace pmucat::stat_tool {
namespace {

std::string place_name(const Row& row) {
  return row.cpu >= 0 ? fmt::format("CPU{}", row.cpu) : row.socket >= 0 ? fmt::format("S{}", row.socket) : "";
}

/// As perf writes a metric that stands beside no count: the count's columns are empty.
std::string metric_csv(const Metric& metric, const MetricValue& value, const Results& results, const Row& place,
                       const Options& options) {
  std::vector<std::string> columns;
  if (options.interval) columns.push_back(fmt::format("{:16.9f}", results.time));
  if (options.per != Per::event) columns.push_back(place_name(place));
  if (options.per == Per::socket) columns.push_back(fmt::to_string(place.cpus));
  columns.resize(columns.size() + (options.repeat > 1 ? 6 : 5));
  columns.push_back(value.value ? fmt::format("{:.6g}", *value.value) : "");
  columns.push_back(
      cli::printable(fmt::format("{}{}{}{}", metric.unit, metric.unit.empty() ? "" : "  ",
                                 metric_tool::label_of(metric), value.multiplexed ? " (multiplexed)" : "")));
  return fmt::format("{}\n", fmt::join(columns, options.separator));
}

}  // namespace

Result<Metrics> Metrics::plan(const Machine& machine, const Options& options) {
  const bool counts_cpus = !options.counters.cpus.empty();
  const bool core_wide = options.counters.cpus == "all" && options.per != Per::cpu;
  const bool user_only = !counts_cpus && !Group::open(machine, "dummy");
  auto planned = MetricPlan::make(machine, options.metrics,
                                  {.set = fmt::format("target_cpu={:d},core_wide={:d}", counts_cpus, core_wide),
                                   .with_parents = options.format == Format::text,
                                   .user_only = user_only});
  if (!planned) return std::move(planned).error();
  if (options.format == Format::text || !options.output.empty()) {
    metric_tool::print_metric_notes(tool, planned->metrics());
  }
  return Metrics(*std::move(planned), options);
}

Events Metrics::events_with(const Events& more) const {
  std::map<std::size_t, std::size_t> group_sizes;
  for (const Event& event : more.list()) ++group_sizes[event.group];
  Events all = plan_.encodings();
  const Events rest = more.select([&](const Event& event) {
    const bool is_alone = group_sizes[event.group] == 1 && event.group_modifiers.empty();
    return !is_alone || std::ranges::count(all.list(), event.text, &Event::text) == 0;
  });
  all.append(rest).value();
  return all;
}

Sets Metrics::sets() const {
  Sets sets(plan_.runs().size());
  for (std::size_t run = 0; run < sets.size(); ++run) {
    const Events events = plan_.encodings(run);
    for (const Event& event : events.list()) sets[run].push_back(event.index);
  }
  return sets;
}

void Metrics::print(const Results& results, Output& output) const {
  std::map<std::pair<int, int>, std::pair<Row, std::vector<Reading>>> places;
  for (const Row& row : results.rows) {
    if (row.event_index >= plan_.event_count()) continue;
    places.try_emplace({row.socket, row.cpu}, row, std::vector<Reading>()).first->second.second.push_back(row);
  }
  if (places.empty()) places[{-1, -1}];
  for (const auto& [key, place] : places) print_place(results, place.first, place.second, output.file());
  output.flush();
}

void Metrics::print_place(const Results& results, const Row& place, std::span<const Reading> readings,
                          std::FILE* file) const {
  MetricTimes times{results.elapsed};
  if (const auto& used = results.cpu_times) times = {results.elapsed, used->user / 1e9, used->system / 1e9};
  const std::span<const Metric> metrics = plan_.metrics();
  std::vector<MetricValue> values;
  values.reserve(metrics.size());
  for (std::size_t i = 0; i < metrics.size(); ++i) values.push_back(plan_.evaluate(i, readings, times));

  if (options_.format == Format::text) {
    std::string prefix = options_.interval ? fmt::format("{:10.3f} ", results.time) : "";
    if (options_.per != Per::event) prefix += place_name(place) + "  ";
    fmt::print(file, "{}{}", options_.interval ? "" : "\n", metric_tool::values_text(metrics, values, prefix));
    return;
  }
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (options_.format == Format::csv) {
      fmt::print(file, "{}", metric_csv(metrics[i], values[i], results, place, options_));
      continue;
    }
    cli::JsonLine line;
    metric_tool::add_metric(line, metrics[i]);
    if (!metrics[i].error) metric_tool::add_value(line, values[i]);
    if (options_.per != Per::event) line.text("place", place_name(place));
    line.number("time", results.time).print(file);
  }
}

}  // namespace pmucat::stat_tool
