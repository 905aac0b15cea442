// The counter rules that are for one PMU.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/counter_rules.hpp"
#include "lib/machine/generic.hpp"
#include "lib/machine/pmu.hpp"

namespace pmucat::machine {

/// Empty unless it is a generic hardware or cache event on a core PMU.
[[nodiscard]] std::optional<Generic> generic_of(const Encoding& encoding);

/// What rules can ask about an event.
struct RuleQuery {
  detail::Config config{};
  std::string_view generic;  ///< Its generic name, if it has one
  unsigned precise = 0;
  bool smt = true;
  catalog::Case in_case = catalog::Case::best;
  std::uint64_t period = 0;  ///< 0 if it has none, or has a frequency
  unsigned settings = 0;     ///< Its `catalog::Setting`s
};

/// Cheap to make: the PMU keeps the list.
class PmuRules {
 public:
  explicit PmuRules(const Pmu& pmu);

  /// The first rule of the kind that is for the event; null if there is none.
  [[nodiscard]] const catalog::CounterRule* find(catalog::RuleKind kind, const RuleQuery& query) const;
  /// Every such rule, in order.
  [[nodiscard]] std::vector<const catalog::CounterRule*> find_all(catalog::RuleKind kind, const RuleQuery& query) const;
  [[nodiscard]] const std::vector<const catalog::CounterRule*>& all() const { return rules_; }

  /// What the driver turns a generic event into; empty if it has no code, or none is known.
  [[nodiscard]] std::optional<detail::Config> config_of(Generic event) const;
  /// Whether the PMU's driver is known to refuse a generic hardware or cache event.
  [[nodiscard]] bool lacks(Generic event) const;

  /// The bits of config1 that an uncore driver would clear in silence, since it loads no such filter for the code.
  [[nodiscard]] std::uint64_t dropped_filter_bits(const detail::Config& config) const;

  /// A generic event gets the code that the driver gives it. If that is not known, `config` is 0.
  [[nodiscard]] RuleQuery query_for(const Encoding& encoding) const;
  /// Why the driver refuses the event in any group, in words that follow the event's name; empty if no cause is known.
  /// A precise event with no period is taken to get one from the program that samples it.
  [[nodiscard]] std::string refusal(const Encoding& encoding) const;

 private:
  /// Those bits of the event's value for a shared register that the register does not have.
  [[nodiscard]] std::uint64_t stray_bits(const RuleQuery& query) const;

  const Pmu& pmu_;
  const std::vector<const catalog::CounterRule*>& rules_;
};

[[nodiscard]] inline std::string_view text_of(const catalog::CounterRule& rule) {
  return catalog::builtin_counter_rules().text(rule.text);
}

inline constexpr int first_fixed_counter = 32;

/// "fixed 1, general 0-3" for a mask like `Traits::counters`.
[[nodiscard]] std::string counters_text(std::uint64_t counters);

}  // namespace pmucat::machine
