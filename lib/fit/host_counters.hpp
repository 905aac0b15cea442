// How many general counters the running kernel has. A virtual machine may have fewer than its CPU model, and no file
// shows the number.
#pragma once

namespace pmucat::fitting {

/// Asks an x86 kernel with one core PMU how large a group it accepts. The group is never enabled, so it disturbs no
/// other counter. Returns 0 if the kernel does not say, as when the user may not count.
[[nodiscard]] unsigned general_counters_of_host();

}  // namespace pmucat::fitting
