#include "codegen/tables/sources.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <tuple>

#include "catalog/text.hpp"
#include "codegen/tables/arm_telemetry.hpp"
#include "codegen/tables/arm_tree.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/intel_tree.hpp"
#include "codegen/tables/linux_tree.hpp"
#include "codegen/tables/map_file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

std::vector<Listing> list_any_format(const std::string& folder, const Rules& rules, const Warn& warn) {
  if (is_arm_specification(folder)) return list_arm_specifications(folder);
  if (const std::string tree = find_linux_tree(folder); !tree.empty()) return list_linux_tree(tree);
  if (is_intel_tree(folder)) return list_intel_tree(folder, rules, warn);
  std::vector<Listing> listings =
      is_file(folder + "/mapfile.csv") ? list_linux_architecture(folder) : list_arm_tree(folder, warn);
  if (listings.empty()) listings = list_arm_specifications(folder);
  if (listings.empty()) {
    throw BadFile(folder,
                  "no event tables here: expected Linux's tools/perf/pmu-events/arch (x86/mapfile.csv), "
                  "Intel's perfmon (mapfile.csv), Arm's data (pmu/*.json) or Arm's telemetry specifications");
  }
  return listings;
}

/// They go just before the model's own, so that a newer map file's rows for other models keep their place.
void add_known_ids(Model& model, const Rules& rules) {
  const Record& rule = first_rule(rules.cpu_ids, facts_of(model));
  if (rule.members.empty() || model.ids.empty()) return;
  std::vector<CpuIds> known;
  IdExpander expander(model.arch);
  for (const std::string_view pattern : catalog::split(rule["Ids"], " ")) {
    expander.add({.place = "data/rules/cpu-ids.json", .pattern = std::string(pattern)}, known);
  }
  for (CpuIds& ids : known) {
    ids.order = model.ids.front().order;
    ids.lacks = rule["Lacks"];
  }
  model.ids.insert(model.ids.begin(), known.begin(), known.end());
}

/// "arrowlake-c6", for a table that shares its name with another. The rules go by that name, so it has to stay.
std::string name_with_number(const Model& model) {
  const CpuIds& ids = model.ids.front();
  std::string name = concat({model.name, "-", hex(ids.first_model).substr(2)});
  return ids.steppings == 0xffff ? name : concat({name, "-", hex(std::countr_zero(ids.steppings)).substr(2)});
}

/// The earlier model that has the first id of an Arm model, if none has its name.
Model* same_core_by_another_name(std::vector<Listing>& earlier, const Model& model) {
  if (model.arch != catalog::Arch::arm64 || model.soc || model.ids.empty()) return nullptr;
  Model* found = nullptr;
  for (Listing& listing : earlier) {
    Model& other = listing.model;
    if (other.arch != model.arch || other.soc) continue;
    if (other.name == model.name) return nullptr;
    const bool has_id = std::ranges::find(other.ids, model.ids.front().midr, &CpuIds::midr) != other.ids.end();
    if (has_id && found == nullptr) found = &other;
  }
  return found;
}

/// Portable events, metrics and counter rules go by a model's name. So Arm's "neoverse-v2" takes the name of Linux's
/// "neoverse-n2-v2", and its own becomes one of its other names.
void take_name(Model& model, Model& earlier) {
  std::string kept;
  for (const std::string_view name : catalog::split(earlier.other_names, " ")) {
    if (name != model.name) kept.append(kept.empty() ? "" : " ").append(name);
  }
  earlier.other_names = kept;
  model.other_names = trimmed(concat({model.name, " ", model.other_names}));
  model.name = earlier.name;
}

}  // namespace

bool is_source(const std::string& path) { return is_folder(path) || is_arm_specification(path); }

std::vector<Listing> list_source(const std::string& folder, const Rules& rules, const Warn& warn) {
  std::vector<Listing> listings = list_any_format(folder, rules, warn);
  for (Listing& listing : listings) {
    Model& model = listing.model;
    const Record& rule = first_rule(rules.models, facts_of(model));
    model.other_names = trimmed(concat({model.other_names, " ", rule["OtherNames"]}));
    const bool repeats = &listing != listings.data() && (&listing)[-1].model.name == model.name;
    if (repeats && model.arch == catalog::Arch::x86 && !model.ids.empty()) {
      model.other_names = trimmed(concat({name_with_number(model), " ", model.other_names}));
    }
    add_known_ids(model, rules);
  }
  return listings;
}

void overlay(std::vector<Listing>& listings, std::vector<Listing> later) {
  // One name has several listings where its ids differ in their core types.
  using ByName = std::map<std::tuple<bool, catalog::Arch, std::string>, std::vector<Listing>>;
  const auto by_name = [](std::vector<Listing>& all) {
    ByName groups;
    for (Listing& listing : all) {
      std::vector<Listing>& group = groups[{listing.model.soc, listing.model.arch, listing.model.name}];
      group.push_back(std::move(listing));
    }
    return groups;
  };
  for (Listing& listing : listings) {
    for (CpuIds& ids : listing.model.ids) ids.order += std::int64_t{1} << 32;
  }
  std::vector<Listing> renamed;
  std::vector<Listing> others;
  for (Listing& listing : later) {
    Model* earlier = same_core_by_another_name(listings, listing.model);
    if (earlier != nullptr) take_name(listing.model, *earlier);
    (earlier != nullptr ? renamed : others).push_back(std::move(listing));
  }
  ByName merged = by_name(listings);
  for (auto& [name, group] : by_name(others)) {
    std::vector<CpuIds>& ids = group.front().model.ids;
    for (const Listing& old : merged[name]) {
      ids.insert(ids.end(), old.model.ids.begin(), old.model.ids.end());
      for (Listing& listing : group) listing.model.libpfm_names = old.model.libpfm_names;
    }
    merged[name] = std::move(group);
  }
  // These do not replace the model whose name they took, which may serve other cores too.
  for (auto& [name, group] : by_name(renamed)) std::ranges::move(group, std::back_inserter(merged[name]));
  listings.clear();
  for (auto& [name, group] : merged) std::ranges::move(group, std::back_inserter(listings));
}

std::vector<Model> without_tables(std::span<const Listing> listings) {
  std::vector<Model> models;
  for (const Listing& listing : listings) models.push_back(listing.model);
  return models;
}

}  // namespace pmucat::codegen
