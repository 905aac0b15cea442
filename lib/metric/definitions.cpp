#include "lib/metric/definitions.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "catalog/portable.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/machine/tables.hpp"
#include "lib/metric/facts.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

using catalog::MetricKind;
using catalog::portable_prefix;

/// Deeper than any vendor's tree. It ends the search in a file whose groups form a cycle.
constexpr unsigned max_level = 16;

bool has_pmu_like(const machine::System& system, std::string_view compat) {
  return std::ranges::any_of(system.others(), [&](const machine::Pmu& pmu) {
    if (pmu.folder.empty()) return false;
    const auto identifier = os::read_optional_text(pmu.folder + "/identifier");
    return identifier && !identifier->empty() && catalog::matches_regex(compat, *identifier);
  });
}

/// A tree may know a model by one of its other names.
std::vector<std::string> names_of(const machine::System& system, const catalog::Model& model) {
  std::vector<std::string> names{std::string(system.catalog().text(model.name))};
  for (const std::string_view other : syntax::split(system.catalog().text(model.other_names), " "))
    names.emplace_back(other);
  return names;
}

bool lists_model(std::string_view models, const machine::System& system, const catalog::Model& model) {
  const auto is_listed = [&](const std::string& name) { return catalog::lists_name(models, name); };
  return std::ranges::any_of(names_of(system, model), is_listed);
}

/// The core types that a metric of these `models` and this `pmu` applies to. Null stands for the whole machine.
std::vector<CoreType> core_types_of(const machine::System& system, std::string_view models, std::string_view pmu) {
  const bool several = system.cores().size() > 1;
  if (!pmu.empty()) {
    const machine::Pmu* core = core_pmu(system, pmu);
    if (core == nullptr) return {};
    return {several ? core : nullptr};
  }
  if (models.empty() || system.models().size() == 1) return {nullptr};
  std::vector<CoreType> cores;
  for (const machine::Pmu& core : system.cores()) {
    const auto is_listed_and_own = [&](const catalog::Model* model) {
      return system.catalog().text(model->name) == machine::model_of(core) && lists_model(models, system, *model);
    };
    if (std::ranges::any_of(system.models(), is_listed_and_own)) cores.push_back(&core);
  }
  return cores;
}

bool is_top_level(std::string_view group) {
  if (group.starts_with(portable_prefix)) group.remove_prefix(portable_prefix.size());
  return group == "TopdownL1" || group == "PipelineL1";
}

void read_scale_unit(std::string_view text, Metric& metric) {
  const auto [unit, failure] = std::from_chars(text.data(), text.data() + text.size(), metric.scale);
  metric.unit = syntax::trimmed({unit, text.data() + text.size()});
  if (!text.empty() && (failure != std::errc() || !std::isfinite(metric.scale))) {
    metric.scale = 1;
    metric.error = Error{Code::bad_file, "its ScaleUnit " + syntax::quoted(text) + " must start with a number: 100%"};
  }
}

/// Whether some CPU has a compiled-in metric of this kind with this name, or in this group.
bool is_built_in(MetricKind kind, std::string_view name) {
  const catalog::MetricTables tables = catalog::builtin_metrics();
  const auto is_name = [&](std::string_view word) {
    return catalog::same_name(word, name) ||
           (word.starts_with(portable_prefix) && catalog::same_name(word.substr(portable_prefix.size()), name));
  };
  for (const catalog::MetricSet& set : tables.sets) {
    if (set.kind != kind) continue;
    for (const catalog::MetricRow& row : tables.rows_of(set)) {
      const Definition definition{&tables, &row, nullptr, kind};
      if (is_name(definition.name()) || std::ranges::any_of(definition.groups(), is_name)) return true;
    }
  }
  return false;
}

}  // namespace

bool may_be_of_another_cpu(std::string_view name) {
  return std::ranges::count(catalog::builtin_metrics().sets, MetricKind::vendor, &catalog::MetricSet::kind) == 0 ||
         is_built_in(MetricKind::portable, name) || is_built_in(MetricKind::vendor, name) ||
         is_built_in(MetricKind::soc, name);
}

const machine::Pmu* core_pmu(const machine::System& system, std::string_view name) {
  for (const machine::Pmu& core : system.cores()) {
    const auto is_named = [&](const catalog::Table* table) { return core.catalog.text(table->pmu) == name; };
    if (core.name == name || std::ranges::any_of(core.tables, is_named)) return &core;
  }
  return nullptr;
}

std::vector<std::string_view> Definition::groups() const {
  // A JSON list arrives joined by commas.
  std::vector<std::string_view> names = syntax::split(tables->text(row->groups), ";,");
  for (std::string_view& group : names) group = syntax::trimmed(group);
  return names;
}

