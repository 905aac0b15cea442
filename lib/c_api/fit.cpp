#include <pmucat/fit.h>
#include <pmucat/fit.hpp>

#include "lib/c_api/owned_list.hpp"

struct pmucat_fit_result : pmucat::c_api::OwnedList<pmucat_placement> {
  pmucat_verdict verdict{};
};

namespace {

static_assert(static_cast<int>(pmucat::Fits::yes) == PMUCAT_FITS_YES &&
              static_cast<int>(pmucat::Fits::unknown) == PMUCAT_FITS_UNKNOWN);

std::string joined_by(char separator, const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? 0 : 1, separator).append(part);
  return text;
}

void fill_fit(pmucat_fit_result& result, const pmucat::Fit& fit) {
  result.verdict.fits = static_cast<pmucat_fits>(fit.fits);
  result.verdict.reason = result.keep(fit.reason);
  result.verdict.split = result.keep(joined_by(',', fit.split));
  result.verdict.notes = result.keep(joined_by('\n', fit.notes));
  for (const pmucat::PmuFit& pmu : fit.pmus) {
    for (const auto& [event, counter] : pmu.placements)
      result.add({result.keep(pmu.pmu), result.keep(event), result.keep(counter)});
  }
}

pmucat::Result<pmucat::Fit> fit_with_flags(const pmucat::Machine& machine, const char* events, unsigned flags,
                                           unsigned counters) {
  pmucat::FitOptions options{.counters = counters};
  // Takes one flag of the pair, so that its opposite is left over as an error.
  const auto take = [&flags](unsigned on, unsigned off, std::optional<bool>& state) {
    if ((flags & (on | off)) != 0) state = (flags & on) != 0;
    flags &= ~(state == true ? on : off);
  };
  take(PMUCAT_SMT_ON, PMUCAT_SMT_OFF, options.smt);
  take(PMUCAT_WATCHDOG_ON, PMUCAT_WATCHDOG_OFF, options.watchdog);
  if (flags != 0)
    return pmucat::Error{pmucat::Code::invalid_argument, "the flags are unknown or contradict each other"};
  return pmucat::fit(machine, events, options);
}

}  // namespace

pmucat_fit_result* pmucat_fit(const pmucat_machine* machine, const char* events, unsigned flags, unsigned counters,
                              pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr || events == nullptr ? pmucat::c_api::null_argument("machine and events")
                                                   : fit_with_flags(machine->machine, events, flags, counters);
  };
  return pmucat::c_api::list_of<pmucat_fit_result>(error, body, fill_fit);
}

void pmucat_fit_result_free(pmucat_fit_result* result) { delete result; }

const pmucat_verdict* pmucat_fit_result_verdict(const pmucat_fit_result* result) {
  return result != nullptr ? &result->verdict : nullptr;
}

size_t pmucat_fit_result_size(const pmucat_fit_result* result) { return pmucat::c_api::size_of(result); }

const pmucat_placement* pmucat_fit_result_at(const pmucat_fit_result* result, size_t index) {
  return pmucat::c_api::item_at(result, index);
}
