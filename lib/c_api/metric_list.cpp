#include "lib/c_api/fit.hpp"
#include "lib/c_api/metrics.hpp"
#include "lib/c_api/views.hpp"

namespace pmucat::c_api {

void fill_metrics(pmucat_metric_list& list, std::span<const Metric> metrics) {
  for (const Metric& metric : metrics) {
    pmucat_metric& view = add_view(list, metric);
    if (!metric.error) continue;
    pmucat_error& error = list.hold(pmucat_error{});
    report(*metric.error, &error);
    view.error = &error;
  }
}

Result<MetricOptions> metric_options_of(const pmucat_metric_options* options, std::size_t size) {
  const auto given = options_of<offsetof(pmucat_metric_options, user_only) + sizeof(bool)>(options, size);
  if (!given) return given.error();
  const auto fit = fit_options_of(given->smt, given->watchdog, given->counters);
  if (!fit) return fit.error();
  return MetricOptions{
      .set = or_empty(given->set), .with_parents = given->with_parents, .fit = *fit, .user_only = given->user_only};
}

int report_value(const MetricValue& value, pmucat_metric_value& out, pmucat_error* error) noexcept {
  if (!value.value) return report(Code::no_value, value.reason.data(), error);
  out = {*value.value, value.over_threshold ? int{*value.over_threshold} : -1, value.multiplexed, value.impossible,
         value.user_mode};
  return PMUCAT_OK;
}

}  // namespace pmucat::c_api

pmucat_metric_list* pmucat_list_metrics(const pmucat_machine* machine, const char* const* words, size_t count,
                                        pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<std::vector<pmucat::Metric>> {
    if (machine == nullptr || (words == nullptr && count != 0) || std::count(words, words + count, nullptr) != 0) {
      return pmucat::c_api::null_argument("machine and words");
    }
    return pmucat::list_metrics(machine->machine, std::vector<std::string>(words, words + count));
  };
  return pmucat::c_api::list_of<pmucat_metric_list>(error, body, pmucat::c_api::fill_metrics);
}

pmucat_metric_list* pmucat_find_metrics(const pmucat_machine* machine, const char* names,
                                        const pmucat_metric_options* options, size_t size, pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<std::vector<pmucat::Metric>> {
    if (machine == nullptr || names == nullptr) return pmucat::c_api::null_argument("machine and names");
    const auto given = pmucat::c_api::metric_options_of(options, size);
    if (!given) return given.error();
    return pmucat::find_metrics(machine->machine, names, *given);
  };
  return pmucat::c_api::list_of<pmucat_metric_list>(error, body, pmucat::c_api::fill_metrics);
}

void pmucat_metric_list_free(pmucat_metric_list* list) { delete list; }

size_t pmucat_metric_list_size(const pmucat_metric_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_metric* pmucat_metric_list_at(const pmucat_metric_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}
