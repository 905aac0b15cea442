// Sorts the lines of a file of counts into the rows of a report.
#pragma once

#include <set>

#include "lib/metric/file_events.hpp"

namespace pmucat::metric {

/// The counts of one measurement, for one interval and place. A measurement is one run of a program, or several runs
/// that each count some of the events.
struct CountRow {
  unsigned measurement = 0;  ///< From 0
  std::optional<double> time;
  std::string place;
  std::unordered_map<EventId, std::vector<const CountLine*>> lines;  ///< Those that have a count, in the file's order
  bool joins_runs = false;
};

/// Durations within this factor of each other are those of one run.
inline constexpr double same_duration = 1.05;

using RunAndTime = std::pair<std::size_t, std::optional<double>>;

struct CountRows {
  std::vector<CountRow> rows;
  /// The seconds that a run took, or its interval that ended at a time, where the file shows that.
  std::map<RunAndTime, double> seconds;
};

/// `events` has the event of each line. `needed` has those that the metrics use.
[[nodiscard]] CountRows rows_of(std::span<const CountLine> lines, std::span<const EventId> events,
                                const std::set<EventId>& needed);

}  // namespace pmucat::metric
