// Strings whose prefix names another model than the host's, as `power10::PM_CYC` does on x86.
#pragma once

#include <pmucat/machine.hpp>

#include <optional>
#include <string_view>

namespace pmucat::encode {

/// The first such model in the string. Empty if there is none, or if the user has chosen the system's CPU.
[[nodiscard]] std::string_view other_model_in(const machine::System& system, std::string_view text);

/// A Machine for that model, with no sysfs, for tools that answer about events and open none. `host` keeps it alive.
[[nodiscard]] PMUCAT_API std::optional<Machine> other_machine_for(const Machine& host, std::string_view text);

}  // namespace pmucat::encode
