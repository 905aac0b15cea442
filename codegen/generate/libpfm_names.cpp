#include "codegen/generate/libpfm_data.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/cpu.hpp"
#include "catalog/format.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/layout.hpp"
#include "codegen/tables/rules.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

std::string_view family_of(std::string_view name) { return name.substr(0, name.find('.')); }

/// Hands the bits out to the table's fields, in their order.
std::vector<Term> terms_of(const LibpfmName& name, const Table& table) {
  std::vector<Term> terms;
  detail::Config left = name.config;
  for (const auto& [field_name, field] : table.fields) {
    const bool takes = field.word != 1 || name.extra_field.empty() || name.extra_field == field_name;
    const std::uint64_t value = takes ? detail::extract(field, left) : 0;
    if (value == 0) continue;
    terms.push_back({field_name, value});
    left[field.word] &= ~field.mask;
  }
  if (left == detail::Config{}) return terms;
  throw BadFile("data/libpfm",
                concat({quote(name.name), " sets bits that no field of ", table.pmu, " has: ", hex(left[0]),
                        " in config and ", hex(left[1]), " in config1; add a correction"}));
}

/// Whether it is neither a synonym, nor an event that stands for its default umasks.
bool is_own_name(const LibpfmName& name, std::span<const LibpfmName> all) {
  return name.same == name.name && std::ranges::none_of(all, [&](const LibpfmName& other) {
           return other.name != name.name && family_of(other.name) == name.name;
         });
}

/// Merges libpfm's names into one table.
class NameMerger {
 public:
  explicit NameMerger(Table& table)
      : table_(table), umask_(find_field(table.fields, "umask").value_or(detail::Field{})) {
    for (TableEvent& event : table.events) {
      own_.emplace(event.name, &event);
      if (event.origin == catalog::Origin::vendor) by_config_.emplace(config_of(event, table), &event);
    }
    for (const auto& [config, event] : by_config_) by_code_.emplace(code_of(config), event);
  }

  /// Of several with one name, the first is kept. `pmu` is a row of pmus.json.
  void add(const Record& pmu, std::span<const LibpfmName> names) {
    const std::string prefix = pmu.find("OwnNames") != nullptr ? concat({pmu["Libpfm"], "."}) : "";
    for (const LibpfmName& name : names) {
      TableEvent event{.name = prefix + name.name, .origin = catalog::Origin::libpfm};
      if (!seen_.insert(event.name).second) continue;
      const bool in_umask = name.group.word == umask_.word && (name.group.mask & ~umask_.mask) == 0;
      const bool whole_umask = name.group.mask == 0 || (in_umask && (name.group.mask & 0xff00) == 0xff00);
      event.umask_group = whole_umask ? "" : catalog::to_string(name.group);
      event.umask_excludes = name.excludes;
      event.unit = pmu["Unit"];
      if (!pmu["Scale"].empty()) event.scale = std::stod(std::string(pmu["Scale"]));
      if (pmu.find("IsTable") != nullptr && is_own_name(name, names)) {
        event.origin = catalog::Origin::vendor;
        const detail::Field group = name.group.mask != 0 ? name.group : umask_;
        const detail::Field excludes = catalog::parse_field(name.excludes).value_or(detail::Field{});
        event.enumerated = excludes.word == group.word && (excludes.mask & group.mask) != 0;
      }
      synonyms_[{prefix + name.same, name.config}].push_back({std::move(event), &name});
    }
  }

  void finish() && {
    std::vector<TableEvent> added;
    for (auto& [meaning, synonyms] : synonyms_) {
      const TableEvent* overruling = overruling_event(synonyms);
      for (const auto& [event, name] : synonyms) {
        if (own_.contains(event.name)) continue;
        TableEvent& kept = added.emplace_back(event);
        kept.terms = overruling != nullptr && !name->corrected ? overruling->terms : terms_of(*name, table_);
        copy_constraints(kept);
      }
    }
    group_vendor_names(added);
    table_.events.insert(table_.events.end(), added.begin(), added.end());
  }

 private:
  struct Synonym {
    TableEvent event;  ///< Without its terms
    const LibpfmName* name;
  };

  /// The vendor's event for one of libpfm's synonyms, unless the vendor confirms libpfm's bits under another of them.
  [[nodiscard]] const TableEvent* overruling_event(std::span<const Synonym> synonyms) const {
    const TableEvent* found = nullptr;
    for (const auto& [event, name] : synonyms) {
      const auto own = own_.find(event.name);
      if (own == own_.end()) continue;
      if (config_of(*own->second, table_) == name->config) return nullptr;
      found = own->second;
    }
    return found;
  }

