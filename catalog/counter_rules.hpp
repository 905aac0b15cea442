// How the kernel's drivers program and share out counters: the rows of data/rules/counters.json, which
// docs/exploring.md describes, after those of cores.json.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "catalog/schema.hpp"

namespace pmucat::catalog {

enum class RuleKind : std::uint8_t {
  core,      ///< `text` is the PMU's kind of core
  control,   ///< `words[0].mask` is a bit of the event-select register that the kernel sets itself; `text` its name
  watchdog,  ///< The NMI watchdog counts cycles on this PMU
  generic,   ///< The generic events that match `text` have the code `value`
  unmapped,  ///< Their code is not known, and they take one of `counters`
  free,      ///< The event takes no counter
  metric,    ///< The same, but the event `text`, with the code `value`, must lead its group
  counters,  ///< The event takes one of `counters`
  pair,      ///< It takes an even counter and the next
  shared,    ///< It needs its config word `word` in one of the `registers` that are called `text`
  doubt,     ///< `text` says why it may not count, however many counters are free
};

/// Where the facts leave room, a group is judged twice: at best and at worst.
enum class Outlook : std::uint8_t { both, best, worst };

/// Holds if the masked bits of a config word are in the range.
struct WordTest {
  std::uint64_t mask, first, last;

  [[nodiscard]] bool holds(std::uint64_t word) const { return (word & mask) >= first && (word & mask) <= last; }
};

inline constexpr std::size_t fact_count = 5;

struct CounterRule {
  RuleKind kind;
  Outlook outlook;
  std::uint8_t precise;  ///< The least `precise_ip` that it is for
  bool smt;              ///< It is for SMT on only
  std::uint8_t word;
  std::uint8_t registers;
  /// Space-separated globs for the architecture, vendor, model, PMU and kind of core; none means any.
  std::array<Text, fact_count> facts;
  Text text;
  std::array<WordTest, 2> words;
  std::uint64_t counters;  ///< As `Traits::counters`
  std::uint64_t value;
  std::array<std::uint64_t, 2> lacks;  ///< The bits that each register does not have
};

struct CounterRules {
  std::span<const CounterRule> rows;
  const char* strings;

  [[nodiscard]] std::string_view text(Text offset) const { return strings + offset; }
};

/// An object file of its own, so only a program that calls this links them.
[[nodiscard]] CounterRules builtin_counter_rules();

}  // namespace pmucat::catalog
