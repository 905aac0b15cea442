#include "lib/count/layout.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "lib/encode/levels.hpp"
#include "lib/read/open_error.hpp"
#include "lib/syntax/event_text.hpp"

namespace pmucat::count {
namespace {

ReportedEvent without_counter(const Event& event) {
  const bool absent = event.kind == Event::Kind::absent;
  ReportedEvent reported{encode::reported_name(event), event.kind};
  reported.first.unit = absent ? "" : "ns";
  reported.first.span = event.span;
  reported.first.event_index = event.index;
  if (absent) reported.skipped = Error{Code::not_on_this_cpu, event.reason, event.span};
  return reported;
}

/// Adds what is reported for an event, and notes its place in `place_of`. A wildcard has one for each tracepoint.
Result<void> add_counters(const Events& events, const Event& event, Layout& layout,
                          std::vector<std::size_t>& place_of) {
  std::map<std::string_view, std::vector<std::size_t>> by_tracepoint;
  for (const std::size_t i : event.encodings) {
    by_tracepoint[events[i].type == PERF_TYPE_TRACEPOINT ? events[i].name : ""].push_back(i);
  }
  for (const auto& [tracepoint, positions] : by_tracepoint) {
    ReportedEvent& reported =
        layout.events.emplace_back(ReportedEvent{encode::reported_name(event), event.kind, events[positions.front()]});
    if (!tracepoint.empty()) {
      if (const syntax::EventText text(event.text); text.head_has_wildcard) {
        reported.name =
            encode::reported_name({.text = text.with_match(tracepoint), .group_modifiers = event.group_modifiers});
      }
    }
    std::set<std::tuple<std::size_t, std::string_view, std::string_view>> seen;
    for (const std::size_t i : positions) {
      const Encoding& encoding = events[i];
      if (reported.first.unit != encoding.unit || reported.first.scale != encoding.scale) {
        return about(reported, {Code::conflict, "its PMUs count in different units; name one of them"});
      }
      if (!seen.emplace(encoding.leader_index, encoding.pmu, encoding.name).second) {
        return about(reported, {Code::invalid_argument, "two encodings on one PMU have its event_index"});
      }
      place_of[i] = layout.events.size() - 1;
    }
  }
  return {};
}

/// In one group with an event of a CPU-wide PMU, a software event would count only on that PMU's CPUs. So it gets a
/// group of its own, once, though the braces repeat it for each instance.
void add_groups(std::map<std::size_t, Members> groups, Layout& layout) {
  std::set<std::pair<std::size_t, std::string_view>> taken_out;
  for (auto& [leader, members] : groups) {
    const Member first = members.front();
    Members cpu_wide;
    Members others;
    for (const Member& member : members) (member.encoding.cpu_wide ? cpu_wide : others).push_back(member);
    if (!cpu_wide.empty()) {
      std::erase_if(others, [&](const Member& one) { return !taken_out.emplace(one.event, one.encoding.name).second; });
    }
    for (Members* part : {&cpu_wide, &others}) {
      if (part->empty()) continue;
      part->front() = leading(part->front(), first);
      layout.groups.push_back(std::move(*part));
    }
  }
}

}  // namespace

Member leading(Member member, const Member& leader) {
  member.encoding.pinned = leader.encoding.pinned;
  member.encoding.exclusive = leader.encoding.exclusive;
  return member;
}

Result<Layout> layout_of(const Events& events) {
  // The readings are in the order of the string, also where a plan has moved a leader to the front.
  std::multimap<std::size_t, const Event*> by_index;
  for (const Event& event : events.list()) by_index.emplace(event.index, &event);
  Layout layout;
  std::vector<std::size_t> place_of(events.size());
  for (const auto& [index, event] : by_index) {
    if (event->kind != Event::Kind::counter) layout.events.push_back(without_counter(*event));
    if (auto added = add_counters(events, *event, layout, place_of); !added) return std::move(added).error();
  }
  std::map<std::size_t, Members> groups;
  for (std::size_t i = 0; i < events.size(); ++i) groups[events[i].leader_index].push_back({events[i], place_of[i], i});
  add_groups(std::move(groups), layout);
  return layout;
}

Events events_of(const Members& members, const Events& events) {
  std::vector<std::size_t> positions(members.size());
  std::ranges::transform(members, positions.begin(), &Member::position);
  return events.select(positions).value();
}

Error about(const ReportedEvent& event, Error error) {
  error.span = event.first.span;
  return reading::about(event.name, std::move(error));
}

}  // namespace pmucat::count
