#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// The table of this CPU for a PMU of which the kernel shows no instance; null if there is none.
const catalog::Table* table_without_pmu(const machine::System& system, std::string_view name) {
  const catalog::Catalog& catalog = system.catalog();
  const std::string prefixed = "uncore_" + std::string(machine::short_name(name));
  for (const catalog::Model* model : system.models()) {
    for (const catalog::Table& table : catalog.tables_of(*model)) {
      if (!machine::is_for_pmu(catalog, table, name) && !machine::is_for_pmu(catalog, table, prefixed)) continue;
      bool shown = false;
      system.for_each_pmu([&](const machine::Pmu& pmu) { shown |= std::ranges::count(pmu.tables, &table) != 0; });
      if (!shown) return &table;
    }
  }
  return nullptr;
}

}  // namespace

bool is_sysfs_only_pmu(std::string_view name) {
  // From the calls of perf_pmu_register in Linux 7.3.
  return catalog::matches_any(
      "ibs_op ibs_fetch intel_pt intel_bts amd_iommu* amdgpu* i915* xe_[0-9]* dmar[0-9]* dsa[0-9]* iax[0-9]* "
      "arm_spe* arm_dsu* arm_cspmu* arm_dmc620* arm_ni_* cs_etm hisi_ptt* dwc_rootport_* smmuv3_pmcg_* nvidia_*_pmu* "
      "cxl_pmu_mem* cpum_sf cpum_cf_diag hv_gpci vpa_pmu vpa_dtl kvm-hv kprobe uprobe",
      name);
}

Error absent_pmu(const machine::System& system, const catalog::Table& table, std::string_view subject, Span span) {
  const catalog::Catalog& catalog = system.catalog();
  const std::string pmu(catalog.text(table.pmu));
  if (system.sysfs().empty()) {
    return {Code::not_on_this_cpu,
            "only some CPUs of " + system.description() + " have " + pmu + ", and " + system.cpu() + " is not one",
            span};
  }
  const std::string need =
      subject.empty() ? system.description() + " has " + pmu : syntax::quoted(subject) + " counts on " + pmu;
  if (table.no_driver) return {Code::pmu_absent, need + ", but Linux's driver has no such PMU on this CPU", span};
  const std::string which = table.compat != 0 ? " with the identifier " + std::string(catalog.text(table.compat)) : "";
  const char* cause = table.core
                          ? "Linux is older than the CPU, no core of that type is online, or a virtual machine hides it"
                          : "it needs its driver loaded, and virtual machines seldom have it";
  return {Code::pmu_absent,
          need + ", but this kernel shows no such PMU" + which + " in " + system.sysfs() +
              "/bus/event_source/devices: " + cause,
          span};
}

Error unknown_pmu(const machine::System& system, std::string_view name, Span span) {
  if (const catalog::Table* table = table_without_pmu(system, name)) return absent_pmu(system, *table, "", span);
  syntax::Suggester suggester(name);
  std::vector<std::string> cores;
  system.for_each_pmu([&](const machine::Pmu& pmu) {
    const std::string_view full = pmu.name;
    const std::string_view base = full.substr(0, full.rfind('_'));
    if (machine::is_instance(full, base)) suggester.consider(base);
    suggester.consider(full);
    if (machine::short_name(name) == name)
      suggester.consider(machine::short_name(machine::is_instance(full, base) ? base : full));
    if (pmu.core) cores.push_back(pmu.name);
  });
  Error error{Code::unknown_pmu, "", span};
  if (!is_sysfs_only_pmu(name) || !system.sysfs().empty()) error.suggestions = suggester.best();
  if (catalog::same_name(name, "tool")) {
    error.message = "perf gives the events of 'tool' itself, with no counter, so they have no encoding";
  } else if (machine::matches_wildcard("cpu*", name) && system.models().empty() &&
             system.cores().front().folder.empty()) {
    error.code = Code::unknown_cpu;
    error.message = "no table has " + system.description() + " and no sysfs shows its core PMUs, so " +
                    syntax::quoted(name) + " is not known; load a table for this CPU with --tables";
    error.suggestions.clear();
  } else if (machine::matches_wildcard("cpu*", name)) {
    error.message =
        system.description() + " has no PMU " + syntax::quoted(name) + ": its cores count on " + syntax::listed(cores);
    error.suggestions = std::move(cores);
  } else if (system.sysfs().empty()) {
    error.message = "the tables of " + system.description() + " have no PMU " + syntax::quoted(name) +
                    "; one that only the kernel describes needs a sysfs to be read";
  } else {
    error.message = "no PMU is called " + syntax::quoted(name) + " in " + system.sysfs() + "/bus/event_source/devices";
  }
  return error;
}

Error unknown_prefix(const machine::System& system, const syntax::Word& prefix) {
  syntax::Suggester suggester(prefix.key);
  const catalog::Catalog& builtin = catalog::builtin();
  for (const catalog::Model& model : builtin.models) {
    if (!model.soc) suggester.consider(builtin.text(model.name));
  }
  const catalog::LibpfmPmus libpfm = catalog::builtin_libpfm_pmus();
  for (const catalog::LibpfmPmu& row : libpfm.pmus) {
    const std::string name(libpfm.text(row.name));
    if (row.instances == 0) suggester.consider(name);
    for (int i = 0; i < row.instances; ++i) suggester.consider(name + std::to_string(row.first_instance + i));
  }
  return {Code::unknown_pmu,
          syntax::quoted(prefix.key) + " is neither a model nor libpfm's name for a PMU; events of " +
              system.description() + " need no prefix, and one PMU is chosen as pmu/event/",
          prefix.span(), suggester.best()};
}

}  // namespace pmucat::encode
