// What is behind a Machine: a CPU, its tables and its PMUs.
#pragma once

#include <pmucat/machine.hpp>

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "lib/machine/lazy.hpp"
#include "lib/machine/pmu.hpp"
#include "lib/machine/tracefs.hpp"

namespace pmucat::machine {

using Pmus = std::list<Pmu>;

class System {
 public:
  static Result<std::shared_ptr<const System>> open(const MachineOptions& options);
  [[nodiscard]] static const System& of(const Machine& machine) { return *machine.system_; }

  /// Use `open`.
  explicit System(MachineOptions options);

  [[nodiscard]] const MachineOptions& options() const { return options_; }
  [[nodiscard]] const catalog::Catalog& catalog() const { return *catalog_; }
  /// The root of the sysfs tree; empty if none is read.
  [[nodiscard]] const std::string& sysfs() const { return sysfs_; }
  [[nodiscard]] const std::string& cpu() const { return cpu_; }
  /// One model, or one for each core type of big.LITTLE; none if no table has the CPU.
  [[nodiscard]] const std::vector<const catalog::Model*>& models() const { return models_; }
  [[nodiscard]] std::optional<catalog::Arch> arch() const;
  /// If no table has the CPU but some have its family, their models. The CPU gets the events on which they all agree.
  [[nodiscard]] const std::vector<const catalog::Model*>& family() const { return family_; }
  /// For messages: "amdzen5 and amdzen6".
  [[nodiscard]] std::string family_text() const;
  /// Where the table is from, and when: "Linux 7.3.8 of 2026-12-06". For a CPU with no table, that of the compiled-in
  /// ones.
  [[nodiscard]] std::string table_source() const;
  /// For messages: the models' names, or else the CPU's id.
  [[nodiscard]] std::string description() const;

  /// Whether the table is of one of `models()`, or of a system on a chip that sysfs might show.
  [[nodiscard]] bool may_have(const catalog::Table& table) const;

  /// Never empty. The one that takes raw codes comes first. Reads no file of any other PMU.
  [[nodiscard]] const Pmus& cores() const {
    return cores_.get([this] { return make_cores(); });
  }
  /// Uncore PMUs, devices and the like.
  [[nodiscard]] const Pmus& others() const {
    return others_.get([this] { return make_others(); });
  }
  /// Every kernel has these, with fixed types.
  [[nodiscard]] const Pmu& software() const { return fixed().front(); }
  [[nodiscard]] const Pmu& tracepoint() const { return *std::next(fixed().begin()); }
  [[nodiscard]] const Pmu& breakpoint() const { return fixed().back(); }

  template <typename Visit>
  void for_each_pmu(const Visit& visit) const {
    for (const Pmus* list : {&cores(), &fixed(), &others()}) {
      for (const Pmu& pmu : *list) visit(pmu);
    }
  }

  /// A built-in PMU under the name of one of its instances, such as `uncore_imc_1`.
  [[nodiscard]] const Pmu& instance(const Pmu& pmu, const std::string& name) const;

  /// A NUL-terminated copy that lives as long as the System.
  [[nodiscard]] std::string_view keep(std::string text) const {
    const std::lock_guard lock(mutex_);
    return *kept_.insert(std::move(text)).first;
  }

  /// Another model, with no sysfs.
  Result<const System*> for_model(std::string_view name) const;
  /// Another model, with the sysfs tree that is given, if any. This System keeps it.
  Result<Machine> machine_for(std::string_view model, const std::string& sysfs) const;

  [[nodiscard]] const Tracefs& tracefs() const { return tracefs_; }

 private:
  struct Folders {
    std::vector<std::string> cores;  ///< Without those that have no CPU
    std::vector<std::string> others;
    std::size_t core_types = 0;  ///< With them
  };

  Result<void> identify();
  Result<void> load_tables(std::vector<std::string> ids);
  /// The models whose tables the PMUs get.
  [[nodiscard]] std::span<const catalog::Model* const> table_models() const {
    if (models_.empty() && architecture_ != nullptr) return {&architecture_, 1};
    return family_.empty() ? std::span(models_) : std::span(family_).last(1);
  }
  [[nodiscard]] Pmus make_pmus(std::vector<PmuFacts> all) const;
  [[nodiscard]] bool kernel_lacks_extended_type() const;
  /// The MIDR of each of `folders().cores`, if the tree is of an arm64 machine with several kinds of core.
  [[nodiscard]] std::vector<std::string> mixed_core_ids() const;
  [[nodiscard]] const Folders& folders() const;
  [[nodiscard]] std::string folder_of(const std::string& pmu) const;
  [[nodiscard]] const Pmus& fixed() const;
  [[nodiscard]] Pmus make_cores() const;
  [[nodiscard]] Pmus make_others() const;
  [[nodiscard]] std::vector<PmuFacts> builtin_pmus(bool core) const;
  [[nodiscard]] std::vector<const catalog::Table*> core_tables(std::size_t index) const;

  MachineOptions options_;
  std::string sysfs_;
  std::string cpu_;
  std::shared_ptr<const catalog::Catalog> loaded_;
  const catalog::Catalog* catalog_;
  std::vector<const catalog::Model*> models_;
  std::vector<const catalog::Model*> family_;
  std::vector<const catalog::Model*> core_models_;  ///< For each of `mixed_core_ids()`; null if unknown
  const catalog::CpuRule* rule_ = nullptr;          ///< Null unless an id chose the model
  const catalog::Model* architecture_ = nullptr;    ///< Arm's, if no sysfs is read and the CPU has the standard PMU
  Tracefs tracefs_;
  Lazy<Folders> folders_;
  Lazy<Pmus> cores_;
  Lazy<Pmus> others_;
  Lazy<Pmus> fixed_;

  mutable std::mutex mutex_;  // For the containers below, whose items never move or go
  mutable std::set<std::string> kept_;
  mutable std::map<std::string, Pmu> instances_;
  mutable std::map<std::pair<std::string, std::string>, Machine> other_models_;  ///< By model and sysfs
};

/// Whether a table is for the sysfs PMU of this name.
[[nodiscard]] bool is_for_pmu(const catalog::Catalog& catalog, const catalog::Table& table, std::string_view pmu);

}  // namespace pmucat::machine
