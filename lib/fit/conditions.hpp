// The state of the machine that decides what fits: given by the caller, read from the machine, or assumed.
#pragma once

#include <pmucat/fit.hpp>

#include <string>
#include <vector>

#include "lib/fit/demand.hpp"

namespace pmucat::fitting {

/// SMT or the watchdog.
struct Switch {
  std::string name;
  bool Conditions::* member;
  bool assumed = false;
};

struct Settled {
  Conditions conditions;
  std::vector<Switch> switches;
  std::vector<Note> notes;  ///< What was read or assumed
};

[[nodiscard]] Result<Settled> settle_conditions(const Machine& machine, const FitOptions& options);

}  // namespace pmucat::fitting
