// A group of a plan as a string that perf reads as we do.
#pragma once

#include "lib/fit/written_event.hpp"

namespace pmucat::fitting {

/// Events stay as they were written if that is perf's own spelling. `encodings` are those of the group, laid out as
/// by `Machine::encode_all`.
[[nodiscard]] std::string perf_string(std::span<const WrittenEvent> events, const Members& group,
                                      std::span<const Encoding> encodings);

}  // namespace pmucat::fitting
