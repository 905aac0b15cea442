// The modifiers that clients are shown among an event's attributes.
#pragma once

#include <vector>

#include "lib/libpfm/library.hpp"

namespace pmucat::libpfm {

using pmucat::encode::Modifier;

[[nodiscard]] bool takes_number(const Modifier& modifier, const Pmu& pmu);

/// Whether it sets a level or a part of the attr, and no field of the PMU's registers.
[[nodiscard]] bool sets_attr(const Modifier& modifier);

/// Whether libpfm knows that the counters of an event with this form ignore the modifier.
[[nodiscard]] bool lacks_modifier(const Pmu& pmu, const Form& form, std::string_view key);

/// Those that the event takes with this `pfm_os_t`.
[[nodiscard]] std::vector<const Modifier*> modifiers_of(EventId id, int os);

}  // namespace pmucat::libpfm
