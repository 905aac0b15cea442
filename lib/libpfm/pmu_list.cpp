#include "lib/libpfm/library.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "catalog/cpu.hpp"
#include "catalog/libpfm_pmus.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::libpfm {
namespace {

using catalog::LibpfmPmu;
using machine::System;

// Numbers are libpfm's ABI.
constexpr int generic_number = 51;
constexpr int raw_number = 114;
/// Core PMUs that libpfm does not know count down from PFM_PMU_AMD64, which no PMU has any more, through Itanium's
/// numbers. Some clients look no further than their own PFM_PMU_MAX, so a new number would not be found.
constexpr int first_spare_number = 5;

std::string_view text_of(catalog::Text offset) { return catalog::builtin_libpfm_pmus().text(offset); }

/// Those of a core PMU, for a model's name or else a CPU id.
Levels levels_of(std::string_view cpu) {
  constexpr std::string_view intel = "GenuineIntel";
  const catalog::Catalog& builtin = catalog::builtin();
  for (const catalog::CpuRule& rule : builtin.cpu_rules) {
    const catalog::Model& model = builtin.models[rule.model];
    if (builtin.text(model.name) != cpu) continue;
    if (model.arch == catalog::Arch::s390) return Levels::none;
    return builtin.text(rule.vendor) == intel ? Levels::user_and_kernel : Levels::all;
  }
  if (catalog::arch_of_id(cpu) == catalog::Arch::s390) return Levels::none;
  return cpu.starts_with(intel) ? Levels::user_and_kernel : Levels::all;
}

/// The name of the row's model that the machine has; empty if none.
std::string_view model_in(const LibpfmPmu& row, const System& system) {
  for (const catalog::Model* model : system.models()) {
    const std::string_view name = system.catalog().text(model->name);
    if (catalog::lists_name(text_of(row.models), name)) return name;
  }
  return "";
}

/// The model that stands for the row on any other machine; empty if this build has none.
std::string_view usual_model(const LibpfmPmu& row) {
  std::vector<std::string_view> names = syntax::split(text_of(row.models));
  if (!row.uncore) names.insert(names.begin(), text_of(row.name));
  for (const std::string_view name : names) {
    if (const auto* model = catalog::find_model(catalog::builtin(), name)) return catalog::builtin().text(model->name);
  }
  return "";
}

void add_instances(const LibpfmPmu& row, std::string_view model, std::vector<PmuFacts>& all) {
  if (model.empty()) return;
  const Levels levels = row.uncore || row.no_levels ? Levels::none : levels_of(model);
  for (int i = 0; i < std::max<int>(row.instances, 1); ++i) {
    const std::string instance = row.instances != 0 ? std::to_string(row.first_instance + i) : "";
    const std::string kernel_name = std::string(text_of(row.pmu)) + instance;
    all.push_back({.number = row.number + i,
                   .name = std::string(text_of(row.name)) + instance,
                   .spelled_as = text_of(row.name),
                   .description = std::string(model) + (kernel_name.empty() ? "" : ' ' + kernel_name),
                   .kind = row.uncore ? PmuKind::uncore : PmuKind::core,
                   .levels = levels,
                   .refuses_exclusion = row.uncore || row.no_levels,
                   .needs_prefix = !kernel_name.empty() || row.own_names,
                   .own_names = row.own_names,
                   .general_counters = row.general_counters,
                   .fixed_counters = row.fixed_counters,
                   .model = model,
                   .kernel_name = kernel_name});
  }
}

/// Every PMU of libpfm's that this build has a table for. Several rows may give one.
std::vector<PmuFacts> known_pmus() {
  std::vector<PmuFacts> all;
  for (const LibpfmPmu& row : catalog::builtin_libpfm_pmus().pmus) add_instances(row, usual_model(row), all);
  return all;
}

/// Those for the machine's models. Where libpfm has two PMUs for one model, the one for this CPU is the earlier.
std::vector<PmuFacts> known_pmus_on(const Machine& machine) {
  const System& system = System::of(machine);
  std::vector<PmuFacts> all;
  for (const bool by_id : {true, false}) {
    for (const LibpfmPmu& row : catalog::builtin_libpfm_pmus().pmus) {
      const std::string_view model = model_in(row, system);
      if (model.empty()) continue;
      if (by_id == (row.ids != 0 && catalog::matches_regex(text_of(row.ids), system.cpu()))) {
        add_instances(row, model, all);
      }
    }
  }
  for (PmuFacts& pmu : all) pmu.home = machine;
  return all;
}

PmuFacts unknown_core(const Machine& machine, const machine::Pmu& core, int place) {
  const std::string_view model = model_of(core);
  const catalog::Table table = core.tables.empty() ? catalog::Table{} : *core.tables.front();
  return {.number = first_spare_number - place,
          .name = place > 0 ? core.name : std::string(model.empty() ? "cpu" : model),
          .description = std::string(model.empty() ? machine.cpu() : model),
          .levels = levels_of(model.empty() ? machine.cpu() : model),
          // Older PAPI gives up on a machine with two core PMUs.
          .passes_as_generic = place > 0,
          .general_counters = table.general_counters,
          .fixed_counters = std::popcount(table.fixed_counters),
          .home = machine,
          .model = model,
          .kernel_name = core.name};
}

/// One PMU for each core type, or just the one that is forced.
std::vector<PmuFacts> core_pmus(const Machine& machine, std::span<const PmuFacts> known, const PmuFacts* forced) {
  const System& system = System::of(machine);
  std::vector<PmuFacts> cores;
  for (const machine::Pmu& core : system.cores()) {
    const auto is_for_core = [&](const PmuFacts& pmu) {
      return pmu.kind == PmuKind::core && find_kernel_pmu(system, pmu) == &core;
    };
    if (forced != nullptr && is_for_core(*forced)) return {*forced};
    const auto found = std::ranges::find_if(known, [&](auto& pmu) { return !pmu.own_names && is_for_core(pmu); });
    const int place = static_cast<int>(cores.size());
    if (place == first_spare_number) break;
    cores.push_back(found != known.end() ? *found : unknown_core(machine, core, place));
    // PAPI 7.2 wants exactly one core PMU without this word.
    if (place > 0) cores.back().description += " (E-Core)";
  }
  return cores;
}

/// For a PMU that is not one of the core types'.
bool is_shown(const PmuFacts& pmu, const Machine& host) {
  if (pmu.kernel_name.empty()) return pmu.own_names;
  const machine::Pmu* shown = find_in_sysfs(System::of(host), pmu.kernel_name);
  return shown != nullptr && !shown->core;
}

PmuFacts kernels_pmu(PmuKind kind, const Machine& machine, Levels levels) {
  const bool raw = kind == PmuKind::raw;
  return {.number = raw ? raw_number : generic_number,
          .name = raw ? "perf_raw" : "perf",
          .spelled_as = raw ? "" : "perf",
          .description = raw ? "perf_events raw PMU" : "perf_events generic PMU",
          .kind = kind,
          .levels = levels,
          .home = machine};
}

const PmuFacts* find_named(std::span<const PmuFacts> all, std::string_view name) {
  const auto found = std::ranges::find_if(all, [&](const PmuFacts& pmu) { return catalog::same_name(pmu.name, name); });
  return found != all.end() ? &*found : nullptr;
}

/// A forced CPU has its model's own layouts, whatever this host's sysfs says.
Result<Machine> forced_machine(const Machine& host, std::string_view forced, std::span<const PmuFacts> known) {
  if (forced.empty()) return host;
  const PmuFacts* pmu = find_named(known, forced);
  return open_machine(pmu != nullptr ? pmu->model : forced);
}

}  // namespace

std::optional<std::vector<PmuFacts>> list_pmus(const Machine& host, std::string_view forced) {
  const std::vector<PmuFacts> known = known_pmus();
  const auto machine = forced_machine(host, forced, known);
  if (!machine) return std::nullopt;
  const std::vector<PmuFacts> here = known_pmus_on(*machine);
  const PmuFacts* forced_pmu = find_named(here, forced);

  std::vector<PmuFacts> all = core_pmus(*machine, here, forced_pmu);
  all.push_back(kernels_pmu(PmuKind::generic, host, all.front().levels));
  all.push_back(kernels_pmu(PmuKind::raw, host, Levels::all));
  for (const PmuFacts& pmu : here) {
    if (&pmu == forced_pmu || is_shown(pmu, host)) all.push_back(pmu);
  }
  for (PmuFacts& pmu : all) pmu.present = true;
  // Sysfs cannot describe an absent PMU, so the model does.
  for (const PmuFacts& pmu : here) all.emplace_back(pmu).home.reset();
  all.insert(all.end(), known.begin(), known.end());

  std::set<int> numbers;
  std::erase_if(all, [&](const PmuFacts& pmu) { return !numbers.insert(pmu.number).second; });
  return all;
}

}  // namespace pmucat::libpfm
