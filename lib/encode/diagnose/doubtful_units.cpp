#include "lib/encode/diagnose.hpp"

#include <algorithm>

#include "catalog/cpu_name.hpp"
#include "catalog/text.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// For each table, whether a vendor, a driver or libpfm gave it any event.
std::vector<bool> tables_of_others(const catalog::Catalog& catalog) {
  std::vector<bool> known(catalog.tables.size());
  for (const catalog::Entry entry : catalog.entries) {
    if (!known[entry.table]) known[entry.table] = catalog.text(catalog.traits_of(entry).topic) != catalog::users_topic;
  }
  return known;
}

/// A user's file may replace every event of a PMU that the model does have.
bool is_compiled_in(std::string_view model_name, std::string_view pmu) {
  const catalog::Catalog& builtin = catalog::builtin();
  const catalog::Model* model = catalog::find_model(builtin, model_name);
  return model != nullptr && std::ranges::any_of(builtin.tables_of(*model), [&](const catalog::Table& table) {
           return builtin.text(table.pmu) == pmu;
         });
}

bool sysfs_shows(const machine::System& system, const catalog::Table& table) try {
  return std::ranges::any_of(system.others(), [&](const machine::Pmu& pmu) {
    return !pmu.folder.empty() && std::ranges::count(pmu.tables, &table) != 0;
  });
} catch (const os::ReadFailure&) {
  return false;
}

std::string doubt_about(std::string_view pmu, const std::vector<std::string>& known, const machine::System& system) {
  syntax::Suggester suggester(machine::short_name(pmu));
  for (const std::string& other : known) suggester.consider(machine::short_name(other));
  const std::vector<std::string> near = suggester.best();
  std::string text = "a Unit in your events stands for " + std::string(pmu) + ", which is no known PMU of " +
                     system.description() + "; it has " + syntax::listed(known, 24);
  for (const std::string& other : known) {
    if (!near.empty() && machine::short_name(other) == near.front())
      return text.append("; did you mean ").append(other).append("?");
  }
  return text;
}

}  // namespace

std::vector<std::string> doubts_about_units(const machine::System& system) {
  if (!system.options().tables || system.models().empty()) return {};
  const catalog::Catalog& catalog = system.catalog();
  const std::vector<bool> is_known = tables_of_others(catalog);
  std::vector<std::string> known;
  std::vector<const catalog::Table*> added;
  const catalog::Model& model = *system.models().front();
  for (const catalog::Table& table : catalog.tables_of(model)) {
    if (table.core || is_known[&table - catalog.tables.data()] ||
        is_compiled_in(catalog.text(model.name), catalog.text(table.pmu))) {
      known.emplace_back(catalog.text(table.pmu));
    } else {
      added.push_back(&table);
    }
  }
  std::vector<std::string> doubts;
  for (const catalog::Table* table : added) {
    const std::string_view pmu = catalog.text(table->pmu);
    const auto is_meant = [&](const std::string& other) { return machine::matches_pmu(other, pmu); };
    if (std::ranges::none_of(known, is_meant) && !sysfs_shows(system, *table)) {
      doubts.push_back(doubt_about(pmu, known, system));
    }
  }
  return doubts;
}

}  // namespace pmucat::encode
