#include "lib/fit/written_event.hpp"

#include <algorithm>
#include <map>

#include "lib/machine/event_text.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::fitting {
namespace {

bool is_inside(Span span, std::string_view text) {
  return span.offset <= text.size() && span.length <= text.size() - span.offset;
}

std::string_view part_of(std::string_view text, Span span) { return text.substr(span.offset, span.length); }

/// Whether a plan has added a leader or moved one to the front, so that the string no longer gives the order.
bool is_rearranged(std::span<const Encoding> encodings) {
  const auto goes_back = [](const Encoding& one, const Encoding& next) {
    return one.leader_index == next.leader_index && one.event_index > next.event_index;
  };
  return std::ranges::adjacent_find(encodings, goes_back) != encodings.end() ||
         std::ranges::count(encodings, added_event, &Encoding::event_index) != 0;
}

}  // namespace

std::vector<const Encoding*> WrittenEvent::encodings_on(const machine::Pmu& pmu) const {
  std::vector<const Encoding*> found;
  for (const Encoding* encoding : encodings) {
    if (kind_of(*encoding->source.pmu) != kind_of(pmu)) continue;
    if (found.empty() || found[0]->source.pmu == encoding->source.pmu) found.push_back(encoding);
    // The tracepoints of a wildcard take no counter, so one stands for all.
    if (!encoding->core && !encoding->cpu_wide) break;
  }
  return found;
}

bool WrittenEvent::joins_any_group() const {
  return std::ranges::none_of(encodings, [](const Encoding* encoding) { return encoding->core || encoding->cpu_wide; });
}

Result<std::vector<WrittenEvent>> written_events(std::span<const Encoding> encodings, std::string_view text,
                                                 std::size_t most) {
  if (encodings.empty()) return Error{Code::invalid_argument, "there is no encoding to judge"};
  if (is_rearranged(encodings)) {
    return Error{Code::invalid_argument,
                 "the encodings are not in the order of their string; for a planned run, give its as_written string"};
  }
  // Braces repeat their events for each PMU, so the encodings of one event may lie apart.
  std::map<std::size_t, WrittenEvent> by_index;
  for (const Encoding& encoding : encodings) {
    const machine::Pmu* pmu = encoding.source.pmu;
    if (pmu == nullptr) return Error{Code::unknown_pmu, "no PMU of this machine has that type", encoding.span};
    if (!is_inside(encoding.span, text) || !is_inside(encoding.source.group_modifiers, text))
      return Error{Code::invalid_argument, "the encodings were not made of this string"};

    WrittenEvent& event = by_index[encoding.event_index];
    if (by_index.size() > most)
      return Error{Code::too_many_events, "at most " + std::to_string(most) + " events can be judged", encoding.span};
    event.index = encoding.event_index;
    event.text = part_of(text, encoding.span);
    if (encoding.source.pattern != Span{})
      event.text = encoding.source.system->keep(machine::event_text(encoding, text));
    event.group_modifiers = part_of(text, encoding.source.group_modifiers);
    const bool only_pmu = event.encodings.empty() || event.instance == pmu;
    event.instance = only_pmu && pmu->name != kind_of(*pmu) ? pmu : nullptr;
    // In braces, a software event comes again for each PMU.
    const auto is_same = [&](const Encoding* known) {
      return known->source.pmu == pmu && known->config == encoding.config && known->name == encoding.name;
    };
    if (std::ranges::none_of(event.encodings, is_same)) event.encodings.push_back(&encoding);
  }
  std::vector<WrittenEvent> events;
  events.reserve(by_index.size());
  for (auto& [index, event] : by_index) events.push_back(std::move(event));
  return events;
}

std::vector<std::size_t> indices_of(std::span<const WrittenEvent> events, const Members& group) {
  std::vector<std::size_t> indices;
  indices.reserve(group.size());
  for (const std::size_t member : group) indices.push_back(events[member].index);
  return indices;
}

std::string in_braces(std::span<const WrittenEvent> events, const Members& group) {
  std::string text;
  for (const std::size_t member : group) text.append(text.empty() ? "{" : ",").append(events[member].text);
  const std::string_view modifiers = events[group.front()].group_modifiers;
  return text.append(modifiers.empty() ? "}" : "}:").append(modifiers);
}

}  // namespace pmucat::fitting
