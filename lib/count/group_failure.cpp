#include "lib/count/kernel_group.hpp"

#include <pmucat/fit.hpp>

namespace pmucat::count {
namespace {

/// What pmu-fit says against the group on its PMU; empty if it says nothing.
std::string reason_from_tables(const Events& group, Failure failure) {
  // The kernel tries a new group on an empty PMU, so the watchdog is not why it refused one.
  const auto result = fit(group, {.watchdog = failure == Failure::too_large ? std::optional(false) : std::nullopt});
  return result && result->fits == Fits::no ? result->reason : "";
}

std::string general_reason(Failure failure) {
  switch (failure) {
    case Failure::too_large:
      return " needs more counters than the PMU has; split the group, or add :W after its braces";
    case Failure::lost:
      return " is pinned, and other pinned events hold the counters; count fewer, or leave out :D";
    case Failure::never_ran:
      break;
  }
  return " never got the PMU; count fewer events, count for longer, or run 'sysctl kernel.nmi_watchdog=0'";
}

}  // namespace

std::string explain_group_failure(const Events& group, Failure failure) {
  const std::string subject = group.size() == 1 ? "it" : "its group of " + std::to_string(group.size());
  const std::string reason = reason_from_tables(group, failure);
  if (reason.empty()) return subject + general_reason(failure);
  return subject + " does not fit: " + reason + "; split the group as pmu-fit shows" +
         (failure == Failure::too_large ? ", or add :W after its braces" : "");
}

}  // namespace pmucat::count
