// Reads the definitions of metrics from a vendor's tree or a user's file. Formulas stay text.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "catalog/metrics.hpp"
#include "codegen/tables/rules.hpp"

namespace pmucat::codegen {

/// The embedded rule file that lists the events of portable events and metrics, with spaces between them.
inline constexpr std::string_view portable_needs_name = "portable-needs";

/// See catalog::MetricSet. The records have Linux's keys.
struct MetricList {
  catalog::MetricKind kind = catalog::MetricKind::user;
  std::string models;
  std::vector<Record> records;
};

/// Whether to read the metrics of the model that has these space-separated names.
using WantsModel = std::function<bool(std::string_view names)>;

/// The metrics of each path, which is a tree or one JSON file. The last path's come first, since they win.
[[nodiscard]] std::vector<MetricList> read_metrics(std::span<const std::string> paths, const Rules& rules,
                                                   const WantsModel& wants);

/// The arrays of a catalog::MetricTables.
struct PackedMetrics {
  std::vector<catalog::MetricSet> sets;
  std::vector<catalog::MetricRow> rows;
  std::string strings;
};

[[nodiscard]] PackedMetrics pack_metrics(std::span<const MetricList> lists);

}  // namespace pmucat::codegen
