#include "lib/metric/count_rows.hpp"

#include <algorithm>
#include <tuple>

namespace pmucat::metric {
namespace {

/// Two lengths of interval that differ by more than this factor are not those of one `-I`.
constexpr double most_jitter = 1.5;

/// The measurement that each run belongs to. A run begins the next if a run of the last one has all of its events, or
/// if both it and the last one have all the events that are needed.
std::vector<unsigned> measurements_of(std::span<const std::set<EventId>> runs, const std::set<EventId>& needed) {
  std::vector<unsigned> measurements;
  unsigned measurement = 0;
  std::set<std::set<EventId>> earlier;
  std::set<EventId> lacking = needed;
  for (const std::set<EventId>& run : runs) {
    const auto has_it = [&](const std::set<EventId>& other) { return std::ranges::includes(other, run); };
    if (std::ranges::any_of(earlier, has_it) ||
        (!earlier.empty() && lacking.empty() && std::ranges::includes(run, needed))) {
      ++measurement;
      earlier.clear();
      lacking = needed;
    }
    earlier.insert(run);
    for (const EventId event : run) lacking.erase(event);
    measurements.push_back(measurement);
  }
  return measurements;
}

/// An interval is as long as the time since the one before, unless that is so long that lines must be missing.
void add_intervals(std::span<const CountLine> run, CountRows& rows) {
  std::vector<double> ends;
  std::vector<double> lengths;
  for (const CountLine& line : run) {
    const double previous = ends.empty() ? 0 : ends.back();
    if (!line.of_interval || *line.time <= previous) continue;
    ends.push_back(*line.time);
    lengths.push_back(*line.time - previous);
  }
  if (ends.empty()) return;
  rows.seconds[{run.front().run, std::nullopt}] = ends.back();  // For the lines of --summary
  // The last interval is cut short by the end of the run. It is a measure only if there is nothing better.
  std::vector<double> sorted = lengths;
  if (sorted.size() > 2 || (sorted.size() == 2 && run.front().headed)) sorted.pop_back();
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (lengths[i] <= usual * most_jitter) rows.seconds[{run.front().run, ends[i]}] = lengths[i];
  }
}

}  // namespace

CountRows rows_of(std::span<const CountLine> lines, std::span<const EventId> events, const std::set<EventId>& needed) {
  CountRows result;
  std::vector<std::set<EventId>> events_of_run;
  for (std::size_t start = 0, end = 0; start < lines.size(); start = end) {
    std::set<EventId>& own = events_of_run.emplace_back();
    for (; end < lines.size() && lines[end].run == lines[start].run; ++end) own.insert(events[end]);
    add_intervals(lines.subspan(start, end - start), result);
  }
  const std::vector<unsigned> measurements = measurements_of(events_of_run, needed);

  std::map<std::tuple<unsigned, std::optional<double>, std::string_view>, std::pair<std::size_t, std::size_t>> index;
  std::map<RunAndTime, std::vector<double>> durations;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const CountLine& line = lines[i];
    const auto time = line.of_interval ? line.time : std::nullopt;
    // With counts for each CPU, only the first has the duration, or it stands apart at the end.
    const bool is_duration = line.event == "duration_time" || line.event == "duration_time:u";
    if (is_duration && line.count) durations[{line.run, time}].push_back(*line.count / 1e9);
    if (line.time && !line.of_interval) result.seconds.try_emplace({line.run, time}, *line.time);
    const bool is_time = is_duration || line.event == "user_time" || line.event == "system_time";
    const std::tuple<unsigned, std::optional<double>, std::string_view> key{measurements[line.run], time, line.place};
    if (is_time && !index.contains(key) && i > 0 && lines[i - 1].run == line.run && line.place.empty() && !time)
      continue;

    const auto [at, is_new] = index.try_emplace(key, result.rows.size(), line.run);
    const auto [row, first_run] = at->second;
    if (is_new) result.rows.push_back({measurements[line.run], time, line.place});
    if (line.count) result.rows[row].lines[events[i]].push_back(&line);
    if (line.run != first_run) result.rows[row].joins_runs = true;
  }
  for (const auto& [when, seconds] : durations) {
    // Where each place has a duration of its own, none stands for a place that lacks one.
    const auto [least, most] = std::ranges::minmax(seconds);
    if (most <= least * same_duration) result.seconds[when] = seconds.front();
  }
  return result;
}

}  // namespace pmucat::metric
