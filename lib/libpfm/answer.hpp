// From a client's event string to one encoding, with libpfm's defaults and error numbers.
#pragma once

#include <string>
#include <string_view>

#include "lib/encode/encode.hpp"
#include "lib/libpfm/library.hpp"

namespace pmucat::libpfm {

/// A client's string, and what its prefix says.
struct Question {
  std::string_view text;     ///< As the encoder gets it
  const Pmu* pmu = nullptr;  ///< Null if no prefix names one
};

struct Answer {
  Question question;
  EventId id;  ///< Also set if only the event's attributes are at fault
  Encoding* encoding = nullptr;
  encode::Encodings all;    ///< `encoding` is one of these
  std::string with_prefix;  ///< Holds the question's text, if a prefix had to be added

  /// Whether the event's PMU can leave out privilege levels and guests. Uncore, RAPL and msr PMUs refuse to.
  [[nodiscard]] bool has_levels() const {
    return !id.pmu->refuses_exclusion && (encoding->core || encoding->type.value_or(PERF_TYPE_MAX) < PERF_TYPE_MAX);
  }
};

/// Fills a fresh answer, and gives PFM_SUCCESS or a PFM_ERR_ number. `default_levels` holds PFM_PLM bits, for a string
/// that names no privilege level.
[[nodiscard]] int encode(const Library& library, std::string_view text, int default_levels, Answer& answer);

}  // namespace pmucat::libpfm
