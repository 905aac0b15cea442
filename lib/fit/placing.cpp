#include "lib/fit/placing.hpp"

#include <algorithm>
#include <bit>

#include "lib/fit/assign.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::fitting {
namespace {

/// The input of `assign`, and the event behind each claim.
struct Claims {
  std::vector<std::uint64_t> places;
  Demands owners;

  void add(const Demand* owner, std::uint64_t wanted) {
    places.push_back(wanted);
    owners.push_back(owner);
  }
};

/// "a, b (a pair) and c".
std::string names_of_rivals(const Claims& claims, const Assignment& assignment) {
  Demands rivals;
  for (const std::size_t claim : assignment.rivals) rivals.push_back(claims.owners[claim]);
  // A pair has two claims in a row.
  rivals.erase(std::unique(rivals.begin(), rivals.end()), rivals.end());

  std::vector<std::string> names;
  for (const Demand* rival : rivals) names.push_back(std::string(rival->event) + (rival->pair ? " (a pair)" : ""));
  return syntax::listed(names, 16);
}

/// Why the driver refuses to add `event` to a group that has the events `before`; empty if it does not.
/// The words follow the event's name.
std::string refusal(const Demand& event, std::span<const Demand* const> before) {
  const auto any_before = [&](auto has) { return std::ranges::any_of(before, has); };
  if (!event.refusal.empty()) return event.refusal;

  for (const Demand* other : before) {
    const catalog::CounterRule* forwarded = event.forwarded != nullptr ? event.forwarded : other->forwarded;
    if (forwarded == nullptr || event.software || other->software) continue;
    return "cannot share a group with " + std::string(other->event) + ", since the kernel hands a precise event to " +
           std::string(machine::text_of(*forwarded));
  }

  if (event.metric != nullptr) {
    const std::string leader(machine::text_of(*event.metric));
    if (!event.plain) return "is a topdown metric, which takes no other term";
    if (before.empty() || before.front()->code != event.metric->value)
      return "is a topdown metric, so " + leader + " must come first and lead its group";
    if (event.sampled || before.front()->sampled)
      return "is a topdown metric, so neither it nor " + leader + " may have a period or be precise";
    if (any_before([&](const Demand* other) { return other->metric == event.metric; }))
      return "is a topdown metric, which a group can have once";
    if (any_before(&Demand::reload)) return "is a topdown metric, which cannot follow an event that others reload";
  }
  if (event.reload != nullptr && any_before(&Demand::software))
    return "has " + std::string(machine::text_of(*event.reload)) + ", so no software event may come before it";
  if (event.has_frequency && !event.software && (event.reload != nullptr || any_before(&Demand::reload)))
    return "is in a group whose events reload each other, so it needs a period and not a frequency";

  if (event.partner != nullptr && event.counters != event.partner->counters && !any_before(&Demand::partner)) {
    return "is " + std::string(machine::text_of(*event.partner)) + ", so it must follow one whose code names " +
           machine::counters_text(event.partner->counters);
  }
  return {};
}

/// Events share a register only if they need the same value in it.
std::string register_obstacle(const Demands& group, std::string_view kind) {
  Claims claims;
  std::vector<std::uint64_t> values;
  for (const Demand* demand : group) {
    const auto need = std::ranges::find(demand->registers, kind, &RegisterNeed::kind);
    if (need == demand->registers.end() || std::ranges::count(values, need->value) != 0) continue;
    values.push_back(need->value);
    claims.add(demand, need->registers);
  }
  const Assignment assignment = assign(claims.places);
  if (assignment.rivals.empty()) return {};
  const std::string names = names_of_rivals(claims, assignment);
  const std::string a_register = std::string(kind) + " register";
  const int count = std::popcount(assignment.contested);
  if (count == 1) return names + " need different values in one " + a_register;
  return names + " need " + std::to_string(count + 1) + " different values in " + std::to_string(count) + ' ' +
         a_register + 's';
}

/// A pair claims an even and an odd counter. No PMU has both pairs and narrow masks, so they come out adjacent.
Claims counter_claims(const Demands& demands) {
  constexpr std::uint64_t even = 0x5555'5555;
  Claims claims;
  std::uint64_t fixed_taken = 0;
  for (const Demand* demand : demands) {
    if (demand->needs_no_counter) continue;
    const std::uint64_t fixed = demand->counters & ~all_general & ~fixed_taken;
    fixed_taken |= fixed;
    if (!demand->pair || fixed != 0) {
      claims.add(demand, demand->pair ? fixed : demand->counters);
      continue;
    }
    claims.add(demand, demand->counters & even);
    claims.add(demand, demand->counters & even << 1);
  }
  return claims;
}

std::string counter_obstacle(const Claims& claims, const Assignment& assignment) {
  const std::string names = names_of_rivals(claims, assignment);
  const int count = std::popcount(assignment.contested);
  if (count == 0) return "no counter can take " + names;
  return names + " compete for " + (count == 1 ? "one counter: " : std::to_string(count) + " counters: ") +
         machine::counters_text(assignment.contested);
}

/// With the codes that the events have.
Placing place_as_coded(const Lineup& lineup, const std::optional<Demand>& watchdog) {
  const Demands& group = lineup.demands;
  for (std::size_t i = 0; i < group.size(); ++i) {
    const std::string words = refusal(*group[i], std::span(group).first(i).subspan(lineup.leaders[i]));
    if (!words.empty()) return {std::string(group[i]->event) + ' ' + words};
  }
  for (const Demand* demand : group) {
    for (const RegisterNeed& need : demand->registers) {
      if (std::string obstacle = register_obstacle(group, need.kind); !obstacle.empty()) return {std::move(obstacle)};
    }
  }

  Demands all = group;
  if (watchdog) all.insert(all.begin(), &*watchdog);
  const Claims claims = counter_claims(all);
  const Assignment assignment = assign(claims.places);
  if (!assignment.rivals.empty()) return {counter_obstacle(claims, assignment)};
  Placing placing;
  for (const Demand* demand : group) {
    std::uint64_t& counters = placing.counters.emplace_back();
    for (std::size_t claim = 0; claim < claims.owners.size(); ++claim) {
      if (claims.owners[claim] == demand) counters |= assignment.places[claim];
    }
  }
  return placing;
}

/// Tries every choice of codes for the events from `first` on. A failure is told in terms of the events' own codes.
Placing place_with_alternatives(const Lineup& lineup, std::size_t first, const std::optional<Demand>& watchdog) {
  Placing as_coded = place_as_coded(lineup, watchdog);
  for (std::size_t i = first; i < lineup.demands.size() && !as_coded.obstacle.empty(); ++i) {
    for (const Demand& alternative : lineup.demands[i]->alternatives) {
      Lineup changed = lineup;
      changed.demands[i] = &alternative;
      Placing placing = place_with_alternatives(changed, i + 1, watchdog);
      if (placing.obstacle.empty()) return placing;
    }
  }
  return as_coded;
}

}  // namespace

Placing place(const Lineup& lineup, const std::optional<Demand>& watchdog) {
  // Only POWER has alternatives, and it has six counters: with more events the search would be long and in vain.
  constexpr std::ptrdiff_t most_to_search = 6;
  const bool too_many = std::ranges::count(lineup.demands, false, &Demand::needs_no_counter) > most_to_search;
  return too_many ? place_as_coded(lineup, watchdog) : place_with_alternatives(lineup, 0, watchdog);
}

}  // namespace pmucat::fitting