Result<std::unique_ptr<const Definitions>> Definitions::open(const machine::System& system) {
  auto definitions = std::make_unique<Definitions>();
  if (const auto& tables = system.options().tables) {
    std::vector<std::string> models;
    for (const catalog::Model* model : system.models()) {
      std::ranges::move(names_of(system, *model), std::back_inserter(models));
    }
    auto loaded = tables->load_metrics(models);
    if (!loaded) return std::move(loaded).error();
    definitions->loaded_ = *std::move(loaded);
  }
  for (const MetricKind kind :
       {MetricKind::user, MetricKind::vendor, MetricKind::soc, MetricKind::common, MetricKind::portable,
        MetricKind::latency, MetricKind::fault, MetricKind::correction, MetricKind::stand_in}) {
    definitions->add_kind(kind, system);
  }
  for (Definition& definition : definitions->all_) {
    definition.corrected = definitions->corrected(definition.name(), definition.formula());
  }
  return std::unique_ptr<const Definitions>(std::move(definitions));
}

/// Users' files add up. Of the vendors' sets for the same models, the first replaces the others.
void Definitions::add_kind(MetricKind kind, const machine::System& system) {
  std::vector<std::string_view> taken;
  for (const catalog::MetricTables* tables : {loaded_.get(), &std::as_const(builtin_)}) {
    if (tables == nullptr) continue;
    for (const catalog::MetricSet& set : tables->sets) {
      if (set.kind != kind) continue;
      const std::string_view models = tables->text(set.models);
      const auto is_listed = [&](auto* model) { return lists_model(models, system, *model); };
      if (!models.empty() && std::ranges::none_of(system.models(), is_listed)) continue;
      if (kind != MetricKind::user && std::ranges::find(taken, models) != taken.end()) continue;
      if (kind == MetricKind::soc && (system.sysfs().empty() || system.arch() == catalog::Arch::x86)) continue;
      taken.push_back(models);
      has_vendors_ = has_vendors_ || kind == MetricKind::vendor;
      add_set(*tables, set, system);
    }
  }
}

void Definitions::add_set(const catalog::MetricTables& tables, const catalog::MetricSet& set,
                          const machine::System& system) {
  std::map<catalog::Text, bool> compatible{{0, true}};
  for (const catalog::MetricRow& row : tables.rows_of(set)) {
    if (!compatible.contains(row.compat)) compatible[row.compat] = has_pmu_like(system, tables.text(row.compat));
    if (!compatible[row.compat]) continue;
    for (const CoreType core_type : core_types_of(system, tables.text(set.models), tables.text(row.pmu))) {
      const Definition definition{&tables, &row, core_type, set.kind};
      if (set.kind == MetricKind::latency) {
        latencies_.push_back(definition);
      } else if (set.kind == MetricKind::fault) {
        faults_.push_back(definition);
      } else if (set.kind == MetricKind::correction) {
        corrections_.push_back(definition);
      } else if (set.kind == MetricKind::stand_in) {
        stand_ins_.push_back(definition);
      } else if (const Definition* earlier = find(definition.name(), core_type);
                 earlier == nullptr && (core_type != nullptr || !by_name_.contains(definition.name()))) {
        by_name_.emplace(definition.name(), all_.size());
        all_.push_back(definition);
      }
    }
  }
}

std::string Definitions::corrected(std::string_view name, std::string_view text) const {
  std::string mended;
  for (const Definition& correction : corrections_) {
    const std::string_view wrong = correction.formula();
    const std::string_view right = correction.tables->text(correction.row->threshold);
    const auto is_named = [&](std::string_view names) { return machine::matches_wildcard(names, name); };
    if (text.find(wrong) == std::string_view::npos) continue;
    if (std::ranges::none_of(syntax::split(correction.name(), " "), is_named)) continue;
    if (mended.empty()) mended = text;
    for (std::size_t at = mended.find(wrong); at != std::string::npos; at = mended.find(wrong, at + right.size())) {
      mended.replace(at, wrong.size(), right);
    }
  }
  return mended;
}

std::string Definitions::sample_with(const Definition& definition) const {
  const std::string_view events = definition.tables->text(definition.row->sample_with);
  const std::string mended = corrected(definition.name(), events);
  return mended.empty() ? std::string(events) : mended;
}

std::vector<std::string> Definitions::stand_ins_for(std::string_view event) const {
  std::vector<std::string> events;
  for (const Definition& rule : stand_ins_) {
    if (!event.starts_with(rule.name())) continue;
    for (const std::string_view start : syntax::split(rule.tables->text(rule.row->sample_with), ";")) {
      events.emplace_back(start).append(event.substr(rule.name().size()));
    }
  }
  return events;
}

const Definition* Definitions::find(std::string_view name, CoreType core_type) const {
  for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
    const Definition& definition = all_[at->second];
    if (definition.core_type == core_type || definition.core_type == nullptr) return &definition;
  }
  return nullptr;
}

