// What an event needs of its PMU.
#pragma once

#include <pmucat/encoding.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/machine/pmu_rules.hpp"

namespace pmucat::fitting {

/// The bits of a mask of counters that are not fixed ones.
inline constexpr std::uint64_t all_general = 0xffff'ffff;

/// The state of the machine.
struct Conditions {
  bool smt = true;
  bool smt_in_firmware = false;  ///< With `smt` off, the kernel has only left the siblings offline
  bool watchdog = false;
  unsigned counters = 0;       ///< General counters of every PMU; 0 for the model's number
  unsigned core_counters = 0;  ///< The same for the core PMU alone
};

/// A value that must be in one of the registers of a kind, which all events of the PMU share.
struct RegisterNeed {
  std::string_view kind;
  std::uint64_t value = 0;
  std::uint64_t registers = 0;  ///< Bit N: the Nth can hold the value
};

struct Demand {
  std::string_view event;  ///< As it was written
  std::string refusal;     ///< See `PmuRules::refusal`
  std::uint64_t code = 0;
  std::uint64_t counters = 0;         ///< It takes one of these, as in `Traits::counters`
  std::uint64_t vendor_counters = 0;  ///< Those that the event's table allows; 0 if it does not say
  bool needs_no_counter = false;
  bool pair = false;      ///< On general counters it takes an even one and the next
  bool software = false;  ///< It is in the group, but not on this PMU
  bool sampled = false;   ///< It has a period or a frequency, or is precise and so needs one
  bool has_frequency = false;
  bool plain = true;  ///< It has no bit but its code's
  std::vector<RegisterNeed> registers;
  std::vector<Demand> alternatives;  ///< The same event under the other codes that the driver may give it

  // The rules of these kinds that are for it; null if none is.
  const catalog::CounterRule* forwarded = nullptr;
  const catalog::CounterRule* metric = nullptr;
  const catalog::CounterRule* partner = nullptr;
  const catalog::CounterRule* reload = nullptr;
  const catalog::CounterRule* doubt = nullptr;
};

/// The counters of one PMU under some conditions, in the best case or the worst.
class PmuCounters {
 public:
  PmuCounters(const machine::Pmu& pmu, const Conditions& conditions, catalog::Case in_case);

  [[nodiscard]] Demand demand_of(const Encoding& encoding, std::string_view event) const;
  /// Empty if the watchdog is off or takes nothing of this PMU.
  [[nodiscard]] std::optional<Demand> watchdog() const;
  [[nodiscard]] std::uint64_t general() const { return general_; }

 private:
  /// `demand` with what the rules say of the code in `query`.
  [[nodiscard]] Demand with_code(Demand demand, const machine::RuleQuery& query) const;
  [[nodiscard]] std::uint64_t counters_for(const machine::RuleQuery& query, std::uint64_t vendor_counters) const;
  [[nodiscard]] std::vector<RegisterNeed> registers_for(const machine::RuleQuery& query) const;
  [[nodiscard]] std::vector<std::uint64_t> other_codes(const machine::RuleQuery& query) const;
  [[nodiscard]] std::uint64_t stated_for(const catalog::Entry& entry) const;
  [[nodiscard]] std::uint64_t stated_for(const Encoding& encoding) const;
  [[nodiscard]] std::uint64_t guess_from_table(const detail::Config& config) const;

  const machine::Pmu& pmu_;
  machine::PmuRules rules_;
  Conditions conditions_;
  catalog::Case case_;
  bool doubled_ = false;  ///< It has the counters of both threads of a core
  std::uint64_t general_ = 0;
  mutable std::optional<bool> table_states_counters_;  ///< Empty until it is needed
};

}  // namespace pmucat::fitting
