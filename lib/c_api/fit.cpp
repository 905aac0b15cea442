#include "lib/c_api/fit.hpp"

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_fit_result : pmucat::c_api::OwnedList<pmucat_placement> {
  pmucat_verdict verdict{};
  std::vector<pmucat_pmu_fit> pmus;
};

namespace pmucat::c_api {
namespace {

static_assert(static_cast<int>(Fits::yes) == PMUCAT_FITS_YES && static_cast<int>(Fits::unknown) == PMUCAT_FITS_UNKNOWN);

void fill_fit(pmucat_fit_result& result, const Fit& fit) {
  result.verdict = view_of<pmucat_verdict>(fit, result);
  std::string split;
  for (const std::string& group : fit.split) split.append(split.empty() ? "" : ",").append(group);
  result.verdict.split = result.keep(split);
  result.verdict.split_count = fit.split.size();
  for (const PmuFit& pmu : fit.pmus) {
    result.pmus.push_back(view_of<pmucat_pmu_fit>(pmu, result));
    for (const Placement& placement : pmu.placements) add_view(result, placement);
  }
}

Result<FitOptions> read_fit_options(const pmucat_fit_options* options, std::size_t size) {
  const auto given = options_of<3 * sizeof(unsigned)>(options, size);
  if (!given) return given.error();
  return fit_options_of(given->smt, given->watchdog, given->counters);
}

}  // namespace

}  // namespace pmucat::c_api

pmucat_fit_result* pmucat_fit(const pmucat_machine* machine, const char* events, const pmucat_fit_options* options,
                              size_t size, pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::Fit> {
    if (machine == nullptr || events == nullptr) return pmucat::c_api::null_argument("machine and events");
    const auto wanted = pmucat::c_api::read_fit_options(options, size);
    if (!wanted) return wanted.error();
    return pmucat::fit(machine->machine, events, *wanted);
  };
  return pmucat::c_api::list_of<pmucat_fit_result>(error, body, pmucat::c_api::fill_fit);
}

pmucat_fit_result* pmucat_fit_encodings(const pmucat_encodings* encodings, const pmucat_fit_options* options,
                                        size_t size, pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::Fit> {
    if (encodings == nullptr) return pmucat::c_api::null_argument("encodings");
    const auto wanted = pmucat::c_api::read_fit_options(options, size);
    if (!wanted) return wanted.error();
    return pmucat::fit(encodings->events, *wanted);
  };
  return pmucat::c_api::list_of<pmucat_fit_result>(error, body, pmucat::c_api::fill_fit);
}

void pmucat_fit_result_free(pmucat_fit_result* result) { delete result; }

const pmucat_verdict* pmucat_fit_result_verdict(const pmucat_fit_result* result) {
  return result != nullptr ? &result->verdict : nullptr;
}

size_t pmucat_fit_result_size(const pmucat_fit_result* result) { return pmucat::c_api::size_of(result); }

const pmucat_placement* pmucat_fit_result_at(const pmucat_fit_result* result, size_t index) {
  return pmucat::c_api::item_at(result, index);
}

const pmucat_pmu_fit* pmucat_fit_result_pmu(const pmucat_fit_result* result, size_t index) {
  return result != nullptr && index < result->pmus.size() ? &result->pmus[index] : nullptr;
}
