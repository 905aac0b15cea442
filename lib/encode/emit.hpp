// The third step: from an event on a PMU and a request to the bits of an Encoding.
#pragma once

#include "lib/encode/encode.hpp"
#include "lib/encode/request.hpp"
#include "lib/encode/resolve.hpp"

#include <pmucat/encoding.hpp>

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

// The kernel schedules a group on one PMU. Events that belong to none, such as software events, may join any group.

/// Appends one group for each PMU, out of `all` the encodings of the events in braces. `flags` are the group's own.
Result<void> form_groups(std::span<const Encoding> all, const Request& flags, Encodings& out);

// Events that count only what passes a filter in config1, such as the states of a cache line or an opcode.

[[nodiscard]] inline bool has_filters(const machine::PmuEvent& event) {
  return event.entry != nullptr && event.pmu->catalog.traits_of(*event.entry).filters != 0;
}

/// Clears the filters that the user has set an alternative to: `filter_loc=1` clears `filter_rem`, unless that is
/// given too. `given` has the bits of config1 that the user gave.
void clear_replaced_filters(const machine::PmuEvent& event, std::uint64_t given, Encoding& encoding);

/// Fails if the finished encoding leaves a filter of the event empty, so that it would match nothing, or has one
/// that the driver would drop.
Result<void> check_filters(const machine::PmuEvent& event, Span span, const Encoding& encoding);

// On an uncore PMU, libpfm's modifiers stand for fields that depend on the PMU and the event:
// data/libpfm/modifiers.json.

/// As `apply_settings`, for a PMU that is not a core's: each such modifier sets the fields that it means for this
/// event.
Result<void> apply_uncore_settings(const machine::PmuEvent& event, const Settings& settings, Span span,
                                   Encoding& encoding);

// Fields that a PMU has, and that the kernel does not honour on some of its events.

/// Intel's drivers know an event that no general counter has by a code that the hardware lacks: 0 on a core, with the
/// counter in the umask, and 0xff elsewhere.
[[nodiscard]] bool is_pseudo_code(const machine::Pmu& pmu, std::uint64_t config);

/// A quick first look for that. Where it is false, only config1 can be ignored.
[[nodiscard]] inline bool may_be_pseudo_event(const Encoding& encoding) {
  return (encoding.config[0] & 0xff) == (encoding.core ? 0 : 0xff);
}

/// Why the user's value in `named` would be ignored, or would make a named event another; null if it is of use.
/// `encoding` has all the user's values, and `own_fields` was its `source.fields` before them.
[[nodiscard]] const char* why_no_effect(const machine::PmuEvent& event, std::uint64_t own_fields,
                                        const Encoding& encoding, const machine::NamedField& named);

}  // namespace pmucat::encode
