// Which PMUs a System has.
#include <linux/perf_event.h>

#include <algorithm>
#include <cstring>

#include "catalog/cpu.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/machine/system.hpp"
#include "lib/os/cpu_id.hpp"
#include "lib/os/kernel.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

bool has_fixed_type(std::string_view name) {
  return name == "software" || name == "tracepoint" || name == "breakpoint";
}

/// Linux registers `cpu_atom` even where no E-core is online. Its `cpus` is then empty, and it opens no event.
bool has_no_cpus(const std::string& folder) {
  const auto cpus = os::read_text(folder + "/cpus", os::OnIoError::raise);
  return cpus && cpus->empty();
}

}  // namespace

bool is_for_pmu(const catalog::Catalog& catalog, const catalog::Table& table, std::string_view pmu) {
  return matches_pmu(catalog.text(table.pmu), pmu) ||
         std::ranges::any_of(syntax::split(catalog.text(table.other_pmus)),
                             [&](std::string_view other) { return matches_pmu(other, pmu); });
}

std::string System::folder_of(const std::string& pmu) const { return os::pmu_folder(pmu, sysfs_); }

const System::Folders& System::folders() const {
  return folders_.get([this] {
    Folders found;
    auto names = sysfs_.empty() ? std::vector<std::string>() : os::list_folder(folder_of(""), os::OnIoError::raise);
    if (!names) return found;
    const std::vector<std::string> cores = os::core_pmus(*names, sysfs_);
    for (std::string& name : *names) {
      if (has_fixed_type(name)) continue;
      const bool core = std::ranges::count(cores, name) != 0;
      found.core_types += core ? 1 : 0;
      if (core && has_no_cpus(folder_of(name))) continue;
      (core ? found.cores : found.others).push_back(std::move(name));
    }
    return found;
  });
}

Pmus System::make_pmus(std::vector<PmuFacts> all) const {
  Pmus pmus;
  for (PmuFacts& facts : all) {
    facts.named = !options_.cpu.empty() || !options_.sysfs.empty();
    facts.family = family_;
    pmus.emplace_back(std::move(facts), *catalog_);
  }
  return pmus;
}

/// Arm's driver has taken a PMU's type in the top half of a generic event's `config` only since Linux 6.6.
bool System::kernel_lacks_extended_type() const {
  if (sysfs_.empty() || arch() != catalog::Arch::arm64) return false;
  const auto release = os::read_text(sysfs_ + "/../proc/sys/kernel/osrelease");
  return release && strverscmp(release->c_str(), "6.6") < 0;
}

std::vector<PmuFacts> System::builtin_pmus(bool core) const {
  std::vector<PmuFacts> all;
  for (const catalog::Model* model : table_models()) {
    for (const catalog::Table& table : catalog_->tables_of(*model)) {
      if (table.core != core || !may_have(table)) continue;
      const std::string_view name = catalog_->text(table.pmu);
      auto facts = std::ranges::find(all, name, &PmuFacts::name);
      if (facts == all.end()) facts = all.insert(facts, {.name = std::string(name), .core = core});
      facts->tables.push_back(&table);
      if (table.raw_type) facts->type = PERF_TYPE_RAW;
    }
  }
  return all;
}

std::vector<const catalog::Table*> System::core_tables(std::size_t index) const {
  const std::string& pmu = folders().cores[index];
  // Arm's driver names the PMU after the firmware's description of the core, as in armv9_cortex_x2.
  const bool standard_arm = pmu.starts_with("armv") && !pmu.starts_with("armv7");
  const auto tables_in = [&](const catalog::Model* model) {
    std::vector<const catalog::Table*> tables;
    if (model == nullptr) return tables;
    for (const catalog::Table& table : catalog_->tables_of(*model)) {
      if (table.core && is_for_pmu(*catalog_, table, standard_arm ? catalog::arm_pmu : pmu)) tables.push_back(&table);
    }
    return tables;
  };
  const catalog::Model* first = table_models().empty() ? nullptr : table_models().front();
  const auto own = tables_in(core_models_.empty() ? first : core_models_[index]);
  // A guest on one of Apple's cores gets the standard PMU too.
  return own.empty() && standard_arm ? tables_in(catalog::find_model(*catalog_, catalog::arm_architecture)) : own;
}

Pmus System::make_cores() const {
  std::vector<PmuFacts> all;
  for (const std::string& name : folders().cores) {
    all.push_back({.name = name, .folder = folder_of(name), .tables = core_tables(all.size()), .core = true});
  }
  if (const auto big = std::ranges::find(all, "cpu_core", &PmuFacts::name); big != all.end())
    std::rotate(all.begin(), big, big + 1);
  if (all.empty()) {
    all = builtin_pmus(true);
    if (all.empty()) all.push_back({.name = "cpu", .type = PERF_TYPE_RAW, .core = true});
    for (PmuFacts& facts : all) facts.assumed = !sysfs_.empty();
  }
  for (PmuFacts& facts : all) {
    facts.hybrid = all.size() > 1 || folders().core_types > 1;
    facts.lacks_extended_type = facts.hybrid && kernel_lacks_extended_type();
  }
  return make_pmus(std::move(all));
}

Pmus System::make_others() const {
  if (sysfs_.empty()) return make_pmus(builtin_pmus(false));
  std::vector<PmuFacts> all;
  for (const std::string& name : folders().others) all.push_back({.name = name, .folder = folder_of(name)});
  for (const catalog::Table& table : catalog_->tables) {
    if (table.core || !may_have(table)) continue;
    for (PmuFacts& facts : all) {
      if (is_for_pmu(*catalog_, table, facts.name)) facts.tables.push_back(&table);
    }
  }
  return make_pmus(std::move(all));
}

const Pmus& System::fixed() const {
  return fixed_.get([this] {
    return make_pmus({{.name = "software", .type = PERF_TYPE_SOFTWARE},
                      {.name = "tracepoint", .type = PERF_TYPE_TRACEPOINT},
                      {.name = "breakpoint", .type = PERF_TYPE_BREAKPOINT}});
  });
}

const Pmu& System::instance(const Pmu& pmu, const std::string& name) const {
  PmuFacts facts = pmu;
  facts.name = name;
  const std::lock_guard lock(mutex_);
  return instances_.try_emplace(name, std::move(facts), *catalog_).first->second;
}

}  // namespace pmucat::machine
