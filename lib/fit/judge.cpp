#include "lib/fit/judge.hpp"

#include <algorithm>
#include <bit>

namespace pmucat::fitting {
namespace {

using catalog::Case;
using machine::counters_text;

std::string two_pmus(const WrittenEvent& event, std::string_view own, std::string_view earlier) {
  return "a group counts on one PMU, and " + std::string(event.text) + " is on " + std::string(own) +
         " while the events before it are on " + std::string(earlier);
}

/// Why the event may not count though it has a counter; empty if nothing is known against it.
std::string doubt_about(const Demand& demand) {
  if (demand.doubt != nullptr) return std::string(demand.event) + ' ' + std::string(machine::text_of(*demand.doubt));
  if (demand.reload == nullptr) return {};
  return std::string(demand.event) + " has " + std::string(machine::text_of(*demand.reload)) +
         ", so the group can use only those counters that the CPU itself names for that";
}

/// Why events that fit in the best case may not; empty if they fit in the worst too.
std::string doubt_on(const GroupJudge::OnPmu& on, const Placing& worst) {
  if (worst.obstacle.empty()) return {};
  if (on.best.general == on.worst.general) return "the tables do not rule out that " + worst.obstacle;
  return "the number of general counters of " + std::string(kind_of(*on.pmu)) + " is not known";
}

std::vector<const machine::Pmu*> named_instances(std::span<const WrittenEvent> events, const machine::Pmu& kind) {
  std::vector<const machine::Pmu*> instances;
  for (const WrittenEvent& event : events) {
    const bool of_kind = event.instance != nullptr && kind_of(*event.instance) == kind_of(kind);
    if (of_kind && std::ranges::count(instances, event.instance) == 0) instances.push_back(event.instance);
  }
  if (instances.empty()) instances.push_back(nullptr);
  return instances;
}

bool needs_leader(const Demand& demand) {
  return demand.metric != nullptr || (demand.partner != nullptr && demand.counters != demand.partner->counters);
}

/// Whether `follower` can be in a group only after an event such as `event`.
bool must_follow(const Demand& follower, const Demand& event) {
  if (follower.metric != nullptr) return follower.metric->value == event.code;
  return needs_leader(follower) && event.partner != nullptr && event.counters == event.partner->counters;
}

}  // namespace

GroupJudge::GroupJudge(std::span<const WrittenEvent> events, const Conditions& conditions) : events_(events) {
  const bool all_join = std::ranges::all_of(events, &WrittenEvent::joins_any_group);
  for (const WrittenEvent& event : events) {
    for (const Encoding* encoding : event.encodings) {
      const machine::Pmu& pmu = *encoding->source.pmu;
      if (std::ranges::any_of(pmus_, [&](const OnPmu& on) { return kind_of(*on.pmu) == kind_of(pmu); })) continue;
      // A PMU whose events take no counter has nothing to say, unless it refuses one or there is no other PMU.
      if (!all_join && event.joins_any_group()) {
        const Demand demand = PmuCounters(pmu, conditions, Case::best).demand_of(*encoding, "");
        if (demand.needs_no_counter && demand.refusal.empty()) continue;
      }
      pmus_.push_back({&pmu, demands_on(pmu, conditions, Case::best), demands_on(pmu, conditions, Case::worst),
                       named_instances(events, pmu)});
    }
  }
}

GroupJudge::PmuDemands GroupJudge::demands_on(const machine::Pmu& pmu, const Conditions& conditions,
                                              Case in_case) const {
  const PmuCounters counters(pmu, conditions, in_case);
  PmuDemands demands{.watchdog = counters.watchdog(), .general = counters.general()};
  for (const WrittenEvent& event : events_) {
    std::optional<Demand>& demand = demands.of_event.emplace_back();
    std::vector<Demand>& more = demands.more_of_event.emplace_back();
    if (const auto encodings = event.encodings_on(pmu); !encodings.empty()) {
      demand = counters.demand_of(*encodings[0], event.text);
      for (const Encoding* other : std::span(encodings).subspan(1))
        more.push_back(counters.demand_of(*other, event.text));
    } else if (event.joins_any_group() && (pmu.core || pmu.layout().cpu_wide)) {
      demand = Demand{.event = event.text, .needs_no_counter = true, .software = true};
    }
  }
  return demands;
}

Placing GroupJudge::PmuDemands::place(std::span<const Members> groups) const {
  Lineup lineup;
  for (const Members& members : groups) {
    const std::size_t leader = lineup.demands.size();
    for (const std::size_t member : members) {
      if (of_event[member]) lineup.demands.push_back(&*of_event[member]);
      for (const Demand& demand : more_of_event[member]) lineup.demands.push_back(&demand);
    }
    lineup.leaders.resize(lineup.demands.size(), leader);
  }
  return fitting::place(lineup, watchdog);
}

/// Some PMU must have every event. Another core type then counts those of them that it has.
std::string GroupJudge::spanning_obstacle(const Members& members) const {
  std::vector<const OnPmu*> shared;
  shared.reserve(pmus_.size());
  for (const OnPmu& on : pmus_) shared.push_back(&on);
  const machine::Pmu* instance = nullptr;
  for (const std::size_t member : members) {
    const WrittenEvent& event = events_[member];
    if (event.joins_any_group()) continue;
    const OnPmu* before = *std::ranges::max_element(shared, {}, [](const OnPmu* on) { return on->pmu->core; });
    std::erase_if(shared, [&](const OnPmu* on) { return !on->best.of_event[member]; });
    if (shared.empty()) return two_pmus(event, kind_of(*event.encodings[0]->source.pmu), kind_of(*before->pmu));
    if (instance == nullptr) instance = event.instance;
    if (event.instance != nullptr && event.instance != instance)
      return two_pmus(event, event.instance->name, instance->name);
  }
  return {};
}

PmuFit GroupJudge::verdict_on(const OnPmu& on, const Members& members, std::vector<Note>& notes) const {
  const Placing best = on.best.place({&members, 1});
  PmuFit result{std::string(kind_of(*on.pmu)), Fits::no, best.obstacle};
  if (!best.obstacle.empty()) return result;

  const Placing worst = on.worst.place({&members, 1});
  result.reason = doubt_on(on, worst);
  std::size_t placed = 0;
  for (const std::size_t member : members) {
    const std::string name(events_[member].text);
    const std::optional<Demand>& demand = on.best.of_event[member];
    if (!demand) {
      if (on.pmu->hybrid) notes.push_back({"not_on_core_type", result.pmu + " does not count " + name});
      continue;
    }
    std::uint64_t taken = 0;
    for (std::size_t alias = 0; alias <= on.best.more_of_event[member].size(); ++alias)
      taken |= (worst.obstacle.empty() ? worst : best).counters[placed++];
    result.placements.push_back({.event = name,
                                 .counter = taken != 0 ? counters_text(taken) : "none",
                                 .event_index = events_[member].index,
                                 .general = static_cast<std::uint32_t>(taken),
                                 .fixed = static_cast<std::uint32_t>(taken >> machine::first_fixed_counter),
                                 .pmu = result.pmu});
    if (result.reason.empty()) result.reason = doubt_about(*demand);
    if (demand->vendor_counters != 0 && (taken & all_general & ~demand->vendor_counters) != 0) {
      notes.push_back({"vendor_counters", "the vendor allows " + name + " only on " +
                                              counters_text(demand->vendor_counters) +
                                              ", and the kernel does not hold it to that"});
    }
  }
  result.fits = result.reason.empty() ? Fits::yes : Fits::unknown;
  return result;
}

Fit GroupJudge::verdict(const Members& members) const {
  Fit result{.fits = Fits::no, .reason = spanning_obstacle(members)};
  if (!result.reason.empty()) return result;
  result.fits = Fits::yes;
  for (const OnPmu& on : pmus_) {
    const PmuFit& on_pmu = result.pmus.emplace_back(verdict_on(on, members, result.notes));
    if (on_pmu.fits == Fits::yes || on_pmu.fits == result.fits || result.fits == Fits::no) continue;
    result.fits = on_pmu.fits;
    result.reason = on_pmu.reason;
  }
  return result;
}

std::vector<Members> GroupJudge::parts_on(const OnPmu& on, const machine::Pmu* instance,
                                          std::span<const Members> groups) const {
  const auto is_there = [&](std::size_t member) {
    return on.best.of_event[member] && events_[member].reaches(instance);
  };
  const auto counts_there = [&](std::size_t member) { return is_there(member) && !on.best.of_event[member]->software; };
  std::vector<Members> parts;
  for (const Members& group : groups) {
    if (std::ranges::any_of(group, counts_there))
      std::ranges::copy_if(group, std::back_inserter(parts.emplace_back()), is_there);
  }
  return parts;
}

void GroupJudge::judge_parts(const OnPmu& on, std::span<const Members> parts, RunVerdict& result) const {
  if (parts.empty() || result.fits == Fits::no) return;
  std::string obstacle = on.best.place(parts).obstacle;
  Members all;
  for (const Members& part : parts) all.insert(all.end(), part.begin(), part.end());
  for (const std::size_t member : all) {
    if (parts.size() > 1 && events_[member].encodings.front()->exclusive)
      obstacle = std::string(events_[member].text) + " is exclusive, so no other group can count beside its own";
  }
  if (!obstacle.empty()) {
    result = {Fits::no, on.pmu->hybrid ? "on " + on.pmu->name + ", " + obstacle : obstacle};
    return;
  }
  std::string doubt = doubt_on(on, on.worst.place(parts));
  for (const std::size_t member : all) {
    if (doubt.empty()) doubt = doubt_about(*on.best.of_event[member]);
  }
  if (doubt.empty()) return;
  result.fits = Fits::unknown;
  result.reason = std::move(doubt);
  result.in_doubt.push_back(std::move(all));
}

RunVerdict GroupJudge::run_verdict(std::span<const Members> groups) const {
  RunVerdict result;
  for (const OnPmu& on : pmus_) {
    for (const machine::Pmu* instance : on.instances) judge_parts(on, parts_on(on, instance, groups), result);
  }
  return result;
}

bool GroupJudge::follows(std::size_t event) const {
  return std::ranges::any_of(pmus_, [&](const OnPmu& on) {
    const std::optional<Demand>& demand = on.best.of_event[event];
    return demand && needs_leader(*demand);
  });
}

bool GroupJudge::is_followed(std::size_t event) const {
  return std::ranges::any_of(pmus_, [&](const OnPmu& on) {
    const std::optional<Demand>& demand = on.best.of_event[event];
    const auto follows_it = [&](const std::optional<Demand>& other) { return other && must_follow(*other, *demand); };
    return demand && std::ranges::any_of(on.best.of_event, follows_it);
  });
}

bool GroupJudge::reloads(std::size_t event) const {
  return std::ranges::any_of(pmus_, [&](const OnPmu& on) {
    const std::optional<Demand>& demand = on.best.of_event[event];
    return demand && demand->reload != nullptr;
  });
}

}  // namespace pmucat::fitting
