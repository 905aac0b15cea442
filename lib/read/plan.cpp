#include "lib/read/plan.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <optional>

#include "lib/machine/event_text.hpp"
#include "lib/read/host.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat::reading {
namespace {

std::string counter_name(const Encoding& encoding, std::string_view events) {
  const Span label = encoding.label;
  if (label.length != 0 && label.offset < events.size()) return std::string(events.substr(label.offset, label.length));
  if (std::string text = machine::event_text(encoding, events); !text.empty()) return text;
  if (!encoding.name.empty()) return std::string(encoding.name);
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

/// Orders the events of a string. Encodings that a program made itself may have a span and no index.
std::pair<std::size_t, std::size_t> place_in_string(const Encoding* encoding) {
  return {encoding->event_index, encoding->span.offset};
}

/// For each counter, its first encoding. With a string, the encodings of one event share a counter.
std::vector<const Encoding*> first_encodings(std::span<const Encoding> encodings, bool have_string) {
  std::vector<const Encoding*> firsts;
  for (const Encoding& encoding : encodings) {
    const auto same_event = [&](const Encoding* first) { return place_in_string(first) == place_in_string(&encoding); };
    if (!have_string || std::ranges::none_of(firsts, same_event)) firsts.push_back(&encoding);
    if (firsts.size() > Group::max_size) break;
  }
  if (have_string) std::ranges::sort(firsts, {}, place_in_string);
  return firsts;
}

}  // namespace

Result<Plan> make_plan(std::span<const Encoding> encodings, std::string_view events) {
  if (encodings.empty()) return Error{Code::invalid_argument, "a group needs at least one event"};
  const auto firsts = first_encodings(encodings, !events.empty());
  if (firsts.size() > Group::max_size) {
    return Error{Code::too_many_events, "a group has at most " + std::to_string(Group::max_size) + " events",
                 firsts.back()->span};
  }
  Plan plan;
  for (const Encoding* first : firsts) {
    plan.counters.push_back({counter_name(*first, events), std::string(first->unit), first->scale});
  }
  for (const Encoding& encoding : encodings) {
    const auto first = std::ranges::find_if(firsts, [&](const Encoding* candidate) {
      return events.empty() ? candidate == &encoding : place_in_string(candidate) == place_in_string(&encoding);
    });
    const std::size_t index = first - firsts.begin();
    const std::string& name = plan.counters[index].name;
    if (const char* why = why_not_in_a_group(encoding)) return about(name, {Code::unsupported, why, encoding.span});
    const auto bound = bind_to_host(encoding);
    if (!bound) return about(name, bound.error());
    if (const auto placed = place_event(plan, *bound, index); !placed) return about(name, placed.error());
  }
  for (const std::vector<PlannedEvent>& group : plan.groups) {
    if (!has_topdown_metrics(group)) continue;
    for (const PlannedEvent& event : group) plan.counters[event.counter].with_topdown = true;
  }
  return plan;
}

}  // namespace pmucat::reading
