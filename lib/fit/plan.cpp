#include <pmucat/plan.hpp>

#include <algorithm>

#include "lib/encode/events.hpp"
#include "lib/fit/conditions.hpp"
#include "lib/fit/leaders.hpp"
#include "lib/fit/perf_string.hpp"
#include "lib/fit/schedule.hpp"
#include "lib/os/files.hpp"

namespace pmucat {
namespace fitting {
namespace {

using Written = std::span<const WrittenEvent>;

/// From the caller's indices to positions in `events`, each once.
Result<Members> positions_of(Written events, const std::vector<std::size_t>& indices) {
  Members positions;
  for (const std::size_t index : indices) {
    const auto found = std::ranges::find(events, index, &WrittenEvent::index);
    if (found == events.end())
      return Error{Code::invalid_argument, "no event to plan has the index " + std::to_string(index)};
    positions.push_back(static_cast<std::size_t>(found - events.begin()));
  }
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

Result<ScheduleOptions> schedule_options_of(Written events, const PlanOptions& options) {
  if (options.sets.size() > max_plan_events)
    return Error{Code::too_many_events, "at most " + std::to_string(max_plan_events) + " sets can be planned"};
  auto repeat = positions_of(events, options.repeat);
  if (!repeat) return std::move(repeat).error();
  ScheduleOptions asked{.repeat = std::move(*repeat)};
  for (const std::vector<std::size_t>& indices : options.sets) {
    auto set = positions_of(events, indices);
    if (!set) return std::move(set).error();
    asked.sets.push_back(std::move(*set));
  }
  return asked;
}

/// Appends the part of a group that counts on `pmu`. Software events count in every part.
void add_part(Written events, const Members& group, const machine::Pmu* pmu, std::vector<Encoding>& out) {
  const std::size_t leader = out.size();
  for (const std::size_t member : group) {
    for (const Encoding* encoding : events[member].encodings) {
      if (!events[member].joins_any_group() && encoding->source.pmu != pmu) continue;
      Encoding& copy = out.emplace_back(*encoding);
      copy.leader_index = leader;
      // The group may have a new leader, and only a leader can have these.
      copy.pinned = copy.exclusive = false;
      out[leader].pinned |= encoding->pinned;
      out[leader].exclusive |= encoding->exclusive;
    }
  }
}

void add_encodings(Written events, const Members& group, std::vector<Encoding>& out) {
  if (group.size() == 1) {
    for (const Encoding* encoding : events[group.front()].encodings) {
      out.push_back(*encoding);
      out.back().leader_index = out.size() - 1;
    }
    return;
  }
  std::vector<const machine::Pmu*> pmus;
  for (const std::size_t member : group) {
    if (events[member].joins_any_group()) continue;
    for (const Encoding* encoding : events[member].encodings) {
      if (std::ranges::count(pmus, encoding->source.pmu) == 0) pmus.push_back(encoding->source.pmu);
    }
  }
  if (pmus.empty()) pmus.push_back(nullptr);
  for (const machine::Pmu* pmu : pmus) add_part(events, group, pmu, out);
}

/// `encodings` ends with those of the event's group, which start at `first`.
Event planned_event(const WrittenEvent& written, std::size_t group, std::span<const Encoding> encodings,
                    std::size_t first) {
  Event event{.index = written.index,
              .group = group,
              .text = std::string(written.text),
              .label = std::string(written.label),
              .group_modifiers = std::string(written.group_modifiers),
              .span = written.encodings.front()->span};
  for (std::size_t i = first; i < encodings.size(); ++i) {
    if (encodings[i].event_index == written.index) event.encodings.push_back(i);
  }
  return event;
}

PlannedRun run_of(const Events& planned, Written events, const std::vector<Members>& groups) {
  PlannedRun run;
  std::vector<Encoding> encodings;
  std::vector<Event> list;
  for (const Members& group : groups) {
    const std::size_t start = encodings.size();
    add_encodings(events, group, encodings);
    for (const std::size_t member : group)
      list.push_back(planned_event(events[member], run.groups.size(), encodings, start));
    const std::string written = perf_string(events, group, std::span(encodings).subspan(start));
    run.events.append(run.groups.empty() ? "" : ",").append(written);
    run.groups.push_back(indices_of(events, group));
  }
  for (const Event& event : planned.list()) {
    if (event.kind == Event::Kind::counter) continue;
    list.emplace_back(event).group = run.groups.size();
    run.groups.push_back({event.index});
    if (event.kind != Event::Kind::absent) run.events.append(",").append(event.text);
  }
  run.encodings = encode::make_events(planned.machine(), planned.text(), encodings, std::move(list));
  run.as_written = encode::rewritten(run.encodings).text();
  return run;
}

std::vector<std::optional<std::size_t>> runs_of_sets(const Schedule& made, const std::vector<Members>& sets) {
  std::vector<std::optional<std::size_t>> found(sets.size());
  for (std::size_t run = 0; run < made.runs.size(); ++run) {
    Members counted;
    for (const Members& group : made.runs[run]) counted.insert(counted.end(), group.begin(), group.end());
    std::ranges::sort(counted);
    for (std::size_t set = 0; set < sets.size(); ++set) {
      if (!found[set] && std::ranges::includes(counted, sets[set])) found[set] = run;
    }
  }
  return found;
}

Plan plan_of(const Events& planned, Written events, const ScheduleOptions& asked, Settled settled) {
  const Schedule made = schedule(GroupJudge(events, settled.conditions), asked);
  Plan result{.fits = made.doubt.empty() ? Fits::yes : Fits::unknown,
              .reason = made.doubt,
              .run_of_set = runs_of_sets(made, asked.sets),
              .smt = settled.conditions.smt,
              .watchdog = settled.conditions.watchdog,
              .notes = std::move(settled.notes)};
  for (const std::vector<Members>& groups : made.runs) result.runs.push_back(run_of(planned, events, groups));
  for (const Schedule::LeftOut& left : made.left_out)
    result.unplanned.push_back({indices_of(events, left.events), left.reason});
  if (!result.unplanned.empty()) {
    result.fits = Fits::no;
    result.reason = result.unplanned.front().reason;
  }
  return result;
}

}  // namespace
}  // namespace fitting

Result<Plan> plan(const Events& events, const PlanOptions& options) {
  return os::catch_read_failure([&]() -> Result<Plan> {
    auto written = fitting::written_events(events, max_plan_events);
    if (!written) return std::move(written).error();
    auto settled = fitting::settle_conditions(*events.machine(), options.fit, true);
    if (!settled) return std::move(settled).error();
    const auto asked = fitting::schedule_options_of(*written, options);
    if (!asked) return asked.error();
    fitting::AddedLeaders leaders;
    leaders.add_to(*written);
    return fitting::plan_of(events, *written, *asked, std::move(*settled));
  });
}

Result<Plan> plan(const Machine& machine, std::string_view events, const PlanOptions& options) {
  const auto parsed = Events::parse(machine, events);
  if (!parsed) return parsed.error();
  return plan(*parsed, options);
}

}  // namespace pmucat
