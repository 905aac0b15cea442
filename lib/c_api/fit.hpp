// What the C calls for fitting, planning and metrics share.
#pragma once

#include <pmucat/fit.h>
#include <pmucat/fit.hpp>

#include <climits>

#include "lib/c_api/boundary.hpp"

namespace pmucat::c_api {

/// `smt` and `watchdog` are a caller's members, and may hold any number.
inline Result<FitOptions> fit_options_of(const pmucat_setting& smt, const pmucat_setting& watchdog,
                                         std::size_t counters) {
  if (std::max(number_in(smt), number_in(watchdog)) > PMUCAT_SETTING_OFF)
    return Error{Code::invalid_argument, "smt and watchdog must be one of PMUCAT_SETTING_*"};
  const auto state_of = [](pmucat_setting setting) {
    return setting == PMUCAT_SETTING_AUTOMATIC ? std::nullopt : std::optional(setting == PMUCAT_SETTING_ON);
  };
  return FitOptions{state_of(smt), state_of(watchdog),
                    static_cast<unsigned>(std::min<std::size_t>(counters, UINT_MAX))};
}

}  // namespace pmucat::c_api
