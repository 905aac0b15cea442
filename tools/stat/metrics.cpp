#include "tools/stat/metrics.hpp"

#include <fmt/format.h>
#include <pmucat/group.hpp>

#include <map>
#include <sstream>

#include "lib/metric/facts.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {
namespace {

bool counts_the_same(const Encoding& one, const Encoding& other) {
  const auto key = [](const Encoding& e) {
    return std::tie(e.pmu, e.type, e.config, e.cpu, e.cpu_list, e.exclude_user, e.exclude_kernel, e.exclude_hv,
                    e.exclude_idle, e.exclude_host, e.exclude_guest);
  };
  return key(one) == key(other);
}

/// A report for programs that goes to standard error must have nothing else in it.
bool may_print_notes(const Options& options) { return options.format == Format::text || !options.output.empty(); }

}  // namespace

MetricOptions metric_options_of(const Options& options) {
  const bool counts_cpus = !options.counters.cpus.empty();
  const bool has_whole_cores =
      options.counters.cpus == "all" && options.counters.cgroup.empty() && options.per != Per::cpu;
  return {.set = fmt::format("target_cpu={:d},core_wide={:d},{}", counts_cpus, has_whole_cores, options.set),
          .with_parents = options.format == Format::text};
}

std::string metrics_to_count(const Machine& machine, const Options& options) {
  if (!options.skip_other_metrics) return options.metrics;
  std::string kept;
  std::vector<Note> notes;
  std::istringstream names(options.metrics);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (name.empty()) continue;
    const auto found = find_metrics(machine, name, metric_options_of(options));
    const auto is_lacking = [](const Metric& one) {
      if (!one.error) return false;
      if (one.error->code == Code::unknown_metric) return metric::may_be_of_another_cpu(one.name);
      return one.error->code == Code::not_on_this_cpu;
    };
    if (found && std::ranges::all_of(*found, is_lacking)) {
      notes.push_back({"skipped_metric", fmt::format("skipping '{}', which this CPU does not have", name)});
    } else {
      kept += name + ",";
    }
  }
  if (kept.empty() && options.events.empty()) return options.metrics;
  if (may_print_notes(options)) cli::print_notes(tool, notes);
  return kept;
}

Result<Metrics> Metrics::plan(const Machine& machine, const Options& options) {
  MetricOptions wanted = metric_options_of(options);
  wanted.user_only = options.counters.cpus.empty() && !Group::open(machine, "dummy");
  auto planned = MetricPlan::make(machine, options.metrics, wanted);
  if (!planned) return std::move(planned).error();
  if (may_print_notes(options)) metric_tool::print_metric_notes(tool, planned->metrics());
  return Metrics(*std::move(planned));
}

Events Metrics::events_with(const Events& more) {
  std::map<std::size_t, std::size_t> group_sizes;
  for (const Event& event : more.list()) ++group_sizes[event.group];
  Events all = plan_.encodings();
  const Events rest = more.select([&](const Event& event) {
    const bool is_alone = group_sizes[event.group] == 1 && event.group_modifiers.empty();
    const auto is_same = [&](const Event& planned) {
      const auto same = [&](auto a, auto b) { return counts_the_same(all[a], more[b]); };
      return std::ranges::equal(planned.encodings, event.encodings, same);
    };
    for (const Event& planned : all.list()) {
      if (!is_same(planned)) continue;
      if (is_alone && planned.name() == event.name()) return false;
      if (!is_alone) repeated_.insert(planned.index);
    }
    return true;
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

Result<void> Metrics::check_any_countable(const std::vector<Row>& rows) const {
  std::string reason;
  for (std::size_t i = 0; i < plan_.metrics().size(); ++i) {
    const Metric& metric = plan_.metrics()[i];
    const auto lacked = std::ranges::find_if(
        rows, [&](const Row& row) { return !row.supported && std::ranges::count(metric.events, row.name) != 0; });
    // One that counts nothing has its value, or lacks it, whatever the command does.
    const MetricValue value = plan_.evaluate(i, std::span<const Reading>(), {1, 0.3, 0.2});
    if (metric.events.empty() ? value.value.has_value() : !metric.error && lacked == rows.end()) return {};
    if (reason.empty())
      reason = metric.name + ": " + (lacked != rows.end() ? lacked->reason : std::string(value.reason));
  }
  return Error{Code::unsupported, "cannot count " + reason};
}

void Metrics::evaluate(Results& results) const {
  std::map<decltype(place_of(Row())), std::vector<Row>> places;
  for (const Row& row : results.rows) {
    if (row.event_index < plan_.event_count()) places[place_of(row)].push_back(row);
  }
  // A skipped event has no place, and is lacking in each.
  if (places.size() > 1)
    std::erase_if(places, [](const auto& place) { return std::ranges::none_of(place.second, &Row::supported); });
  if (places.empty()) places[place_of(Row())];
  MetricTimes times{results.elapsed};
  if (const auto& used = results.cpu_times) times = {results.elapsed, used->user / 1e9, used->system / 1e9};
  for (const auto& [place, rows] : places) {
    const std::vector<Reading> readings(rows.begin(), rows.end());
    for (std::size_t i = 0; i < plan_.metrics().size(); ++i) {
      results.metrics.push_back({&plan_.metrics()[i], plan_.evaluate(i, readings, times),
                                 rows.empty() ? Row() : rows.front(), spread_of(i, rows, times)});
    }
  }
  std::set<std::string> users_events;
  for (const Row& row : results.rows) {
    if (row.event_index >= plan_.event_count()) users_events.insert(row.name);
  }
  std::erase_if(results.rows,
                [&](const Row& row) { return repeated_.contains(row.event_index) && users_events.contains(row.name); });
}

/// From the metric's value in each run. Its times are the same for all.
std::optional<double> Metrics::spread_of(std::size_t metric, std::vector<Row> rows, const MetricTimes& times) const {
  std::erase_if(rows, [](const Row& row) { return row.runs.empty(); });
  if (rows.empty()) return std::nullopt;
  std::vector<Reading> readings(rows.begin(), rows.end());
  Mean mean;
  for (std::size_t run = 0; std::ranges::all_of(rows, [&](const Row& row) { return run < row.runs.size(); }); ++run) {
    for (std::size_t i = 0; i < rows.size(); ++i) readings[i].value = rows[i].runs[run];
    const auto value = plan_.evaluate(metric, readings, times).value;
    if (!value) return std::nullopt;
    mean.add(*value);
  }
  return mean.spread();
}

}  // namespace pmucat::stat_tool
