// From libpfm's name for a PMU to the machine's PMUs.
#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/prefix.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using catalog::LibpfmPmu;
using machine::Pmu;
using machine::System;

std::string_view libpfm_text(catalog::Text offset) { return catalog::builtin_libpfm_pmus().text(offset); }

/// Whether `prefix` is the row's name, with the number of one of its instances if it has any.
bool has_name(const LibpfmPmu& row, std::string_view prefix) {
  const std::string_view name = libpfm_text(row.name);
  if (!catalog::same_name(prefix.substr(0, name.size()), name)) return false;
  const std::string_view number = prefix.substr(name.size());
  for (int i = 0; i < row.instances; ++i) {
    if (number == std::to_string(row.first_instance + i)) return true;
  }
  return row.instances == 0 && number.empty();
}

bool is_for_model(const LibpfmPmu& row, const catalog::Catalog& catalog, const catalog::Model& model) {
  return catalog::lists_name(libpfm_text(row.models), catalog.text(model.name));
}

bool is_for_system(const LibpfmPmu& row, const System& system) {
  return std::ranges::any_of(system.models(),
                             [&](const catalog::Model* model) { return is_for_model(row, system.catalog(), *model); });
}

/// The model that stands for a PMU when the CPU in hand lacks it; null if it is not a PMU of one kind of CPU.
const catalog::Model* usual_model(std::span<const LibpfmPmu* const> rows, std::string_view prefix) {
  const catalog::Catalog& builtin = catalog::builtin();
  if (const catalog::Model* model = catalog::find_model(builtin, prefix)) return model;
  if (rows.size() > 1 || rows[0]->own_names) return nullptr;
  for (const std::string_view name : syntax::split(libpfm_text(rows[0]->models))) {
    if (const catalog::Model* model = catalog::find_model(builtin, name)) return model;
  }
  return nullptr;
}

/// The tables say what kind of core a PMU is for; the kernel has several names for one kind.
void add_core_pmus(const LibpfmPmu& row, Resolved& resolved) {
  const catalog::Catalog& catalog = resolved.system->catalog();
  const auto is_meant = [&](const catalog::Table* table) {
    return is_for_model(row, catalog, catalog.models[table->model]) &&
           (row.pmu == 0 || catalog.text(table->pmu) == libpfm_text(row.pmu));
  };
  for (const Pmu& pmu : resolved.system->cores()) {
    if (std::ranges::any_of(pmu.tables, is_meant)) resolved.prefix_pmus.push_back(&pmu);
  }
}

/// Where libpfm has one PMU and the kernel several, they are all taken.
void add_other_pmus(const std::string& name, Resolved& resolved) {
  const System& system = *resolved.system;
  for (const Pmu& pmu : system.others()) {
    if (machine::matches_pmu(name, pmu.name)) {
      resolved.prefix_pmus.push_back(&pmu);
    } else if (pmu.folder.empty() && machine::is_for_pmu(pmu.catalog, *pmu.tables.front(), name)) {
      resolved.prefix_pmus.push_back(&system.instance(pmu, name));
    }
  }
}

Result<void> take_pmus(const LibpfmPmu& row, Resolved& resolved) {
  const System& system = *resolved.system;
  const syntax::Word& prefix = resolved.event.prefix.front();
  const std::string name = std::string(libpfm_text(row.pmu)).append(prefix.key.substr(libpfm_text(row.name).size()));
  add_core_pmus(row, resolved);
  if (row.own_names) resolved.prefix_family = libpfm_text(row.name);
  if (resolved.prefix_pmus.empty() && !name.empty()) add_other_pmus(name, resolved);
  if (resolved.prefix_pmus.empty() && (row.own_names || !name.empty())) {
    const std::string where = system.sysfs().empty()
                                  ? "this " + system.description() + " lacks"
                                  : "this kernel does not show in " + system.sysfs() + "/bus/event_source/devices";
    return Error{Code::pmu_absent,
                 syntax::quoted(prefix.key) + " is " + (name.empty() ? "a core PMU" : name) + ", which " + where,
                 prefix.span()};
  }
  // The name of a CPU's only core PMU stands for the whole model, uncore and raw events included.
  if (name.empty() && !row.own_names && !system.cores().front().hybrid) resolved.prefix_pmus.clear();
  return {};
}

}  // namespace

Result<bool> resolve_libpfm_prefix(Resolved& resolved) {
  const syntax::Word& prefix = resolved.event.prefix.front();
  boost::container::small_vector<const LibpfmPmu*, 8> rows;
  for (const LibpfmPmu& row : catalog::builtin_libpfm_pmus().pmus) {
    if (has_name(row, prefix.key)) rows.push_back(&row);
  }
  if (rows.empty()) return false;

  const auto is_here = [&](const LibpfmPmu* row) { return is_for_system(*row, *resolved.system); };
  if (std::ranges::none_of(rows, is_here)) {
    if (const catalog::Model* model = usual_model({rows.data(), rows.size()}, prefix.key)) {
      return refuse_other_model(resolved, catalog::builtin().text(model->name));
    }
  }
  const auto row = std::ranges::find_if(rows, is_here);
  if (row == rows.end()) {
    const bool known = !resolved.system->models().empty();
    return Error{known ? Code::not_on_this_cpu : Code::unknown_cpu,
                 "libpfm's PMU " + syntax::quoted(prefix.key) +
                     (known ? " is not on " : " needs a table, and none has ") + resolved.system->description(),
                 prefix.span()};
  }
  if (auto done = take_pmus(**row, resolved); !done) return std::move(done).error();
  return true;
}

}  // namespace pmucat::encode
