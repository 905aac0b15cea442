// Events as a value. Nothing here encodes, so a program that has only compile-time encodings links no tables.
#include "lib/encode/events.hpp"

#include <algorithm>
#include <map>

#include "lib/machine/event_text.hpp"
#include "lib/machine/system.hpp"

namespace pmucat {
namespace {

using encode::make_events;

std::string part_of(std::string_view text, Span span) {
  return std::string(text.substr(std::min(span.offset, text.size()), span.length));
}

Event event_of(const Encoding& encoding, std::string_view text) {
  Event event{.index = encoding.event_index,
              .text = machine::event_text(encoding, text),
              .label = part_of(text, encoding.label),
              .group_modifiers = part_of(text, encoding.source.group_modifiers),
              .span = encoding.span};
  if (event.text.empty()) event.text = encoding.name;
  return event;
}

std::vector<Event> list_of(std::span<const Encoding> encodings, std::string_view text) {
  // Braces repeat their events for each PMU, so the encodings of one event may lie apart.
  std::map<std::size_t, Event> by_index;
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    const std::size_t index = encodings[i].event_index;
    if (!by_index.contains(index)) by_index[index] = event_of(encodings[i], text);
    by_index[index].encodings.push_back(i);
  }
  std::vector<Event> list;
  std::map<std::size_t, std::size_t> group_of_leader;
  for (auto& [index, event] : by_index) {
    event.group = index;
    for (const std::size_t i : event.encodings) {
      const auto known = group_of_leader.find(encodings[i].leader_index);
      if (known != group_of_leader.end()) event.group = known->second;
    }
    for (const std::size_t i : event.encodings) group_of_leader.emplace(encodings[i].leader_index, event.group);
    list.push_back(std::move(event));
  }
  return list;
}

Span shifted(Span span, std::size_t by) { return span == Span{} ? span : Span{span.offset + by, span.length}; }

/// For an encoding whose event now starts `by` bytes later. A shift to the left wraps around.
void shift_spans(Encoding& encoding, std::size_t by) {
  for (Span* span : {&encoding.span, &encoding.label, &encoding.source.pattern, &encoding.source.group_modifiers}) {
    *span = shifted(*span, by);
  }
}

/// The encodings at `positions`, and those events of `list` that have one of them or are no counters.
Events subset(const Events& from, std::span<const std::size_t> positions, std::vector<Event> list) {
  std::vector<Encoding> encodings;
  std::map<std::size_t, std::size_t> new_positions;
  std::map<std::size_t, std::size_t> new_leaders;
  for (const std::size_t position : positions) {
    const std::size_t here = new_positions[position] = encodings.size();
    Encoding& encoding = encodings.emplace_back(from[position]);
    const std::size_t old_leader = encoding.leader_index;
    encoding.leader_index = new_leaders.try_emplace(old_leader, here).first->second;
    // The kernel takes these of a leader only, for its whole group.
    if (encoding.leader_index == here && old_leader < position && from[old_leader].leader_index == old_leader) {
      encoding.pinned |= from[old_leader].pinned;
      encoding.exclusive |= from[old_leader].exclusive;
    }
  }
  for (Event& event : list) {
    std::erase_if(event.encodings, [&](std::size_t position) { return !new_positions.contains(position); });
    for (std::size_t& position : event.encodings) position = new_positions[position];
  }
  std::erase_if(list, [](const Event& event) { return event.kind == Event::Kind::counter && event.encodings.empty(); });
  return make_events(from.machine(), from.text(), encodings, std::move(list));
}

}  // namespace

Events encode::make_events(const Machine* machine, std::string_view text, std::span<const Encoding> encodings,
                           std::vector<Event> list) {
  auto state = std::make_shared<EventsState>(machine, text);
  state->encodings.assign(encodings.begin(), encodings.end());
  state->list.get([&] { return std::move(list); });
  return EventsState::share(std::move(state));
}

