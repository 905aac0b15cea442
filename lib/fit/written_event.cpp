#include "lib/fit/written_event.hpp"

#include <algorithm>
#include <map>

#include "lib/machine/pmu.hpp"

namespace pmucat::fitting {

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

Result<std::vector<WrittenEvent>> written_events(const Events& events, std::size_t most) {
  if (events.empty()) return Error{Code::invalid_argument, "there is no encoding to judge"};
  if (events.machine() == nullptr) return Error{Code::invalid_argument, "no Machine made these encodings"};
  std::vector<WrittenEvent> all;
  std::map<std::size_t, std::size_t> last_of_leader;
  for (const Event& event : events.list()) {
    if (event.kind != Event::Kind::counter) continue;
    if (all.size() == most) {
      return Error{Code::too_many_events, "at most " + std::to_string(most) + " events can be judged", event.span};
    }
    if (event.span.offset + event.span.length > events.text().size()) {
      return Error{Code::invalid_argument, "the encodings were not made of this string"};
    }
    WrittenEvent written{event.index, event.group, event.text, event.label, event.group_modifiers};
    for (const std::size_t position : event.encodings) {
      const Encoding& encoding = events[position];
      const machine::Pmu* pmu = encoding.source.pmu;
      if (pmu == nullptr) return Error{Code::unknown_pmu, "no PMU of this machine has that type", event.span};
      if (std::exchange(last_of_leader[encoding.leader_index], position) > position) {
        return Error{Code::invalid_argument,
                     "the encodings are not in the order of their string; give a planned run whole"};
      }
      const bool only_pmu = written.encodings.empty() || written.instance == pmu;
      written.instance = only_pmu && pmu->name != kind_of(*pmu) ? pmu : nullptr;
      // In braces, a software event comes again for each PMU.
      const auto is_same = [&](const Encoding* known) {
        return known->source.pmu == pmu && known->config == encoding.config && known->name == encoding.name;
      };
      if (std::ranges::none_of(written.encodings, is_same)) written.encodings.push_back(&encoding);
    }
    all.push_back(std::move(written));
  }
  return all;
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
