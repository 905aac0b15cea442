// The third step: from an event on a PMU and a request to the bits of an Encoding.
#pragma once

#include "lib/encode/encode.hpp"
#include "lib/encode/request.hpp"
#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

/// Appends an encoding for each target.
Result<void> emit(const Resolved& resolved, const Request& request, Encodings& out);

/// Adds what the event's name says to a copy of its PMU's `blank()`. `span` is the name's place, for errors.
Result<void> emit_event(const machine::PmuEvent& event, Span span, Encoding& encoding);

/// Lays the user's settings over that, and fails if an alias's parameter is still without a value.
Result<void> apply_settings(const machine::PmuEvent& event, const Settings& settings, Span span, Encoding& encoding);

/// Applies the settings, with libpfm's modifiers on an uncore PMU, and fails if a filter is left empty.
Result<void> finish_event(const machine::PmuEvent& event, const Settings& settings, Span span, Encoding& encoding);

/// The event with nothing asked of it. Empty if the PMU cannot express it.
[[nodiscard]] std::optional<Encoding> encoding_of(const machine::PmuEvent& event);

}  // namespace pmucat::encode
