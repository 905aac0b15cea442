// From what a user has in hand to the bits that are to be named.
#pragma once

#include <pmucat/encoding.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/encode/request.hpp"
#include "lib/machine/pmu_rules.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::explore {

/// How to read a code that has only the digits 0 to 9.
enum class Digits { refused, hexadecimal, decimal };

/// One event as the user wrote it.
struct RawEvent {
  std::string_view text;
  std::optional<encode::Request> group = {};  ///< What the modifiers after its braces ask
  bool leads = false;                         ///< It is the first in its braces
  Digits digits = Digits::refused;
};

/// Whether the text is numbers and terms, with no PMU or name before them.
[[nodiscard]] bool leaves_pmu_open(const machine::System& system, std::string_view text);

/// Whether the text starts with digits alone, and with no 0, which only hexadecimal codes are padded with.
[[nodiscard]] bool may_be_decimal(std::string_view text);

/// One encoding for each core type, or for each kind of PMU that the text names.
Result<std::vector<Encoding>> read_raw(const machine::System& system, const RawEvent& raw);

/// The same bits on the other PMUs, if the text leaves the PMU open.
[[nodiscard]] std::vector<Encoding> read_raw_elsewhere(const machine::System& system, const RawEvent& raw);

/// An event string or an attr holds a config. A bare number may be the value of a whole event-select register.
enum class BitsOf { config, select_register };

/// Clears the bits that an event-select register has and a config has not. Those of a register that choose privilege
/// levels become `exclude_` flags. Gives a note on what it did; empty if there were none.
[[nodiscard]] std::string take_control_bits(const machine::PmuRules& rules, BitsOf bits, Encoding& encoding);

// Cuts a list of events into the events that are to be decoded.

inline constexpr std::size_t most_listed_events = 1024;

/// The events of `r1,{r2,r3}:u` or of `r1 r2`, as parts of `text`. Anything else is one event.
Result<std::vector<RawEvent>> split_list(const machine::System& system, std::string_view text);

/// The numbers of `0x1,0x2` or `0x1 0x2`, each as an event. Empty if the text is not several such numbers.
[[nodiscard]] std::vector<RawEvent> split_numbers(std::string_view text);

}  // namespace pmucat::explore
