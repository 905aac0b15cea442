// Ties an encoding to the running kernel, just before it is opened.
#pragma once

#include <pmucat/encoding.hpp>

namespace pmucat::reading {

/// The encoding with its `type`, from sysfs if it has none, and with `core` set if the type says so.
/// Every event passes here before it is opened, so this is where another model's codes are refused.
[[nodiscard]] Result<Encoding> bind_to_host(Encoding encoding);

// An Arm PMU opens any event number, and counts 0 for one that it lacks. Only sysfs tells the two apart.

/// `Code::not_on_this_cpu` if the encoding, which has its type, is of an architectural event that its PMU leaves out.
[[nodiscard]] Result<void> check_arm_event(const Encoding& encoding);

}  // namespace pmucat::reading
