// Encodings, gathered by the event that they came from.
#pragma once

#include <pmucat/plan.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace pmucat::fitting {

/// An event that takes a counter, with its encodings at hand. It points into its Events.
struct WrittenEvent {
  // These five are as in Event.
  std::size_t index = 0;
  std::size_t group = 0;
  std::string_view text;
  std::string_view label;
  std::string_view group_modifiers;
  std::vector<const Encoding*> encodings;  ///< On each PMU that has it
  const machine::Pmu* instance = nullptr;  ///< Set if it is on just one of a kind's numbered PMUs

  /// Those on one PMU of that kind: none, one, or one for each alias that a wildcard matches.
  [[nodiscard]] std::vector<const Encoding*> encodings_on(const machine::Pmu& pmu) const;
  /// Software events, tracepoints and the like may join a group of any PMU.
  [[nodiscard]] bool joins_any_group() const;
  /// Whether it counts on this instance, given that it is of the event's kind.
  [[nodiscard]] bool reaches(const machine::Pmu* one) const { return instance == nullptr || instance == one; }
  [[nodiscard]] bool is_added() const { return index == added_event; }
};

/// Positions in a list of written events, with the leader first.
using Members = std::vector<std::size_t>;

/// Fails if there are none, or more than `most`.
[[nodiscard]] Result<std::vector<WrittenEvent>> written_events(const Events& events, std::size_t most);

[[nodiscard]] std::vector<std::size_t> indices_of(std::span<const WrittenEvent> events, const Members& group);

/// Such as "{a,b}:u". The events must have the same `group_modifiers`.
[[nodiscard]] std::string in_braces(std::span<const WrittenEvent> events, const Members& group);

}  // namespace pmucat::fitting
