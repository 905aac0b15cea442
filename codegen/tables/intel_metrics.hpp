// Reads the metrics of Intel's perfmon repository, and rewrites them in Linux's keys and perf's grammar.
#pragma once

#include "codegen/tables/json.hpp"
#include "codegen/tables/metrics.hpp"

namespace pmucat::codegen {

[[nodiscard]] bool is_intel_metric_file(const Document& document);

/// One of Intel's files of metrics, given without its tree. Like a user's file, it is for whatever CPU is chosen.
[[nodiscard]] MetricList read_intel_metric_file(const std::string& path);

/// Adds a list of metrics, and one of retire latencies, for each wanted model that has them.
void add_intel_metrics(const std::string& folder, const Rules& rules, const WantsModel& wants,
                       std::vector<MetricList>& lists);

}  // namespace pmucat::codegen
