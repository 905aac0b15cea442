// Apart from metric_plan.cpp, so that a program that counts for itself does not link the reader of counts.
#include "lib/c_api/metrics.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_metric_report : pmucat::c_api::OwnedList<pmucat_metric_row> {
  pmucat::MetricReport report;
  pmucat_metric_list metrics;
};

namespace {

void fill_metric_report(pmucat_metric_report& handle, pmucat::MetricReport& made) {
  const pmucat::MetricReport& report = handle.report = std::move(made);
  pmucat::c_api::fill_metrics(handle.metrics, report.metrics);
  for (const pmucat::MetricRow& row : report.rows) add_view(handle, row);
}

}  // namespace

pmucat_metric_report* pmucat_evaluate_metrics(const pmucat_machine* machine, const char* names, const char* counts,
                                              size_t length, const pmucat_metric_options* options, size_t size,
                                              pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::MetricReport> {
    if (machine == nullptr || names == nullptr || counts == nullptr) {
      return pmucat::c_api::null_argument("machine, names and counts");
    }
    const auto given = pmucat::c_api::metric_options_of(options, size);
    if (!given) return given.error();
    return pmucat::evaluate_metrics(machine->machine, names, {counts, length}, *given);
  };
  return pmucat::c_api::list_of<pmucat_metric_report>(error, body, fill_metric_report);
}

void pmucat_metric_report_free(pmucat_metric_report* report) { delete report; }

const pmucat_metric_list* pmucat_metric_report_metrics(const pmucat_metric_report* report) {
  return report != nullptr ? &report->metrics : nullptr;
}

size_t pmucat_metric_report_size(const pmucat_metric_report* report) { return pmucat::c_api::size_of(report); }

const pmucat_metric_row* pmucat_metric_report_at(const pmucat_metric_report* report, size_t index) {
  return pmucat::c_api::item_at(report, index);
}

int pmucat_metric_report_value(const pmucat_metric_report* report, size_t row, size_t metric,
                               pmucat_metric_value* value, pmucat_error* error) {
  using namespace pmucat;
  if (report == nullptr || value == nullptr) {
    return c_api::report(Code::invalid_argument, "report and value must not be NULL", error);
  }
  if (row >= report->items.size() || metric >= report->metrics.items.size()) {
    return c_api::report(Code::invalid_argument, "the index is past the report's rows or metrics", error);
  }
  return c_api::report_value(report->report.rows[row].values[metric], *value, error);
}
