#include "lib/count/events.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "lib/machine/event_text.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat::count {
namespace {

std::string_view text_at(std::string_view events, Span span) {
  return events.substr(std::min(span.offset, events.size()), span.length);
}

bool is_from_wildcard(const Encoding& encoding, std::string_view events) {
  return encoding.type == PERF_TYPE_TRACEPOINT &&
         text_at(events, encoding.span).find_first_of("*?[") != std::string_view::npos;
}

std::string name_of(const Encoding& encoding, std::string_view events) {
  const std::string_view written = text_at(events, encoding.span);
  if (is_from_wildcard(encoding, events)) {
    const std::size_t modifiers = written.find_first_of(":/", written.find(':') + 1);
    return std::string(encoding.name).append(written.substr(std::min(modifiers, written.size())));
  }
  if (const std::string_view label = text_at(events, encoding.label); !label.empty()) return std::string(label);
  return written.empty() ? std::string(encoding.name) : machine::event_text(encoding, events);
}

/// In the order of the string, and of the names within a wildcard.
std::pair<std::size_t, std::string_view> event_key(const Encoding& encoding) {
  return {encoding.event_index, encoding.type == PERF_TYPE_TRACEPOINT ? encoding.name : ""};
}

}  // namespace

Result<Layout> layout_of(std::span<const Encoding> encodings, std::string_view events) {
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> places;
  for (const Encoding& encoding : encodings) places[event_key(encoding)];
  Layout layout;
  for (auto& [key, place] : places) {
    place = layout.events.size();
    layout.events.emplace_back();
  }

  std::map<std::size_t, Members> groups;
  std::vector<bool> described(places.size());
  std::set<std::tuple<std::size_t, std::size_t, std::string_view, std::string_view>> seen;
  for (const Encoding& encoding : encodings) {
    const std::size_t place = places[event_key(encoding)];
    ReportedEvent& event = layout.events[place];
    if (!described[place]) event = {name_of(encoding, events), encoding};
    described[place] = true;
    if (event.first.unit != encoding.unit || event.first.scale != encoding.scale) {
      return about(event, {Code::conflict, "its PMUs count in different units; name one of them"});
    }
    // A wildcard in an alias gives several on one PMU, each with its own name.
    if (!seen.emplace(place, encoding.leader_index, encoding.pmu, encoding.name).second) {
      return about(event, {Code::invalid_argument, "two encodings on one PMU have its event_index"});
    }
    groups[encoding.leader_index].push_back({encoding, place});
  }
  for (auto& [leader, members] : groups) layout.groups.push_back(std::move(members));
  return layout;
}

std::vector<Encoding> encodings_of(const Members& members) {
  std::vector<Encoding> encodings(members.size());
  std::ranges::transform(members, encodings.begin(), &Member::encoding);
  return encodings;
}

Error about(const ReportedEvent& event, Error error) {
  error.span = event.first.span;
  return reading::about(event.name, std::move(error));
}

}  // namespace pmucat::count
