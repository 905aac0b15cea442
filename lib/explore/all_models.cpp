#include "lib/explore/all_models.hpp"

#include <pmucat/list.hpp>

#include <bit>

#include "catalog/cpu.hpp"
#include "lib/machine/tables.hpp"

namespace pmucat {

Result<std::shared_ptr<const catalog::Catalog>> explore::all_models(const machine::System& system) {
  if (system.options().tables) return system.options().tables->load({}, catalog::builtin());
  return std::make_shared<const catalog::Catalog>(catalog::builtin());
}

Result<std::vector<ModelInfo>> list_models(const Machine& machine) {
  const auto all = explore::all_models(machine::System::of(machine));
  if (!all) return all.error();
  const catalog::Catalog& catalog = **all;
  std::vector<ModelInfo> models;
  for (const catalog::Model& model : catalog.models) {
    models.push_back({std::string(catalog.text(model.name)), std::string(catalog::to_string(model.arch)),
                      std::string(catalog.text(model.source)), std::string(catalog.text(model.version))});
    if (const auto tables = catalog.tables_of(model); !tables.empty() && tables.front().core) {
      models.back().general_counters = tables.front().general_counters;
      models.back().fixed_counters = std::popcount(tables.front().fixed_counters);
    }
  }
  for (const catalog::Entry entry : catalog.entries) {
    if (catalog.traits_of(entry).origin == catalog::Origin::vendor) ++models[catalog.tables[entry.table].model].events;
  }
  return models;
}

}  // namespace pmucat
