// From a client's event string to an encoding, with libpfm's defaults and error numbers.
#pragma once

#include <string>
#include <string_view>

#include "lib/libpfm/library.hpp"

namespace pmucat::libpfm {

struct Answer {
  int status = 0;  ///< PFM_SUCCESS or a PFM_ERR_ number
  EventId id;      ///< Also set if only the event's attributes are at fault
  Encoding encoding;
  std::string qualified;  ///< The string with its PMU and the defaults that were applied
};

/// `default_levels` holds PFM_PLM bits, for a string that names no privilege level.
[[nodiscard]] Answer encode(const Library& library, std::string_view text, int default_levels);

}  // namespace pmucat::libpfm
