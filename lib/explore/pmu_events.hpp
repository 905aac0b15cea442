// The names that the tables give a PMU.
#pragma once

#include <pmucat/encoding.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "lib/encode/meaning.hpp"

namespace pmucat::explore {

/// The rows that a name reaches on this PMU, by table and then by name. libpfm's own come only if asked for.
[[nodiscard]] std::vector<encode::Meaning> table_events(const machine::Pmu& pmu, bool libpfm_names = false);

/// Those of them that have the event code in `config`; all, if the PMU has no field for one.
[[nodiscard]] std::vector<encode::Meaning> events_with_code(const machine::Pmu& pmu, const detail::Config& config);

/// The aliases in sysfs that no row of the vendor's hides.
[[nodiscard]] std::vector<encode::Meaning> alias_events(const machine::Pmu& pmu);

/// Empty if the PMU cannot express the event.
[[nodiscard]] std::optional<Encoding> encoding_of(const encode::Meaning& meaning);

/// The name that a PMU shares with its other instances.
[[nodiscard]] std::string_view kind_of(const machine::Pmu& pmu);

/// The name of the model whose table the PMU has; empty if none.
[[nodiscard]] std::string_view model_of(const machine::Pmu& pmu);

inline constexpr int first_fixed_counter = 32;

/// "fixed 1, general 0-3" for a mask like `Traits::counters`.
[[nodiscard]] std::string counters_text(std::uint64_t counters);

}  // namespace pmucat::explore
