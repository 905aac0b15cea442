#include "lib/tables/loader.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "catalog/cpu.hpp"
#include "catalog/text.hpp"
#include "codegen/tables/layout.hpp"
#include "codegen/tables/map_file.hpp"
#include "codegen/tables/metrics.hpp"
#include "codegen/tables/model_builder.hpp"
#include "codegen/tables/pack.hpp"
#include "codegen/tables/sources.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::tables {
namespace {

using codegen::Listing;
using codegen::Model;
using codegen::Table;
using codegen::without_tables;

std::vector<Listing> list_builtin(const catalog::Catalog& builtin) {
  std::vector<Listing> listings;
  for (Model& model : codegen::unpack_models(builtin)) {
    listings.push_back({.model = std::move(model), .compiled_in = &builtin.models[listings.size()]});
  }
  return listings;
}

/// The compiled-in models, overlaid with each path that is a tree.
std::vector<Listing> list_all(std::span<const std::string> paths, const catalog::Catalog& builtin,
                              const codegen::Rules& rules, const codegen::Warn& warn) {
  std::vector<Listing> listings = list_builtin(builtin);
  for (const std::string& path : paths) {
    if (!codegen::is_source(path)) continue;
    std::vector<Listing> later = codegen::list_source(path, rules, warn);
    for (Listing& listing : later) listing.model.source += " in " + path;
    codegen::overlay(listings, std::move(later));
  }
  return listings;
}

/// No vendor's file has the names that only libpfm has, and one may lack what a portable event or metric uses.
bool outlives_its_table(const codegen::TableEvent& event) {
  static const std::set<std::string> portable_needs = [] {
    std::set<std::string> names;
    for (const codegen::RuleFile& file : codegen::embedded_rule_files()) {
      if (file.name != codegen::portable_needs_name) continue;
      for (const std::string_view name : catalog::split(file.text, " ")) names.emplace(name);
    }
    return names;
  }();
  return event.origin == catalog::Origin::libpfm || portable_needs.contains(event.name);
}

void copy_lasting_events(const Table& from, Table& to) {
  std::unordered_map<std::string, std::size_t> taken;
  for (std::size_t i = 0; i < to.events.size(); ++i) taken.emplace(to.events[i].name, i);
  for (codegen::TableEvent event : from.events) {
    if (const auto own = taken.find(event.name); own != taken.end()) {
      // How a vendor's umask combines with libpfm's is libpfm's knowledge too.
      to.events[own->second].umask_group = event.umask_group;
      to.events[own->second].umask_excludes = event.umask_excludes;
      continue;
    }
    if (!outlives_its_table(event)) continue;
    const bool fits = std::ranges::none_of(std::exchange(event.terms, {}), [&](const codegen::Term& term) {
      return codegen::place_term(term, to.fields, from.fields, event.terms).has_value();
    });
    if (fits) to.events.push_back(std::move(event));
  }
}

/// Adds the events of the compiled-in model that outlive its tables.
void keep_lasting_events(Model& model, const catalog::Catalog& builtin) {
  const catalog::Model* replaced = catalog::find_model(builtin, model.name);
  if (replaced == nullptr) return;
  for (const Table& from : codegen::unpack_tables(builtin, *replaced)) {
    const auto to = std::ranges::find(model.tables, from.pmu, &Table::pmu);
    if (to != model.tables.end()) {
      copy_lasting_events(from, *to);
    } else if (!from.core) {
      Table kept = from;
      std::erase_if(kept.events, [](const auto& event) { return !outlives_its_table(event); });
      if (!kept.events.empty()) model.tables.push_back(std::move(kept));
    }
  }
}

Model load_model(const Listing& listing, const catalog::Catalog& builtin, const codegen::Rules& rules,
                 const codegen::Warn& warn) {
  if (listing.compiled_in != nullptr) {
    Model model = listing.model;
    model.tables = codegen::unpack_tables(builtin, *listing.compiled_in);
    return model;
  }
  Model model = codegen::build_model(listing, rules, warn);
  keep_lasting_events(model, builtin);
  return model;
}

/// A CPU that no table has becomes a model of its own, for a user's events to go into.
Listing list_unknown_cpu(const std::string& id, catalog::Arch arch) {
  Listing listing{.model = {.name = id, .arch = arch}, .read = [] { return std::vector<codegen::EventFile>(); }};
  codegen::IdExpander(arch).add({.place = "the CPU id", .pattern = id}, listing.model.ids);
  return listing;
}

/// What the CPUs in hand need.
struct Choice {
  std::set<std::size_t> models;  ///< Indexes of listings
  std::set<catalog::Arch> architectures;
  std::map<std::string, catalog::Arch> unknown_ids;
  bool unknown_name = false;
};

Choice choose(std::span<const Listing> listings, std::span<const std::string> cpus, const codegen::Rules& rules) {
  const codegen::Packed packed = codegen::pack(without_tables(listings), rules);
  const catalog::Catalog index = packed.view();
  Choice choice;
  for (const std::string& cpu : cpus) {
    if (const catalog::Model* model = catalog::find_model_or_soc(index, cpu)) {
      choice.models.insert(model - index.models.data());
      choice.architectures.insert(model->arch);
    } else if (const auto arch = catalog::arch_of_id(cpu)) {
      choice.unknown_ids.emplace(cpu, *arch);
      choice.architectures.insert(*arch);
    } else if (!cpu.empty()) {
      choice.unknown_name = true;
    }
  }
  return choice;
}

}  // namespace

std::vector<Model> list_models(std::span<const std::string> paths, const catalog::Catalog& builtin,
                               const codegen::Rules& rules, const codegen::Warn& warn) {
  return without_tables(list_all(paths, builtin, rules, warn));
}

std::vector<Model> load_models(std::span<const std::string> paths, std::span<const std::string> cpus,
                               const catalog::Catalog& builtin, const codegen::Rules& rules,
                               const codegen::Warn& warn) {
  std::vector<Listing> listings = list_all(paths, builtin, rules, warn);
  std::vector<codegen::EventFile> extras;
  for (const std::string& path : paths) {
    if (!codegen::is_source(path)) extras.push_back(codegen::read_extra_events(path));
  }

  Choice choice = choose(listings, cpus, rules);
  if (choice.unknown_name) return without_tables(listings);  // The machine will not open; it only suggests a name.
  if (extras.empty()) choice.unknown_ids.clear();
  for (const auto& [id, arch] : choice.unknown_ids) {
    choice.models.insert(listings.size());
    listings.push_back(list_unknown_cpu(id, arch));
  }

  std::vector<Model> models;
  for (std::size_t i = 0; i < listings.size(); ++i) {
    const Listing& listing = listings[i];
    const bool for_any_cpu = listing.model.soc || listing.model.name == catalog::arm_architecture;
    if (choice.models.contains(i)) {
      Model& model = models.emplace_back(load_model(listing, builtin, rules, warn));
      for (const codegen::EventFile& file : extras) model = with_extra_events(std::move(model), file, rules, file.path);
    } else if (cpus.empty() || (for_any_cpu && choice.architectures.contains(listing.model.arch))) {
      models.push_back(load_model(listing, builtin, rules, warn));
    }
  }
  return models;
}

}  // namespace pmucat::tables
