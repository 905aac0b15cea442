// What the C calls for metrics share.
#pragma once

#include <pmucat/metrics.h>
#include <pmucat/metrics.hpp>

#include "lib/c_api/owned_list.hpp"

struct pmucat_metric_list : pmucat::c_api::OwnedList<pmucat_metric> {};

namespace pmucat::c_api {

void fill_metrics(pmucat_metric_list& list, std::span<const Metric> metrics);

Result<MetricOptions> metric_options_of(const pmucat_metric_options* options, std::size_t size);

/// Writes `out`, or else reports why there is no value. Returns the code.
int report_value(const MetricValue& value, pmucat_metric_value& out, pmucat_error* error) noexcept;

}  // namespace pmucat::c_api
