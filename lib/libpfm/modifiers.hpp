// The modifiers that clients are shown among an event's attributes.
#pragma once

#include <vector>

#include "lib/libpfm/library.hpp"

namespace pmucat::libpfm {

using pmucat::encode::Modifier;

[[nodiscard]] bool takes_number(const Modifier& modifier, const Pmu& pmu);

/// Whether it sets a level or a part of the attr, and no field of the PMU's registers.
[[nodiscard]] bool sets_attr(const Modifier& modifier);

/// Those that the event takes with this `pfm_os_t`.
[[nodiscard]] std::vector<const Modifier*> modifiers_of(const Library& library, EventId id, int os);

}  // namespace pmucat::libpfm
