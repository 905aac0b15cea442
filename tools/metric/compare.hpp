// Which metrics each of several CPUs has.
#pragma once

#include <pmucat/metrics.hpp>

#include <span>

namespace pmucat::metric_tool {

/// Prints a row for each metric, and a column for each machine under its name in `cpus`. With no `names`, the rows are
/// the portable metrics that belong to a group. Returns the exit status, which is 1 if no CPU knows one of the names.
int compare(std::span<const Machine> machines, std::span<const std::string> cpus, std::string names,
            const MetricOptions& options, bool json);

}  // namespace pmucat::metric_tool
