#include "lib/machine/host_model.hpp"

#include <string>
#include <vector>

#include "catalog/cpu.hpp"
#include "lib/machine/cpu_id.hpp"
#include "lib/machine/files.hpp"

namespace pmucat::machine {
namespace {

/// An id for each kind of core. Only on arm64 do they differ, and there each kind has a PMU with a `cpus` file.
std::vector<std::string> host_core_ids(std::string_view cpus) {
  const std::string first = arm64_id("/sys", cpus.empty() ? "0-3" : cpus);
  if (first.empty()) return {host_cpu_id()};
  std::vector<std::string> ids = {first};
  if (!cpus.empty()) return ids;
  const std::string devices = "/sys/bus/event_source/devices/";
  const auto pmus = list_folder(devices, Use::kept);
  if (!pmus) return ids;
  for (const std::string& pmu : *pmus) {
    if (!pmu.starts_with("armv")) continue;
    if (const auto own = read_text(devices + pmu + "/cpus", Use::kept)) ids.push_back(arm64_id("/sys", *own));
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
  const bool may_be = listed ? cpu.model == named : named == nullptr || catalog::could_be(known, id, *named);
  if (may_be || id.empty()) return {};
  return Error{Code::not_on_this_cpu, "the codes of " + std::string(model) +
                                          " mean something else on this CPU, which is " +
                                          std::string(listed ? known.text(cpu.model->name) : id) +
                                          "; name no model, and this CPU's own events are used"};
}

Result<void> check_host_is(std::string_view model, std::string_view cpus) try {
  for (const std::string& id : host_core_ids(cpus)) {
    if (auto same = check_cpu_is(id, model); !same) return same;
  }
  return {};
} catch (const ReadFailure& failure) {
  return failure.error;
}

}  // namespace pmucat::machine
