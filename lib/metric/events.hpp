// The events that formulas name, and how to know them again in a file of counts.
#pragma once

#include <pmucat/machine.hpp>

#include <span>
#include <string>

#include "lib/metric/definitions.hpp"
#include "lib/metric/program.hpp"
#include "lib/syntax/event_text.hpp"

namespace pmucat::metric {

using syntax::spelling_key;

/// A formula's name as an event string: without escapes, with `/` for `@` and `instance` for `?`.
[[nodiscard]] std::string event_string(std::string_view name, std::uint64_t instance);

/// What an event string is on a core type. Its text is one that perf takes too.
[[nodiscard]] Input make_input(const Machine& machine, const Definitions& definitions, const std::string& event,
                               CoreType core_type);

/// Adds `:u`, unless the event names its levels, has none, or happens only in the kernel.
void limit_to_user_mode(Input& input);

/// For `has_event`. A generic event may be one that the driver refuses. A driver shows an alias such as `cycles-t` only
/// where its feature is on, so one that no sysfs confirms is taken to be absent.
[[nodiscard]] bool is_present(std::span<const Encoding> encodings);

/// A key that all strings which count one thing share. `in_user_mode` gives the key that they would have with `:u`.
[[nodiscard]] std::string encoding_key(std::span<const Encoding> encodings, bool in_user_mode = false);

}  // namespace pmucat::metric
