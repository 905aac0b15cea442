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

/// A plan for another machine leaves room for the watchdog, since its runs then count whatever the state is.
[[nodiscard]] Result<Settled> settle_conditions(const Machine& machine, const FitOptions& options, bool for_plan);

// How many general counters the running kernel has. A virtual machine may have fewer than its CPU model, and no file
// shows the number.

/// Asks an x86 kernel with one core PMU how large a group it accepts. The group is never enabled, so it disturbs no
/// other counter. Returns 0 if the kernel does not say, as when the user may not count.
[[nodiscard]] unsigned general_counters_of_host();

}  // namespace pmucat::fitting
