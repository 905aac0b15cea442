// Reads Arm's telemetry specifications. Each is one JSON file with the events and metrics of one revision of a core.
#pragma once

#include "codegen/tables/metrics.hpp"
#include "codegen/tables/source.hpp"

namespace pmucat::codegen {

[[nodiscard]] bool is_arm_specification(const std::string& path);

/// A model for each core that `path` describes. It is one specification, or a folder, and there may be none in it.
[[nodiscard]] std::vector<Listing> list_arm_specifications(const std::string& path);

void add_arm_metrics(const std::string& path, const WantsModel& wants, std::vector<MetricList>& lists);

}  // namespace pmucat::codegen
