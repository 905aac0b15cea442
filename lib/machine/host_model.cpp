#include "lib/machine/host_model.hpp"

#include <string>
#include <vector>

#include "catalog/cpu.hpp"
#include "lib/os/cpu_id.hpp"
#include "lib/os/kernel.hpp"

namespace pmucat::machine {
namespace {

/// An id for each kind of core. Only on arm64 do they differ, and there each kind has a PMU with a `cpus` file.
std::vector<std::string> host_core_ids(std::string_view cpus) {
  const std::string first = os::arm64_id(os::host_sysfs, cpus.empty() ? "0-3" : cpus);
  if (first.empty()) return {os::host_cpu_id()};
  std::vector<std::string> ids = {first};
  if (!cpus.empty()) return ids;
  const auto pmus = os::core_pmu_names();
  if (!pmus) throw os::ReadFailure(pmus.error());
  for (const std::string& pmu : *pmus) {
    const auto own = os::read_text(os::pmu_folder(pmu) + "/cpus", os::OnIoError::raise);
    if (own) ids.push_back(os::arm64_id(os::host_sysfs, *own));
  }
  return ids;
}

}  // namespace

Result<void> check_cpu_is(std::string_view id, std::string_view model) {
  const catalog::Catalog& known = catalog::builtin_cpus();
  const catalog::Cpu cpu = catalog::find_cpu(known, id);
  // Null for a model that only the user's tables have.
  const catalog::Model* named = catalog::find_model(known, model);
  const bool listed = cpu.rule != nullptr && !cpu.rule->guess;
  // Every core with Arm's standard PMU has the architecture's codes.
  const bool must_match = listed && model != catalog::arm_architecture;
  const bool may_be = must_match ? cpu.model == named : named == nullptr || catalog::could_be(known, id, *named);
  if (may_be || id.empty()) return {};
  return Error{Code::not_on_this_cpu, "the codes of " + std::string(model) +
                                          " mean something else on this CPU, which is " +
                                          std::string(listed ? known.text(cpu.model->name) : id) +
                                          "; name no model, and this CPU's own events are used"};
}

Result<void> check_host_is(std::string_view model, std::string_view cpus) {
  return os::catch_read_failure([&]() -> Result<void> {
    for (const std::string& id : host_core_ids(cpus)) {
      if (auto same = check_cpu_is(id, model); !same) return same;
    }
    return {};
  });
}

}  // namespace pmucat::machine
