#include "lib/machine/pmu.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/os/files.hpp"

namespace pmucat::machine {
namespace {

/// The place of `name` among the sorted `names`, if they are many and have it in just this case; else 0.
std::size_t likely_place(std::span<const std::string> names, std::string_view name) {
  std::array<char, NAME_MAX + 1> text;
  if (names.size() < 64 || name.size() >= text.size()) return 0;
  *std::ranges::copy(name, text.data()).out = '\0';
  const auto found = std::ranges::partition_point(
      names, [&](const auto& other) { return strverscmp(other.c_str(), text.data()) < 0; });
  return found != names.end() && *found == name ? found - names.begin() : 0;
}

}  // namespace

Encoding Pmu::make_blank() const {
  Encoding encoding{.type = layout().type, .core = core, .assumed = assumed, .pmu = name, .cpus = layout().cpus};
  // The `cpumask` of Arm's SPE only lists the CPUs that have it.
  encoding.cpu_wide = layout().cpu_wide && !matches_pmu("arm_spe", name);
  encoding.accepts_raw =
      core && (layout().type == PERF_TYPE_RAW || (!hybrid && (tables.empty() || tables[0]->accepts_raw)));
  encoding.source.pmu = name.empty() ? nullptr : this;
  if (named && !tables.empty() && !catalog.models[tables[0]->model].soc) encoding.source.model = model_of(*this).data();
  return encoding;
}

bool Pmu::family_agrees(const catalog::Name& event, catalog::Entry entry) const {
  const std::string_view pmu = catalog.text(catalog.tables[entry.table].pmu);
  const auto meaning = [&](catalog::Entry one) {
    std::vector<catalog::Term> terms;
    for (const catalog::Term term : catalog.recipe_of(one)) terms.push_back(term);
    return std::pair(terms, catalog.traits_of(one).scale);
  };
  return std::ranges::all_of(family, [&](const catalog::Model* model) {
    return std::ranges::any_of(catalog.entries_of(event), [&](catalog::Entry other) {
      const catalog::Table& table = catalog.tables[other.table];
      return &catalog.models[table.model] == model && catalog.text(table.pmu) == pmu &&
             meaning(other) == meaning(entry);
    });
  });
}

const Alias* Pmu::find_alias(std::string_view event) const {
  const Aliases& all = aliases();
  for (std::size_t i = likely_place(all.names, event); i < all.names.size(); ++i) {
    if (!catalog::same_name(all.names[i], event)) continue;
    return &all.contents[i].get([&] { return read_alias(folder, all.names[i], layout()); });
  }
  return nullptr;
}

std::span<const catalog::Name* const> Pmu::plain_names() const {
  return plain_names_.get([this] {
    std::vector<const catalog::Name*> found;
    for (const catalog::Name& row : catalog.names) {
      const catalog::Entry* entry = find(row);
      if (entry == nullptr) continue;
      const bool drivers = catalog.traits_of(*entry).origin == catalog::Origin::driver;
      if (drivers || catalog.text_of(row).find('.') == std::string_view::npos) found.push_back(&row);
    }
    return found;
  });
}

std::optional<const catalog::Name*> Pmu::recall(const Question& question) const {
  const std::lock_guard lock(answers_mutex_);
  const auto known = answers_.find(question);
  return known != answers_.end() ? std::optional(known->second) : std::nullopt;
}

const catalog::Name* Pmu::remember(const Question& question, const catalog::Name* answer) const {
  const std::lock_guard lock(answers_mutex_);
  return answers_.emplace(question, answer).first->second;
}

const std::string& Pmu::other_name() const {
  return other_name_.get([this] {
    auto text = folder.empty() ? std::string() : os::read_text(folder + "/alias", os::OnIoError::raise);
    return text ? *std::move(text) : "";
  });
}

const Pmu::Aliases& Pmu::aliases() const {
  return aliases_.get([this]() -> Aliases {
    if (folder.empty()) return {};
    auto names = os::list_optional_folder(folder + "/events", os::OnIoError::raise);
    if (!names) return {.broken = names.error()};
    std::erase_if(*names, is_alias_detail);
    const std::size_t count = names->size();
    return {*std::move(names), std::vector<Lazy<Alias>>(count)};
  });
}

std::vector<const catalog::Table*> Pmu::compatible_tables() const {
  auto compatible = tables;
  std::erase_if(compatible, [this](const catalog::Table* table) {
    if (folder.empty() || table->compat == 0) return false;
    const auto identifier = os::read_text(folder + "/identifier", os::OnIoError::raise);
    return !identifier || !catalog::matches_regex(catalog.text(table->compat), *identifier);
  });
  return compatible;
}

std::string_view kind_of(const Pmu& pmu) {
  const std::string_view name = pmu.name;
  if (pmu.core) return name;
  if (!pmu.tables.empty()) return pmu.catalog.text(pmu.tables.front()->pmu);
  const std::string_view base = name.substr(0, name.rfind('_'));
  return is_instance(name, base) ? base : name;
}

std::string_view model_of(const Pmu& pmu) {
  return pmu.tables.empty() ? "" : pmu.catalog.text(pmu.catalog.models[pmu.tables.front()->model].name);
}

}  // namespace pmucat::machine
