// The definitions of metrics, compiled in or loaded at run time. The layout is private: it may change in any release.
#pragma once

#include <span>
#include <string_view>

#include "catalog/schema.hpp"

namespace pmucat::catalog {

/// One entry of a file of metrics. Each member is an offset in `MetricTables::strings`.
struct MetricRow {
  Text name;
  Text formula;
  Text threshold;
  Text scale_unit;  ///< A multiplier, then a unit: "100%"
  Text groups;      ///< With `;` between them
  Text pmu;         ///< The core type that it is for; empty for any
  Text compat;      ///< If not empty, a regex that some PMU's sysfs `identifier` must match
  Text description;
  Text sample_with;  ///< The vendor's events for finding the code behind the value, with `;` between them
};

enum class MetricKind : std::uint8_t {
  user,
  vendor,
  soc,         ///< Of systems on a chip; each row has a `compat`
  common,      ///< What Linux gives to every CPU
  portable,    ///< The project's own
  latency,     ///< No metrics: an event's name, and its mean retire latency as the formula
  fault,       ///< No metrics: a vendor's metric is wrong if it has this name and its formula holds this text
  correction,  ///< No metrics: in formulas of the metrics that match this name, `threshold` replaces this text
  stand_in,    ///< No metrics: an event to sample with that starts with this name may start with one of `sample_with`
};

struct MetricSet {
  Text models;  ///< Space-separated; empty for every CPU
  Range rows;
  MetricKind kind;
};

struct MetricTables {
  std::span<const MetricSet> sets;
  std::span<const MetricRow> rows;
  const char* strings = "";

  [[nodiscard]] std::string_view text(Text offset) const { return strings + offset; }
  [[nodiscard]] std::span<const MetricRow> rows_of(const MetricSet& set) const {
    return rows.subspan(set.rows.first, set.rows.count);
  }
};

/// They are an object file of their own, so only a program that calls this links them.
[[nodiscard]] MetricTables builtin_metrics();

}  // namespace pmucat::catalog
