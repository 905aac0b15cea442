#include "tools/stat/group_failure.hpp"

namespace pmucat::stat_tool {

std::string explain_group_failure(const Machine& /*machine*/, std::string_view /*events*/,
                                  std::span<const Encoding> members, Failure failure) {
  const std::string subject = members.size() == 1 ? "it" : "its group of " + std::to_string(members.size());
  switch (failure) {
    case Failure::too_large:
      return subject + " needs more counters than the PMU has; split the group, or add :W after its braces";
    case Failure::lost:
      return subject + " is pinned, and other pinned events hold the counters; count fewer, or leave out :D";
    case Failure::never_ran:
      break;
  }
  return subject + " never got the PMU; count fewer events, count for longer, or run 'sysctl kernel.nmi_watchdog=0'";
}

}  // namespace pmucat::stat_tool
