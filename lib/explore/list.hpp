#pragma once

#include <pmucat/list.hpp>

#include "lib/machine/pmu_event.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::explore {

/// Whether a user's word for a PMU means this one. An empty one means all.
[[nodiscard]] bool is_called(const machine::Pmu& pmu, std::string_view pattern);

/// All but the description.
[[nodiscard]] EventInfo info_of(const machine::PmuEvent& meaning, std::string_view name);

/// Gives the description of a table's event.
using Describe = std::string_view (*)(const machine::PmuEvent&);

/// The vendor's text for a table's row; empty if there is none. A program that calls this links the descriptions.
[[nodiscard]] std::string_view description_of(const machine::PmuEvent& meaning);

/// `describe` may be null. It is a parameter so that this file does not link the descriptions.
Result<std::vector<EventInfo>> list_matching(const machine::System& system, const EventFilter& filter,
                                             Describe describe);

/// A row for each concept, whether or not the core has it.
[[nodiscard]] std::vector<PortableInfo> portable_events_on(const machine::Pmu& core);

}  // namespace pmucat::explore
