// The metrics to compile in.
#pragma once

#include "catalog/portable.hpp"
#include "codegen/tables/metrics.hpp"

namespace pmucat::codegen {

/// The models' metrics from `tables`, or else from the tree `descriptions` if there is one; then
/// the project's own from `data_folder`.
[[nodiscard]] PackedMetrics gather_metrics(const std::string& data_folder, const std::string& descriptions,
                                           std::vector<std::string> tables, std::span<const Model> models,
                                           const Rules& rules);

/// The names of the events that portable events and metrics use, for the run-time loader.
[[nodiscard]] RuleFile list_portable_needs(const std::string& data_folder, const catalog::PortableEvents& portable);

}  // namespace pmucat::codegen
