// From encodings to the events that are reported, and to the groups that count them.
#pragma once

#include <pmucat/events.hpp>

namespace pmucat::count {

/// What gets one Reading: an event of the string, or one tracepoint of a wildcard.
struct ReportedEvent {
  std::string name;
  Event::Kind kind = Event::Kind::counter;
  Encoding first;                ///< Of an event that has no encoding, only its unit, span and index
  std::optional<Error> skipped;  ///< Why it could not be opened
};

struct Member {
  Encoding encoding;
  std::size_t event = 0;     ///< Its place in `Layout::events`
  std::size_t position = 0;  ///< Its place in the Events
};

using Members = std::vector<Member>;

/// `member` in the place of the group's leader, which alone says how the group takes the PMU.
[[nodiscard]] Member leading(Member member, const Member& leader);

struct Layout {
  std::vector<ReportedEvent> events;
  std::vector<Members> groups;
};

Result<Layout> layout_of(const Events& events);

/// The part of `events` that one group is.
[[nodiscard]] Events events_of(const Members& members, const Events& events);

/// `error`, with the event's name and place.
[[nodiscard]] Error about(const ReportedEvent& event, Error error);

}  // namespace pmucat::count
