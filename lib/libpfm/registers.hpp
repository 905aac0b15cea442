// An event as the values of the PMU's own registers, for PFM_OS_NONE.
#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>

#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {

inline constexpr int most_registers = 3;
using Registers = boost::container::static_vector<std::uint64_t, most_registers>;

/// Whether the PMU's event-select register has bits for the privilege levels.
[[nodiscard]] bool has_level_bits(const Pmu& pmu);

/// The event-select register, then any extra register or filters. Empty if the string asks for something that only
/// perf_event can do, such as a period.
[[nodiscard]] Registers registers_of(const Answer& answer);

}  // namespace pmucat::libpfm
