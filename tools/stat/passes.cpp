#include "tools/stat/passes.hpp"

#include <fmt/format.h>
#include <pmucat/group.hpp>
#include <pmucat/plan.hpp>

#include <algorithm>

namespace pmucat::stat_tool {
namespace {

void take_runs(Plan& plan, Passes& passes) {
  passes.runs.clear();
  for (PlannedRun& run : plan.runs) passes.runs.push_back(std::move(run.encodings));
}

std::size_t unplanned_count(const Plan& plan) {
  std::size_t count = 0;
  for (const Unplanned& part : plan.unplanned) count += part.events.size();
  return count;
}

/// Plans again with `event` in every run. It fails if that takes more runs, or the event does not count here.
bool try_drift_check(Events events, const Sets& sets, const std::string& event, double share, double amount,
                     Passes& passes) {
  const auto added = events.machine()->encode_all(event);
  if (!added || !Group::open(*added) || !events.append(*added)) return false;
  const std::size_t index = events.list().back().index;
  auto planned = plan(events, {.repeat = {index}, .sets = sets});
  // Beside a repeated event, one that fitted before may not.
  if (!planned || planned->runs.size() > passes.runs.size() || unplanned_count(*planned) != passes.unplanned.size()) {
    return false;
  }
  take_runs(*planned, passes);
  passes.drift_check.emplace(event, index, share, amount);
  return true;
}

Result<void> spread_over_runs(const Events& events, const Sets& sets, bool skip_unsupported, Passes& passes) {
  auto planned = plan(events, {.sets = sets});
  if (!planned) return std::move(planned).error();
  for (const Unplanned& part : planned->unplanned) {
    for (const std::size_t index : part.events) {
      const Event& event = *std::ranges::find(events.list(), index, &Event::index);
      if (!skip_unsupported) {
        return Error{Code::too_many_events, "no run can count '" + event.text + "': " + part.reason, event.span};
      }
      passes.unplanned.push_back(
          {{.name = event.name(), .reason = part.reason, .supported = false, .event_index = index}});
    }
  }
  take_runs(*planned, passes);
  if (passes.runs.empty()) {
    passes.runs.push_back(events.select([](const Event& event) { return event.kind != Event::Kind::counter; }));
  }
  // Instructions vary far less than time does, but need a counter to spare.
  if (passes.runs.size() > 1 && !try_drift_check(events, sets, "instructions:u", 0.02, 0, passes)) {
    try_drift_check(events, sets, "task-clock:u", 0.1, 1e6, passes);
  }
  return {};
}

void collect_notes(bool skip_unsupported, Passes& passes) {
  for (const Events& run : passes.runs) {
    for (Note& note : notes(run)) {
      // The failure to open says these better.
      if (note.code == "no_core_pmu" || (skip_unsupported && note.code == "not_in_driver")) continue;
      const std::size_t index = run[note.index].event_index;
      passes.notes.push_back({std::move(note), index});
    }
  }
}

}  // namespace

void DriftCheck::take_from(std::vector<Row>& rows) {
  std::optional<double> sum = 0;
  for (const Row& row : rows) {
    if (row.event_index == index_) sum = sum && row.value ? std::optional(*sum + *row.value) : std::nullopt;
  }
  if (std::erase_if(rows, [&](const Row& row) { return row.event_index == index_; }) == 0 || !sum) return;
  least_ = std::min(least_, *sum);
  most_ = std::max(most_, *sum);
}

std::optional<Note> DriftCheck::verdict() const {
  if (most_ - least_ <= std::max(least_ * share_, amount_)) return std::nullopt;
  return Note{"runs_differ", fmt::format("the runs differed, so do not trust ratios of counts from different passes: "
                                         "{} went from {} to {}",
                                         event_, fmt::group_digits(static_cast<std::uint64_t>(least_)),
                                         fmt::group_digits(static_cast<std::uint64_t>(most_)))};
}

Result<Passes> plan_passes(const Events& events, const Sets& sets, const Options& options) {
  const bool skip_unsupported = options.counters.skip_unsupported;
  Passes passes{{events}};
  if (options.passes && !events.empty()) {
    if (auto spread = spread_over_runs(events, sets, skip_unsupported, passes); !spread)
      return std::move(spread).error();
  }
  collect_notes(skip_unsupported, passes);
  return passes;
}

}  // namespace pmucat::stat_tool
