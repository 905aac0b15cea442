#include "lib/read/plan.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <map>
#include <optional>

#include "lib/encode/levels.hpp"
#include "lib/read/host.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat::reading {
namespace {

std::string counter_name(const Event& event, const Encoding& encoding) {
  if (!event.name().empty()) return encode::reported_name(event);
  char numbers[48];
  std::snprintf(numbers, sizeof numbers, "type=%" PRIu32 ",config=0x%" PRIx64, encoding.type.value_or(PERF_TYPE_RAW),
                encoding.config[0]);
  return numbers;
}

const char* why_not_in_a_group(const Encoding& encoding) {
  if (encoding.cpu_wide) return "its PMU counts for a whole package or device, not for a thread; use pmu-stat";
  if (encoding.cpu || !encoding.cpu_list.empty())
    return "a group follows its thread to every CPU; leave out cpu=, or use pmu-stat";
  if (encoding.weak_group) return "a pinned group runs whole or not at all; leave out :W";
  return nullptr;
}

/// The type of a core event's PMU; empty for a generic event that leaves the choice to the kernel.
std::optional<std::uint32_t> core_type_of(const Encoding& encoding) {
  if (encoding.type != PERF_TYPE_HARDWARE && encoding.type != PERF_TYPE_HW_CACHE) return encoding.type;
  const auto type = static_cast<std::uint32_t>(encoding.config[0] >> 32);
  return type != 0 ? std::optional(type) : std::nullopt;
}

/// Other events stay out of a core PMU's group, where they would count only while the thread is on that core type.
bool share_a_group(const Encoding& a, const Encoding& b) {
  if (!a.core || !b.core) return a.core == b.core;
  return !core_type_of(a) || !core_type_of(b) || core_type_of(a) == core_type_of(b);
}

Result<void> place_event(Plan& plan, const Encoding& encoding, std::size_t index) {
  auto group = std::ranges::find_if(plan.groups, [&](const auto& events) {
    return std::ranges::all_of(events, [&](const auto& event) { return share_a_group(event.encoding, encoding); });
  });
  if (group == plan.groups.end()) group = plan.groups.emplace(group);
  // Braces that expand to a group for each core type repeat their software events in each.
  const auto repeats = [&](const PlannedEvent& event) {
    return event.counter == index && event.encoding.type == encoding.type && event.encoding.config == encoding.config;
  };
  if (std::ranges::any_of(*group, repeats)) return {};

  Counter& counter = plan.counters[index];
  if (counter.scale != encoding.scale || counter.unit != encoding.unit) {
    return Error{Code::conflict, "its PMUs count in different units; name one of them", encoding.span};
  }
  if (group->size() == Group::max_size) return Error{Code::too_many_events, "the group is full", encoding.span};
  counter.core = encoding.core;
  ++counter.events;
  group->push_back({encoding, index});
  return {};
}

/// Whether Intel's `slots` leads the group and a topdown metric follows. The codes are those of the driver's
/// `is_slots_event` and `is_metric_event`.
bool has_topdown_metrics([[maybe_unused]] const std::vector<PlannedEvent>& group) {
#ifdef __x86_64__
  const auto code_of = [](const PlannedEvent& event) { return event.encoding.config[0] & 0xffff; };
  const auto is_metric = [&](const PlannedEvent& event) { return (code_of(event) & ~0x700U) == 0x8000; };
  return group.front().encoding.core && code_of(group.front()) == 0x400 && std::ranges::any_of(group, is_metric);
#else
  return false;
#endif
}

Result<void> add_counter(Plan& plan, const Events& events, const Event& event) {
  if (event.kind != Event::Kind::counter) {
    const std::string why =
        event.kind == Event::Kind::absent ? event.reason : "it is a time and no counter; use Counters";
    return about(event.name(), {Code::unsupported, why, event.span});
  }
  const Encoding& first = events[event.encodings.front()];
  const std::string name = counter_name(event, first);
  plan.counters.push_back({name, std::string(first.unit), first.scale});
  return {};
}

Result<void> place_encoding(Plan& plan, const Encoding& encoding, std::size_t counter) {
  if (const char* why = why_not_in_a_group(encoding)) return Error{Code::unsupported, why, encoding.span};
  const auto bound = bind_to_host(encoding);
  return bound ? place_event(plan, *bound, counter) : bound.error();
}

}  // namespace

Result<Plan> make_plan(const Events& events) {
  if (events.list().empty()) return Error{Code::invalid_argument, "a group needs at least one event"};
  if (events.list().size() > Group::max_size) {
    return Error{Code::too_many_events, "a group has at most " + std::to_string(Group::max_size) + " events",
                 events.list()[Group::max_size].span};
  }
  // The counters are in the order of the string, also where a plan has moved a leader to the front.
  std::multimap<std::size_t, const Event*> by_index;
  for (const Event& event : events.list()) by_index.emplace(event.index, &event);
  Plan plan;
  std::vector<std::size_t> counter_of(events.size());
  for (const auto& [index, event] : by_index) {
    for (const std::size_t position : event->encodings) counter_of[position] = plan.counters.size();
    if (auto added = add_counter(plan, events, *event); !added) return std::move(added).error();
  }
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto placed = place_encoding(plan, events[i], counter_of[i]);
    if (!placed) return about(plan.counters[counter_of[i]].name, placed.error());
  }
  for (const std::vector<PlannedEvent>& group : plan.groups) {
    if (!has_topdown_metrics(group)) continue;
    for (const PlannedEvent& event : group) plan.counters[event.counter].with_topdown = true;
  }
  return plan;
}

}  // namespace pmucat::reading