Events encode::rewritten(const Events& events) {
  std::string text;
  std::vector<Encoding> encodings(events.begin(), events.end());
  std::vector<Event> list(events.list().begin(), events.list().end());
  for (std::size_t i = 0; i < list.size(); ++i) {
    Event& event = list[i];
    const bool first = i == 0 || list[i - 1].group != event.group;
    const bool last = i + 1 == list.size() || list[i + 1].group != event.group;
    const bool in_braces = !first || !last || !event.group_modifiers.empty();
    text.append(i == 0 ? "" : ",").append(first && in_braces ? "{" : "");
    event.index = i;
    event.span = {text.size(), event.text.size()};
    text += event.text;
    if (last && in_braces) text.append(event.group_modifiers.empty() ? "}" : "}:").append(event.group_modifiers);
    for (const std::size_t position : event.encodings) {
      Encoding& encoding = encodings[position];
      encoding.event_index = i;
      encoding.span = event.span;
      encoding.label = encoding.source.pattern = encoding.source.group_modifiers = {};
      if (!event.label.empty()) encoding.label = {text.rfind(event.label), event.label.size()};
    }
  }
  return make_events(events.machine(), text, encodings, std::move(list));
}

Events::Events(std::span<const Encoding> encodings, std::string_view text, const Machine* machine)
    : Events(make_events(machine, text, encodings, list_of(encodings, text))) {}

Events Events::one_for_each(std::span<const Encoding> encodings) {
  std::vector<Encoding> apart(encodings.begin(), encodings.end());
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i].event_index = apart[i].leader_index = i;
  return {apart, ""};
}

const Machine* Events::machine() const { return state_ && state_->machine ? &*state_->machine : nullptr; }

std::string_view Events::text() const {
  return state_ ? std::string_view(state_->text.data(), state_->text.size()) : "";
}

std::span<const Event> Events::list() const {
  if (!state_) return {};
  return state_->list.get([&] { return list_of(encodings_, text()); });
}

Result<Events> Events::join(std::span<const Events> parts) {
  const Machine* machine = nullptr;
  std::string text;
  std::vector<Encoding> encodings;
  std::vector<Event> list;
  std::size_t next_index = 0;
  std::size_t next_group = 0;
  for (const Events& part : parts) {
    if (part.list().empty()) continue;
    if (machine == nullptr) machine = part.machine();
    if (part.machine() != nullptr && &machine::System::of(*part.machine()) != &machine::System::of(*machine)) {
      return Error{Code::invalid_argument, "the events were made by different machines"};
    }
    if (!text.empty() && !part.text().empty()) text += ',';
    const std::size_t first_position = encodings.size();
    const std::size_t first_index = next_index;
    const auto new_index = [&](std::size_t index) { return index == added_event ? index : first_index + index; };
    for (Encoding encoding : part) {
      encoding.event_index = new_index(encoding.event_index);
      encoding.leader_index += first_position;
      shift_spans(encoding, text.size());
      encodings.push_back(encoding);
    }
    std::map<std::size_t, std::size_t> new_groups;
    for (Event event : part.list()) {
      event.index = new_index(event.index);
      event.group = new_groups.try_emplace(event.group, next_group + new_groups.size()).first->second;
      event.span = shifted(event.span, text.size());
      for (std::size_t& position : event.encodings) position += first_position;
      if (event.index != added_event) next_index = std::max(next_index, event.index + 1);
      list.push_back(std::move(event));
    }
    next_group += new_groups.size();
    text += part.text();
  }
  return make_events(machine, text, encodings, std::move(list));
}

Result<void> Events::append(const Events& more) {
  const Events both[] = {*this, more};
  auto joined = join(both);
  if (!joined) return std::move(joined).error();
  *this = *std::move(joined);
  return {};
}

Events Events::select(const std::function<bool(const Event&)>& keep) const {
  std::vector<Event> kept;
  std::vector<std::size_t> positions;
  for (const Event& event : list()) {
    if (!keep(event)) continue;
    kept.push_back(event);
    positions.insert(positions.end(), event.encodings.begin(), event.encodings.end());
  }
  std::ranges::sort(positions);
  return subset(*this, positions, std::move(kept));
}

Result<Events> Events::select(std::span<const std::size_t> positions) const {
  if (std::ranges::adjacent_find(positions, std::greater_equal()) != positions.end()) {
    return Error{Code::invalid_argument, "the encodings must keep their order, and none may repeat"};
  }
  if (!positions.empty() && positions.back() >= size()) {
    return Error{Code::invalid_argument, "index must be below " + std::to_string(size()) + ", the number of encodings"};
  }
  return subset(*this, positions, {list().begin(), list().end()});
}

void Events::bind(std::size_t position, std::uint32_t pmu_type) {
  std::vector<Encoding> encodings(begin(), end());
  if (encodings.at(position).type) return;
  encodings[position].bind(pmu_type);
  *this = make_events(machine(), text(), encodings, {list().begin(), list().end()});
}

}  // namespace pmucat
