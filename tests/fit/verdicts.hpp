// Short ways to ask whether events fit.
#pragma once

#include <pmucat/fit.hpp>

#include "tests/support/encodings.hpp"

namespace pmucat::test {

inline const std::string fixed_three = "INST_RETIRED.ANY,CPU_CLK_UNHALTED.THREAD,CPU_CLK_UNHALTED.REF_TSC";
inline const std::string free_four =
    "BR_INST_RETIRED.ALL_BRANCHES,BR_MISP_RETIRED.ALL_BRANCHES,LONGEST_LAT_CACHE.MISS,LONGEST_LAT_CACHE.REFERENCE";
inline const std::string loads_four =
    "MEM_LOAD_RETIRED.L1_HIT,MEM_LOAD_RETIRED.L1_MISS,MEM_LOAD_RETIRED.L2_HIT,MEM_LOAD_RETIRED.L2_MISS";

inline Fit fit_on(const std::string& cpu, const std::string& events, const FitOptions& options = {}) {
  return fit(model(cpu), events, options).value();
}

inline Fits verdict(const std::string& cpu, const std::string& events, const FitOptions& options = {}) {
  return fit_on(cpu, events, options).fits;
}

inline std::vector<std::string> notes_in(const Fit& result) {
  std::vector<std::string> messages;
  messages.reserve(result.notes.size());
  for (const Note& note : result.notes) messages.push_back(note.message);
  return messages;
}

inline std::string times(int count, const std::string& event) {
  return count == 1 ? event : event + ',' + times(count - 1, event);
}

inline std::vector<std::string> counters_in(const Fit& result) {
  std::vector<std::string> counters;
  for (const Placement& placement : result.pmus.at(0).placements) counters.push_back(placement.counter);
  return counters;
}

}  // namespace pmucat::test
