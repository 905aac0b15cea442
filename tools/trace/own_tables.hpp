// Events from --tables, in a form that the traced program can encode.
#pragma once

#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include <algorithm>
#include <map>

namespace pmucat::trace_tool {

inline bool encodes_as(const Machine& machine, std::string_view event, std::span<const Encoding> wanted) {
  const auto same = [](const Encoding& a, const Encoding& b) {
    return a.pmu == b.pmu && a.type == b.type && a.config == b.config && a.precise_ip == b.precise_ip &&
           a.exclude_user == b.exclude_user && a.exclude_kernel == b.exclude_kernel;
  };
  const auto encodings = machine.encode_all(event);
  return encodings && std::ranges::equal(*encodings, wanted, same);
}

inline Result<std::string> respelled(const Machine& machine, const Machine& builtin, const std::string& event) {
  const auto encodings = machine.encode_all(event);
  if (!encodings) return encodings.error();
  if (encodes_as(builtin, event, *encodings)) return event;
  if (encodings->size() > 1) {
    return Error{Code::several_encodings, "an event from --tables is traced on one PMU only; name one, as in " +
                                              std::string(encodings->front().pmu) + "/NAME/"};
  }
  std::string text = canonical(encodings->front(), encodings->list().front().name());
  if (!encodes_as(builtin, text, *encodings)) {
    return Error{Code::unsupported, "the traced program would not know this event as " + text};
  }
  return text;
}

/// A traced program encodes its events itself, with its compiled-in tables. So this spells out in numbers, under its
/// own name, each event to which `machine` gives another meaning than `builtin`.
inline Result<std::string> for_builtin_tables(const Machine& machine, const Machine& builtin,
                                              const std::string& events) {
  const auto encodings = machine.encode_all(events);
  if (!encodings) return encodings.error();
  std::map<std::size_t, Span> spans;
  for (const Event& event : encodings->list()) spans[event.span.offset] = event.span;

  std::string text;
  std::size_t done = 0;
  for (const auto& [offset, span] : spans) {
    const auto event = respelled(machine, builtin, events.substr(offset, span.length));
    if (!event) return Error{event.error().code, event.error().message, span};
    text.append(events, done, offset - done).append(*event);
    done = offset + span.length;
  }
  return text.append(events, done);
}

}  // namespace pmucat::trace_tool
