// Which CPU a System has.
#include "lib/machine/system.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/machine/tables.hpp"
#include "lib/machine/unknown_cpu.hpp"
#include "lib/os/cpu_id.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

std::string sysfs_root(const MachineOptions& options) {
  return options.sysfs.empty() && options.cpu.empty() ? "/sys" : options.sysfs;
}

}  // namespace

System::System(MachineOptions options)
    : options_(std::move(options)), sysfs_(sysfs_root(options_)), catalog_(&catalog::builtin()), tracefs_(sysfs_) {}

Result<std::shared_ptr<const System>> System::open(const MachineOptions& options) {
  return os::catch_read_failure([&]() -> Result<std::shared_ptr<const System>> {
    MachineOptions clean = options;
    clean.cpu = syntax::trimmed(options.cpu);
    if (std::string id = os::signature_id(clean.cpu); !id.empty()) clean.cpu = std::move(id);
    if (!clean.sysfs.empty()) {
      if (const auto folder = os::list_folder(clean.sysfs, os::OnIoError::raise); !folder) return folder.error();
    }
    auto system = std::make_shared<System>(std::move(clean));
    if (auto done = system->identify(); !done) return std::move(done).error();
    return {std::move(system)};
  });
}

Result<void> System::identify() {
  // A tree with several kinds of Arm core overrules the CPU that was asked for, whose table would be wrong for some.
  const std::vector<std::string> mixed = mixed_core_ids();
  cpu_ = options_.cpu;
  if (cpu_.empty()) cpu_ = mixed.empty() ? os::arm64_id(sysfs_, "0-3") : mixed.front();
  if (cpu_.empty()) cpu_ = os::host_cpu_id();
  const std::vector<std::string> ids = mixed.empty() ? std::vector{cpu_} : mixed;

  if (auto loaded = options_.tables ? load_tables(ids) : Result<void>(); !loaded) return loaded;
  rule_ = catalog::find_cpu(*catalog_, cpu_).rule;
  if (rule_ != nullptr && rule_->guess) {
    family_ = catalog::family_of(*catalog_, *rule_);
    return {};
  }
  for (const std::string& id : ids) {
    const catalog::Model* model = catalog::find_model_or_soc(*catalog_, id);
    if (!mixed.empty()) core_models_.push_back(model);
    if (model != nullptr && std::ranges::find(models_, model) == models_.end()) models_.push_back(model);
  }
  if (models_.empty() && !options_.cpu.empty() && !catalog::arch_of_id(cpu_)) return unknown_model(*catalog_, cpu_);
  // Where there is a sysfs, the name of each PMU says whether it is the standard one.
  if (sysfs_.empty() && arch() == catalog::Arch::arm64 && catalog::has_pmuv3(catalog::builtin(), cpu_))
    architecture_ = catalog::find_model(*catalog_, catalog::arm_architecture);
  return {};
}

Result<void> System::load_tables(std::vector<std::string> ids) {
  auto loaded = options_.tables->load(ids, catalog::builtin());
  if (!loaded) return std::move(loaded).error();
  if (const catalog::CpuRule* rule = catalog::find_cpu(**loaded, cpu_).rule; rule != nullptr && rule->guess) {
    const auto index = options_.tables->load_index(catalog::builtin());
    if (!index) return index.error();
    for (const catalog::Model* model : catalog::family_of(**index, *catalog::find_cpu(**index, cpu_).rule)) {
      ids.emplace_back((*index)->text(model->name));
    }
    loaded = options_.tables->load(ids, catalog::builtin());
    if (!loaded) return std::move(loaded).error();
  }
  loaded_ = *std::move(loaded);
  catalog_ = loaded_.get();
  return {};
}

std::vector<std::string> System::mixed_core_ids() const {
  if (sysfs_.empty() || os::arm64_id(sysfs_, "0-3").empty()) return {};
  std::vector<std::string> ids;
  for (const std::string& pmu : folders().cores) {
    const auto cpus = os::read_text(folder_of(pmu) + "/cpus", os::OnIoError::raise);
    ids.push_back(cpus ? os::arm64_id(sysfs_, *cpus) : "");
  }
  if (std::ranges::adjacent_find(ids, std::not_equal_to()) == ids.end()) ids.clear();
  return ids;
}

std::optional<catalog::Arch> System::arch() const {
  return models_.empty() ? catalog::arch_of_id(cpu_) : models_.front()->arch;
}

std::string System::description() const {
  if (models_.empty()) return cpu_.empty() ? "this CPU" : cpu_;
  std::string names;
  for (const catalog::Model* model : models_)
    names.append(names.empty() ? "" : " with ").append(catalog_->text(model->name));
  return names;
}

std::string System::family_text() const {
  std::vector<std::string> names;
  names.reserve(family_.size());
  for (const catalog::Model* model : family_) names.emplace_back(catalog_->text(model->name));
  return syntax::listed(names);
}

std::string System::table_source() const {
  const catalog::Catalog& from = table_models().empty() ? catalog::builtin() : *catalog_;
  const catalog::Model& model = table_models().empty() ? from.models.front() : *table_models().front();
  return std::string(from.text(model.source)).append(model.date != 0 ? " of " : "").append(from.text(model.date));
}

bool System::may_have(const catalog::Table& table) const {
  if (rule_ != nullptr && catalog::lists_name(catalog_->text(rule_->lacks), catalog_->text(table.pmu))) return false;
  const catalog::Model& model = catalog_->models[table.model];
  return (model.soc && !sysfs_.empty()) || std::ranges::count(table_models(), &model) != 0;
}

Result<const System*> System::for_model(std::string_view name) const {
  const auto machine = machine_for(name, "");
  if (!machine) return machine.error();
  return &of(*machine);
}

Result<Machine> System::machine_for(std::string_view model, const std::string& sysfs) const {
  const std::lock_guard lock(mutex_);
  const std::pair key(std::string(model), sysfs);
  if (const auto found = other_models_.find(key); found != other_models_.end()) return found->second;
  auto other =
      Machine::open({.cpu = key.first, .sysfs = sysfs, .dialect = options_.dialect, .tables = options_.tables});
  if (other) other_models_.emplace(key, *other);
  return other;
}

}  // namespace pmucat::machine
