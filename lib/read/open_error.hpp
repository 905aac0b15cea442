#pragma once

#include <pmucat/group.hpp>

namespace pmucat::reading {

/// The cause and the fix for an errno of perf_event_open. The encoding is bound to the host.
[[nodiscard]] Error open_error(const Encoding& encoding, const CounterTarget& target, int number);

/// `error`, with the name of its event in front.
[[nodiscard]] Error about(std::string_view name, Error error);

/// Whether a failure to open says that this machine lacks or forbids the event, and not that the event is at fault.
[[nodiscard]] bool is_lack_of_machine(const Error& error);

}  // namespace pmucat::reading
