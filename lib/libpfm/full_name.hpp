// `fstr`: an event's full name, with its PMU and every default.
#pragma once

#include <string>

#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {

/// As libpfm writes it for this `pfm_os_t`, if libpfm has the event and its words give the same bits here.
/// Otherwise the client's own words, with the default levels.
[[nodiscard]] std::string full_name(const Library& library, const Answer& answer, int os, int default_levels);

}  // namespace pmucat::libpfm
