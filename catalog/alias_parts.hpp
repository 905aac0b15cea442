// Aliases into which a driver splits one event, so that their sum counts that event.
#pragma once

#include <span>

namespace pmucat::catalog {

struct AliasPart {
  char alias[32];
  char whole[32];
};

/// From arch/x86/events/intel/uncore_snbep.c: a memory channel's two subchannels.
inline constexpr AliasPart alias_parts[] = {{"cas_count_read_sch0", "cas_count_read"},
                                            {"cas_count_read_sch1", "cas_count_read"},
                                            {"cas_count_write_sch0", "cas_count_write"},
                                            {"cas_count_write_sch1", "cas_count_write"}};

[[nodiscard]] inline std::span<const AliasPart> builtin_alias_parts() { return alias_parts; }

}  // namespace pmucat::catalog
