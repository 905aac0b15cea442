#include "lib/read/host.hpp"

#include <pmucat/detail/arm_events.hpp>

#include <string>

#include "lib/os/kernel.hpp"

namespace pmucat::reading {
namespace {

#ifdef __aarch64__
constexpr bool is_arm64 = true;
#else
constexpr bool is_arm64 = false;
#endif

/// Every PMUv3 has `cpu_cycles`. Without it, the folder is another kind of PMU's, and says nothing of these events.
Result<bool> leaves_out(const std::string& pmu, std::string_view alias) {
  auto is_pmuv3 = os::pmu_has_file(pmu, "events/cpu_cycles");
  if (!is_pmuv3 || !*is_pmuv3) return is_pmuv3;
  const auto listed = os::pmu_has_file(pmu, "events/" + std::string(alias));
  if (!listed) return listed.error();
  return !*listed;
}

}  // namespace

Result<void> check_arm_event(const Encoding& encoding) {
  if (!is_arm64 || !encoding.core) return {};
  const std::string_view alias = detail::arm_event_name(encoding.config[0]);
  if (alias.empty()) return {};

  // A raw code may go to any of the core PMUs.
  std::string lacking;
  const auto pmus = os::core_pmu_names();
  if (!pmus) return pmus.error();
  for (const std::string& pmu : *pmus) {
    if (!pmu.starts_with("armv")) continue;
    const auto type = os::type_of_pmu(pmu);
    if (!type) return type.error();
    if (encoding.type != PERF_TYPE_RAW && *type != encoding.type) continue;
    const auto left_out = leaves_out(pmu, alias);
    if (!left_out) return left_out.error();
    if (!*left_out) return {};
    lacking = pmu;
  }
  if (lacking.empty()) return {};
  return Error{Code::not_on_this_cpu,
               "this CPU's " + lacking + " lacks " + std::string(alias) +
                   ", and would count 0; the PMU's events folder in sysfs lists what it has",
               encoding.span};
}

}  // namespace pmucat::reading