Definitions::WordIndex Definitions::index_words() const {
  WordIndex index;
  for (const Definition& definition : all_) {
    index[catalog::folded(definition.name())].emplace_back(definition.name(), &definition);
    for (const std::string_view group : definition.groups())
      index[catalog::folded(group)].emplace_back(group, &definition);
  }
  return index;
}

std::vector<const Definition*> Definitions::choose(std::string_view name) const {
  std::vector<const Definition*> chosen;
  for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) chosen.push_back(&all_[at->second]);
  std::ranges::sort(chosen);
  if (!chosen.empty()) return chosen;
  const WordIndex& index = words_.get([this] { return index_words(); });
  for (const std::string& typed : {std::string(name), std::string(portable_prefix).append(name)}) {
    const auto found = index.find(catalog::folded(typed));
    if (found == index.end()) continue;
    // Case matters only where some word has just this case.
    const bool exact = std::ranges::any_of(found->second, [&](const auto& use) { return use.first == typed; });
    for (const auto& [word, definition] : found->second) {
      if (!exact || word == typed) chosen.push_back(definition);
    }
    // A user's own name hides the portable one, and so does a vendor's metric, as in `IPC` for `ipc`.
    const auto hides = [&](const Definition* one) {
      return one->kind == MetricKind::user || catalog::same_name(one->name(), name);
    };
    if (std::ranges::any_of(chosen, hides)) break;
  }
  return chosen;
}

Error Definitions::unknown_metric(std::string_view name, bool suggest) const {
  std::string message = "this CPU has no metric or group " + syntax::quoted(name);
  // Neither other tables nor another spelling would bring a portable metric.
  if (is_built_in(MetricKind::portable, name)) return {Code::unknown_metric, std::move(message)};
  if (!has_vendors_) {
    message +=
        "; its vendor's metrics, if it has any, need a build by ./setup.sh --descriptions, or Linux's, Intel's or "
        "Arm's tables (--tables)";
  }
  if (!suggest) return {Code::unknown_metric, std::move(message)};
  syntax::Suggester suggester(name);
  std::set<std::string_view> names;
  for (const Definition& definition : all_) {
    names.insert(definition.name());
    for (const std::string_view group : definition.groups()) names.insert(group);
  }
  for (const std::string_view known : names) {
    const bool shortened = known.starts_with(portable_prefix) && !name.starts_with(portable_prefix);
    suggester.consider(known.substr(shortened ? portable_prefix.size() : 0));
  }
  return {Code::unknown_metric, std::move(message), {}, suggester.best()};
}

const Definition* Definitions::parent(const Definition& definition) const {
  constexpr std::string_view suffix = "_group";
  for (const std::string_view group : definition.groups()) {
    if (!group.ends_with(suffix)) continue;
    const Definition* above = find(group.substr(0, group.size() - suffix.size()), definition.core_type);
    if (above != nullptr && above != &definition) return above;
  }
  return nullptr;
}

unsigned Definitions::level(const Definition& definition) const {
  const Definition* node = &definition;
  for (unsigned depth = 1; node != nullptr && depth <= max_level; ++depth, node = parent(*node)) {
    if (std::ranges::any_of(node->groups(), is_top_level)) return depth;
  }
  return 0;
}

std::string_view Definitions::fault(const Definition& definition) const {
  for (const Definition& known : faults_) {
    if (known.name() == definition.name() && definition.formula().find(known.formula()) != std::string_view::npos) {
      return known.tables->text(known.row->description);
    }
  }
  return "";
}

Metric Definitions::describe(const Definition& definition) const {
  const catalog::MetricTables& tables = *definition.tables;
  Metric metric{.name = std::string(definition.name()),
                .pmu = definition.core_type != nullptr ? definition.core_type->name : "",
                .formula = std::string(definition.formula()),
                .threshold = std::string(tables.text(definition.row->threshold)),
                .description = std::string(tables.text(definition.row->description)),
                .level = level(definition)};
  for (const std::string_view group : definition.groups()) metric.groups.emplace_back(group);
  if (metric.level > 1) metric.parent = parent(definition)->name();
  read_scale_unit(tables.text(definition.row->scale_unit), metric);
  return metric;
}

std::optional<double> Definitions::retire_latency(std::string_view event, CoreType core_type) const {
  for (const Definition& known : latencies_) {
    if (!catalog::same_name(known.name(), event) || (known.core_type != nullptr && known.core_type != core_type))
      continue;
    double mean = 0;
    const std::string_view text = known.formula();
    if (std::from_chars(text.data(), text.data() + text.size(), mean).ec == std::errc()) return std::rint(mean);
  }
  return std::nullopt;
}

}  // namespace pmucat::metric
