// Spreads events over the fewest runs of a program that can be found, with nothing multiplexed.
#pragma once

#include <pmucat/fit.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

/// More events, or more sets, are refused with `Code::too_many_events`.
inline constexpr std::size_t max_plan_events = 1024;

/// Events are given by their `Encoding::event_index`. One in braces brings the rest of its braces along.
struct PlanOptions {
  FitOptions fit;
  /// Events to count in every run. Where braces bring their own `slots`, that stands in for a repeated one.
  std::vector<std::size_t> repeat;
  /// Sets of events, such as those of one metric. A set that fits is counted in one run, with a group for each PMU;
  /// any other is split. An event of several sets is counted once in each run that has one of them.
  std::vector<std::vector<std::size_t>> sets;
};

/// Groups that all count at once.
struct PlannedRun {
  /// What to open. Its text and indices are those of the planned events, and an added leader has `added_event`.
  /// Every run has the planned events that take no counter, such as `duration_time`.
  Events encodings;
  std::vector<std::vector<std::size_t>> groups;  ///< Each as the indices of its events, with the leader first
  /// The run's events for `perf stat -e`. An event that is not written in perf's own spelling is a canonical string
  /// here, or several: one for each core type, or for each alias of a wildcard.
  std::string events;
  std::string as_written;  ///< The same for the machine that planned it, with one event for each index in `groups`
};

/// An event, or the events in a pair of braces, that no run can count.
struct Unplanned {
  std::vector<std::size_t> events;
  std::string reason;
};

struct Plan {
  /// `no` if any event is `unplanned`; the runs then have the rest. `unknown` if it cannot be told whether some event
  /// or braces count even alone: they then share their PMU with repeated events only.
  Fits fits = Fits::yes;
  std::string reason;  ///< The first cause of `no`, or else of `unknown`
  std::vector<PlannedRun> runs;
  std::vector<Unplanned> unplanned;
  /// For each of the options' sets, the first run that has all of it; empty if none has.
  std::vector<std::optional<std::size_t>> run_of_set;
  bool smt = true;
  bool watchdog = false;
  std::vector<Note> notes;  ///< What was read or assumed
};

/// Events in braces stay in one group, unless it has `:W` and does not fit. The same input always gives the same plan.
PMUCAT_API Result<Plan> plan(const Events& events, const PlanOptions& options = {});

/// Parses the events first, and fails as `Events::parse` does.
PMUCAT_API Result<Plan> plan(const Machine& machine, std::string_view events, const PlanOptions& options = {});

/// For encodings of `text` that the program has picked or changed itself.
inline Result<Plan> plan(const Machine& machine, std::span<const Encoding> encodings, std::string_view text,
                         const PlanOptions& options = {}) {
  return plan(Events(encodings, text, &machine), options);
}

}  // namespace pmucat
