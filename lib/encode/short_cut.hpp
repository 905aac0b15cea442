// The commonest strings need no parsing: a vendor's name, alone or with perf's modifiers, on a CPU with one core type.
#pragma once

#include <pmucat/encoding.hpp>

#include "lib/machine/system.hpp"

namespace pmucat::encode {

/// Fills a fresh encoding as `encode_string` would. False for any other string, and for one that is to be refused.
[[nodiscard]] bool encode_short_cut(const machine::System& system, std::string_view text, Encoding& encoding);

}  // namespace pmucat::encode
