// Marks the events whose codes are not enough to count them, as data/rules/filters.json and refusals.json say.
#pragma once

#include "codegen/tables/model.hpp"
#include "codegen/tables/rules.hpp"

namespace pmucat::codegen {

/// Gives each event the filters that it uses, with their defaults, and the reason why it is refused if it is.
/// The rules go by an event's bits, so they hold for any source of tables. A second call changes only new events.
void apply_filters_and_refusals(Model& model, const Rules& rules);

}  // namespace pmucat::codegen