  /// What decides the counters of an event: its code, and on a core PMU its umask and whether it uses a register.
  [[nodiscard]] std::pair<std::uint64_t, bool> code_of(const detail::Config& config) const {
    return {config[0] & (table_.core ? 0xf'0000'ffff : 0x20'00ff), table_.core && config[1] != 0};
  }

  /// libpfm's API does not say which counters take an event, so that comes from the vendor's event with the same bits,
  /// or else with the same code.
  void copy_constraints(TableEvent& event) const {
    const detail::Config config = config_of(event, table_);
    const auto same = by_config_.find(config);
    const auto like = by_code_.find(code_of(config));
    if (like == by_code_.end()) return;
    const TableEvent& vendors = same != by_config_.end() ? *same->second : *like->second;
    if (same != by_config_.end()) event.precise = vendors.precise;
    event.counters = vendors.counters;
    event.counters_smt_off = vendors.counters_smt_off;
  }

  /// A vendor's name needs libpfm's rules only if an added name of its family can be combined with it, or to say that
  /// a number in its place is for `config1`.
  void group_vendor_names(std::span<const TableEvent> added) {
    std::set<std::string_view> combining;
    for (const TableEvent& event : added) {
      const std::string_view family = family_of(event.name);
      const std::string_view group = event.umask_group.empty() ? "config:8-15" : std::string_view(event.umask_group);
      const bool filter = !table_.core && group.starts_with("config1");
      if (family != event.name && (event.umask_excludes != group || filter)) combining.insert(family);
    }
    for (const auto& [meaning, synonyms] : synonyms_) {
      for (const auto& [event, name] : synonyms) {
        const auto own = own_.find(event.name);
        const bool needed = combining.contains(family_of(event.name)) || event.umask_group.starts_with("config1");
        if (own == own_.end() || !needed) continue;
        own->second->umask_group = event.umask_group;
        own->second->umask_excludes = event.umask_excludes;
      }
    }
  }

  Table& table_;
  detail::Field umask_;
  std::map<std::string, TableEvent*> own_;
  std::map<detail::Config, const TableEvent*> by_config_;
  std::map<std::pair<std::uint64_t, bool>, const TableEvent*> by_code_;
  std::set<std::string> seen_;
  std::map<std::pair<std::string, detail::Config>, std::vector<Synonym>> synonyms_;
};

/// The table's name for the PMU of a row of pmus.json: "uncore_imc_#" gives "uncore_imc".
std::string_view kind_of(const Record& pmu) { return pmu["Pmu"].substr(0, pmu["Pmu"].find_last_not_of("_#") + 1); }

bool is_for_table(const Record& pmu, const Table& table) {
  if (pmu["Pmu"].empty()) return table.core;
  return table.pmu == kind_of(pmu) || matches_any(table.other_pmus, with_instance(pmu["Pmu"], "0"));
}

/// What events.json has under `Libpfm` for the events of `pmu` that belong in `table`; empty if none do.
std::string key_of(const Record& pmu, const Table& table) {
  const std::string_view name = pmu["Libpfm"];
  if (name.ends_with('#') && table.pmu == with_instance(pmu["Pmu"], "0")) return with_instance(name, "0");
  if (!is_for_table(pmu, table)) return "";
  return pmu["Cpu"].empty() ? std::string(name) : concat({name, "@", split(pmu["Model"]).front()});
}

void add_missing_table(Model& model, const Record& pmu) {
  const auto has = [&](const Table& table) { return is_for_table(pmu, table); };
  if (pmu["Fields"].empty() || std::ranges::any_of(model.tables, has)) return;
  model.tables.push_back({.pmu = std::string(kind_of(pmu)), .fields = parse_layout(pmu["Fields"])});
}

void add_to_model(Model& model, const LibpfmData& data) {
  std::vector<const Record*> pmus;
  for (const Record& pmu : data.pmus) {
    if (!is_for_model(pmu, model)) continue;
    pmus.push_back(&pmu);
    add_missing_table(model, pmu);
    // A PMU that many models have cannot stand for one.
    const bool names_model = pmu["Type"] == "core" && !pmu["Model"].empty() && pmu["Fields"].empty();
    if (names_model) model.libpfm_names = trimmed(concat({model.libpfm_names, " ", pmu["Libpfm"]}));
  }
  const bool intel = facts_of(model)["Vendor"] == "GenuineIntel";
  for (Table& table : model.tables) {
    const auto has_names = [&](const Record* pmu) { return !data.names_of(key_of(*pmu, table)).empty(); };
    if (!table.core && std::ranges::none_of(pmus, has_names)) continue;
    NameMerger merger(table);
    for (const Record* pmu : pmus) merger.add(*pmu, data.names_of(key_of(*pmu, table)));
    if (table.core && intel) merger.add({}, data.names_of("architectural"));
    std::move(merger).finish();
  }
}

}  // namespace

void add_libpfm_names(const LibpfmData& data, std::span<Model> models) {
  for (Model& model : models) add_to_model(model, data);
}

}  // namespace pmucat::codegen
