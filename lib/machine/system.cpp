// Which CPU a System has.
#include "lib/machine/system.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/machine/cpu_id.hpp"
#include "lib/machine/files.hpp"
#include "lib/machine/tables.hpp"
#include "lib/machine/unknown_cpu.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

std::string sysfs_root(const MachineOptions& options) {
  return options.sysfs.empty() && options.cpu.empty() ? "/sys" : options.sysfs;
}

}  // namespace

System::System(MachineOptions options)
    : options_(std::move(options)), sysfs_(sysfs_root(options_)), catalog_(&catalog::builtin()), tracefs_(sysfs_) {}

Result<std::shared_ptr<const System>> System::open(const MachineOptions& options) try {
  MachineOptions clean = options;
  clean.cpu = syntax::trimmed(options.cpu);
  if (std::string id = signature_id(clean.cpu); !id.empty()) clean.cpu = std::move(id);
  if (!clean.sysfs.empty()) {
    if (const auto folder = list_folder(clean.sysfs, Use::kept); !folder) return folder.error();
  }
  auto system = std::make_shared<System>(std::move(clean));
  if (auto done = system->identify(); !done) return std::move(done).error();
  return {std::move(system)};
} catch (const ReadFailure& failure) {
  return failure.error;
}

Result<void> System::identify() {
  // A tree with several kinds of Arm core overrules the CPU that was asked for, whose table would be wrong for some.
  const std::vector<std::string> mixed = mixed_core_ids();
  cpu_ = options_.cpu;
  if (cpu_.empty()) cpu_ = mixed.empty() ? arm64_id(sysfs_, "0-3") : mixed.front();
  if (cpu_.empty()) cpu_ = host_cpu_id();
  const std::vector<std::string> ids = mixed.empty() ? std::vector{cpu_} : mixed;

  if (options_.tables) {
    auto loaded = options_.tables->load(ids, *catalog_);
    if (!loaded) return std::move(loaded).error();
    loaded_ = *std::move(loaded);
    catalog_ = loaded_.get();
  }
  for (const std::string& id : ids) {
    const catalog::Model* model = catalog::find_model_or_soc(*catalog_, id);
    if (!mixed.empty()) core_models_.push_back(model);
    if (model != nullptr && std::ranges::find(models_, model) == models_.end()) models_.push_back(model);
  }
  rule_ = catalog::find_cpu(*catalog_, cpu_).rule;
  if (models_.empty() && !options_.cpu.empty() && !catalog::arch_of_id(cpu_)) return unknown_model(*catalog_, cpu_);
  return {};
}

std::vector<std::string> System::mixed_core_ids() const {
  if (sysfs_.empty() || arm64_id(sysfs_, "0-3").empty()) return {};
  std::vector<std::string> ids;
  for (const std::string& pmu : folders().cores) {
    const auto cpus = read_text(folder_of(pmu) + "/cpus", Use::kept);
    ids.push_back(cpus ? arm64_id(sysfs_, *cpus) : "");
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

std::string System::table_source() const {
  const catalog::Catalog& from = models_.empty() ? catalog::builtin() : *catalog_;
  const catalog::Model& model = models_.empty() ? from.models.front() : *models_.front();
  return std::string(from.text(model.source)).append(model.date != 0 ? " of " : "").append(from.text(model.date));
}

bool System::may_have(const catalog::Table& table) const {
  if (rule_ != nullptr && catalog::lists_name(catalog_->text(rule_->lacks), catalog_->text(table.pmu))) return false;
  const catalog::Model& model = catalog_->models[table.model];
  return (model.soc && !sysfs_.empty()) || std::ranges::find(models_, &model) != models_.end();
}

Result<const System*> System::for_model(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  auto found = other_models_.find(name);
  if (found == other_models_.end()) {
    auto other = open({.cpu = std::string(name), .dialect = options_.dialect, .tables = options_.tables});
    if (!other) return std::move(other).error();
    found = other_models_.emplace(name, *std::move(other)).first;
  }
  return found->second.get();
}

}  // namespace pmucat::machine
