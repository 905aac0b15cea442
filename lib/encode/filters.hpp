// Events that count only what passes a filter in config1, such as the states of a cache line or an opcode.
#pragma once

#include <pmucat/encoding.hpp>

#include "lib/machine/pmu_event.hpp"

namespace pmucat::encode {

/// Clears the filters that the user has set an alternative to: `filter_loc=1` clears `filter_rem`, unless that is
/// given too. `given` has the bits of config1 that the user gave.
void clear_replaced_filters(const machine::PmuEvent& event, std::uint64_t given, Encoding& encoding);

/// Fails if the finished encoding leaves a filter of the event empty, so that it would match nothing.
Result<void> check_filters(const machine::PmuEvent& event, Span span, const Encoding& encoding);

}  // namespace pmucat::encode
