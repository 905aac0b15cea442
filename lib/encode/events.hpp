// What is behind an Events, for the code that makes them.
#pragma once

#include <pmucat/events.hpp>
#include <pmucat/machine.hpp>

#include <boost/container/small_vector.hpp>
#include <optional>

#include "lib/machine/lazy.hpp"

namespace pmucat::encode {

using Encodings = boost::container::small_vector<Encoding, 3>;

/// It never changes once an Events has it. One short event takes no allocation besides this.
struct EventsState {
  EventsState(const Machine* made_by, std::string_view written) : text(written.begin(), written.end()) {
    if (made_by != nullptr) machine = *made_by;
  }

  [[nodiscard]] static Events share(std::shared_ptr<const EventsState> state) {
    Events events;
    events.encodings_ = {state->encodings.data(), state->encodings.size()};
    events.state_ = std::move(state);
    return events;
  }

  std::optional<Machine> machine;
  boost::container::small_vector<char, 64> text;
  Encodings encodings;
  /// Unless it is given, it is worked out from the encodings when it is first asked for.
  machine::Lazy<std::vector<Event>> list;
};

/// Each of `list` has the positions of its own `encodings`.
[[nodiscard]] Events make_events(const Machine* machine, std::string_view text, std::span<const Encoding> encodings,
                                 std::vector<Event> list);

/// The events as a string of their own, with indices that count from 0. The events of a group must be neighbours.
[[nodiscard]] Events rewritten(const Events& events);

/// With `:u` on each event that names no level and counts something in user mode, for a user who may count no more.
[[nodiscard]] Events in_user_mode(const Events& events);

/// `Events::parse`, less each refused event whose text `is_claimed` accepts.
Result<Events> parse_events(const Machine& machine, std::string_view text, const ParseOptions& options,
                            const std::function<bool(std::string_view)>& is_claimed);

}  // namespace pmucat::encode
