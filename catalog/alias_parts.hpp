// Aliases into which a driver splits one event, so that their sum counts that event.
#pragma once

#include <span>

namespace pmucat::catalog {

struct AliasPart {
  char alias[32];  ///< "cas_count_read_sch0"
  char whole[32];  ///< "cas_count_read"
};

/// From `PartOf` in data/rules/driver-aliases.json.
[[nodiscard]] std::span<const AliasPart> builtin_alias_parts();

}  // namespace pmucat::catalog
