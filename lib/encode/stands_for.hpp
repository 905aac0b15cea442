#pragma once

#include <pmucat/encoding.hpp>

#include <string>

namespace pmucat::encode {

/// What the driver counts for a generic event: "itlb_misses.stlb_hit" for Skylake's `iTLB-loads`, or the terms if no
/// event has just those bits. Empty for any other event, and if the driver's code is not known.
[[nodiscard]] std::string stands_for(const Encoding& encoding);

}  // namespace pmucat::encode
