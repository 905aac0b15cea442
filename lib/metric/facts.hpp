// What pmu-stat records of its machine.
#pragma once

#include <pmucat/metrics.hpp>

namespace pmucat::metric {

/// Every literal that is set or that the machine gives, in the syntax of `MetricOptions::set`: "smt_on=1,num_cores=8".
/// With it, counts can be evaluated on another machine.
[[nodiscard]] PMUCAT_API Result<std::string> facts_of(const Machine& machine, const MetricOptions& options);

}  // namespace pmucat::metric
