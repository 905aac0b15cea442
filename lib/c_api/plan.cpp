#include <pmucat/plan.h>
#include <pmucat/plan.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/fit.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_plan_result : pmucat::c_api::OwnedList<pmucat_planned_run> {
  std::vector<std::optional<std::size_t>> run_of_set;
  pmucat_verdict verdict{};
  std::deque<pmucat_encodings> encodings;
  std::vector<pmucat_unplanned> unplanned;
};

namespace {

static_assert(pmucat::added_event == PMUCAT_ADDED_EVENT);

pmucat::Result<std::vector<std::size_t>> indices_in(const pmucat_event_set& set) {
  if (set.events == nullptr && set.size != 0) return pmucat::c_api::null_argument("the events of a set");
  return std::vector(set.events, set.events + set.size);
}

pmucat::Result<pmucat::PlanOptions> plan_options_of(const pmucat_plan_options* callers, std::size_t size) {
  constexpr std::size_t first_size = offsetof(pmucat_plan_options, counters) + sizeof(size_t);
  const auto copy = pmucat::c_api::options_of<first_size>(callers, size);
  if (!copy) return copy.error();
  const pmucat_plan_options& given = *copy;
  const auto fit = pmucat::c_api::fit_options_of(given.smt, given.watchdog, given.counters);
  if (!fit) return fit.error();
  const auto repeat = indices_in(given.repeat);
  if (!repeat) return repeat.error();
  if (given.sets == nullptr && given.set_count != 0) return pmucat::c_api::null_argument("sets");
  pmucat::PlanOptions options{*fit, *repeat};
  // One past the limit is enough to be refused.
  for (const pmucat_event_set& set : std::span(given.sets, std::min(given.set_count, pmucat::max_plan_events + 1))) {
    const auto indices = indices_in(set);
    if (!indices) return indices.error();
    options.sets.push_back(*indices);
  }
  return options;
}

void fill_plan(pmucat_plan_result& result, const pmucat::Plan& plan) {
  using pmucat::c_api::view_of;
  result.run_of_set = plan.run_of_set;
  result.verdict = view_of<pmucat_verdict>(plan, result);
  result.verdict.split = "";
  for (const pmucat::PlannedRun& run : plan.runs) {
    pmucat_planned_run& view = add_view(result, run);
    view.group_count = run.groups.size();
    view.encodings = &result.encodings.emplace_back();
    view.encodings->events = run.encodings;
  }
  for (const pmucat::Unplanned& left : plan.unplanned)
    result.unplanned.push_back(view_of<pmucat_unplanned>(left, result));
}

}  // namespace

pmucat_plan_result* pmucat_plan(const pmucat_machine* machine, const char* events, const pmucat_plan_options* options,
                                size_t size, pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::Plan> {
    if (machine == nullptr || events == nullptr) return pmucat::c_api::null_argument("machine and events");
    const auto wanted = plan_options_of(options, size);
    if (!wanted) return wanted.error();
    return pmucat::plan(machine->machine, events, *wanted);
  };
  return pmucat::c_api::list_of<pmucat_plan_result>(error, body, fill_plan);
}

pmucat_plan_result* pmucat_plan_encodings(const pmucat_encodings* encodings, const pmucat_plan_options* options,
                                          size_t size, pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::Plan> {
    if (encodings == nullptr) return pmucat::c_api::null_argument("encodings");
    const auto wanted = plan_options_of(options, size);
    if (!wanted) return wanted.error();
    return pmucat::plan(encodings->events, *wanted);
  };
  return pmucat::c_api::list_of<pmucat_plan_result>(error, body, fill_plan);
}

void pmucat_plan_result_free(pmucat_plan_result* result) { delete result; }

const pmucat_verdict* pmucat_plan_result_verdict(const pmucat_plan_result* result) {
  return result != nullptr ? &result->verdict : nullptr;
}

size_t pmucat_plan_result_size(const pmucat_plan_result* result) { return pmucat::c_api::size_of(result); }

const pmucat_planned_run* pmucat_plan_result_at(const pmucat_plan_result* result, size_t index) {
  return pmucat::c_api::item_at(result, index);
}

const pmucat_unplanned* pmucat_plan_result_unplanned(const pmucat_plan_result* result, size_t index) {
  return result != nullptr && index < result->unplanned.size() ? &result->unplanned[index] : nullptr;
}

const pmucat_planned_run* pmucat_plan_result_run_of_set(const pmucat_plan_result* result, size_t index) {
  if (result == nullptr || index >= result->run_of_set.size()) return nullptr;
  return pmucat_plan_result_at(result, result->run_of_set[index].value_or(SIZE_MAX));
}
