// How the kernel's drivers program and share out counters: the rows of cores.json, generic-events.json and
// counters.json in data/rules, in that order. data/README.md describes the files.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"

namespace pmucat::catalog {

enum class RuleKind : std::uint8_t {
  core,      ///< `text` is the PMU's kind of core
  control,   ///< `words[0].mask` is a bit of the event-select register that the kernel sets itself; `text` its name
  watchdog,  ///< The NMI watchdog counts cycles on this PMU
  general,   ///< The driver gives the PMU `value` general counters, whatever its table says

  generic,   ///< The driver turns generic events into `generic_codes`
  listed,    ///< It uses such a code only if the PMU's `events/` folder has it
  missing,   ///< A generic event with no code does not open
  unmapped,  ///< The generic events that match `text` have a code that is not known, and take one of `counters`

  filter,       ///< The driver loads the bits `value` of config1 for the event. It drops bits that no such rule gives
  refused,      ///< The driver does not open the event, for the reason `text`. An empty `text` makes an exception
  forwarded,    ///< The driver hands the event to the PMU `text`, so it has a group to itself and takes no counter
  free,         ///< The event takes no counter
  metric,       ///< The same, but the event `text`, with the code `value`, must lead its group
  partner,      ///< It is `text`, and the first such event of a group must have a code that names `counters`
  reload,       ///< If config word `word`, the term `text`, is not 0, other events of the group reload its counter
  alternative,  ///< The driver may swap its code for another of the same `line`
  counters,     ///< It takes one of `counters`
  limit,        ///< Of those, it can take only `counters`
  pair,         ///< It takes an even counter and the next
  shared,       ///< It needs the bits `value` of its config word `word` in one of the `registers` called `text`
  doubt,        ///< `text` says why it may not count, however many counters are free
};

/// Where the facts leave room, a group is judged twice: in the best case and in the worst.
enum class Case : std::uint8_t { both, best, worst };

/// Settings of an event that a rule can ask about, as bits.
enum Setting : std::uint8_t {
  with_period = 1,
  with_frequency = 2,
  with_exclusion = 4,  ///< It leaves out a level or a mode
  with_config2 = 8,
};

/// Holds if the masked bits of a config word are in the range.
struct WordTest {
  std::uint64_t mask, first, last;

  [[nodiscard]] bool holds(std::uint64_t word) const { return (word & mask) >= first && (word & mask) <= last; }
};

/// Architecture, vendor, model, PMU and kind of core.
inline constexpr std::size_t fact_count = 5;

/// A line of a file gives one of these for each of its codes.
struct CounterRule {
  RuleKind kind;
  Case only_in;
  std::uint8_t precise;  ///< The least `precise_ip` that it is for
  bool smt;              ///< It is for SMT on only
  std::uint8_t with;     ///< If not 0, it is for events with one of these `Setting`s
  std::uint8_t word;
  std::uint8_t registers;
  std::uint8_t own_register;           ///< The one that the event's code names
  std::uint32_t period_below;          ///< If not 0, it is for events with a shorter period
  std::uint16_t line;                  ///< The same for the rules that come from one line
  std::array<Text, fact_count> facts;  ///< Space-separated globs; none means any
  Text text;
  Range generic_codes;
  std::array<WordTest, 2> words;
  std::uint64_t any_of;    ///< If not 0, it is for events with one of these bits in `config`
  std::uint64_t counters;  ///< As `Traits::counters`
  std::uint64_t value;
  std::array<std::uint64_t, 4> holds;  ///< The bits that each register has
};

struct GenericCode {
  Text event;  ///< Its usual name
  std::uint64_t config, config1;
};

struct CounterRules {
  std::span<const CounterRule> rows;
  std::span<const GenericCode> generic_codes;
  const char* strings;
  /// For each table of the compiled-in catalogue, the part of `chosen` that `choose_rules` gave when it was packed.
  std::span<const Range> of_table;
  std::span<const std::uint16_t> chosen;

  [[nodiscard]] std::string_view text(Text offset) const { return strings + offset; }
  [[nodiscard]] std::span<const GenericCode> codes_of(const CounterRule& rule) const {
    return generic_codes.subspan(rule.generic_codes.first, rule.generic_codes.count);
  }
};

using Facts = std::array<std::string_view, fact_count>;

/// All but the kind of core, which the rules themselves give.
[[nodiscard]] Facts facts_of(const Catalog& catalog, const Table& table);

/// The indices of the rules whose globs match the facts.
[[nodiscard]] std::vector<std::uint16_t> choose_rules(const CounterRules& all, Facts facts, bool core);

/// An object file of its own, so only a program that calls this links them.
[[nodiscard]] CounterRules builtin_counter_rules();

}  // namespace pmucat::catalog
