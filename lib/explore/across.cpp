// What names mean on every model.
#include <algorithm>

#include "catalog/name.hpp"
#include "lib/explore/all_models.hpp"
#include "lib/explore/list.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace explore {
namespace {

/// The models that have the name, each once.
std::vector<const catalog::Model*> models_with(const catalog::Catalog& catalog, const catalog::Name& name) {
  std::vector<const catalog::Model*> models;
  for (const catalog::Entry entry : catalog.entries_of(name)) {
    const catalog::Model* model = &catalog.models[catalog.tables[entry.table].model];
    if (catalog.traits_of(entry).origin != catalog::Origin::libpfm && (models.empty() || models.back() != model)) {
      models.push_back(model);
    }
  }
  return models;
}

std::vector<const catalog::Name*> names_matching(const catalog::Catalog& catalog, std::string_view pattern) {
  std::vector<const catalog::Name*> names;
  if (!machine::has_wildcard(pattern)) {
    if (const catalog::Name* name = catalog.find(pattern)) names.push_back(name);
    return names;
  }
  const std::string glob = catalog::folded(pattern);
  for (const catalog::Name& name : catalog.names) {
    if (machine::matches_wildcard(glob, catalog.text_of(name))) names.push_back(&name);
  }
  return names;
}

Error on_no_model(const catalog::Catalog& catalog, std::string_view name) {
  const Span span{0, name.size()};
  if (machine::find_generic(name)) {
    return {Code::unknown_event,
            syntax::quoted(name) + " is a generic event: the kernel gives it a code, not the tables", span};
  }
  syntax::Suggester suggester(name);
  for (const catalog::Name& other : catalog.names) {
    const std::string_view text = catalog.text_of(other);
    if (suggester.is_near(text) && !models_with(catalog, other).empty()) suggester.consider(text);
  }
  std::vector<std::string> suggestions = suggester.best();
  const std::string family = catalog::folded(name) + '.';
  if (!catalog.names_from(family).empty()) suggestions.insert(suggestions.begin(), family + '*');
  return {Code::unknown_event, "no model has an event " + syntax::quoted(name), span, std::move(suggestions)};
}

Result<void> add_meanings(const machine::System& system, std::string_view model, std::string_view name,
                          std::vector<EventInfo>& events) {
  const auto other = system.for_model(model);
  if (!other) return other.error();
  const catalog::Name* row = (*other)->catalog().find(name);
  (*other)->for_each_pmu([&](const machine::Pmu& pmu) {
    const machine::PmuEvent meaning = machine::event_on(pmu, name, row);
    if (meaning.entry == nullptr || meaning.is_from(catalog::Origin::libpfm)) return;
    events.emplace_back(info_of(meaning, name)).model = (*other)->cpu();
  });
  return {};
}

}  // namespace
}  // namespace explore

Result<std::vector<EventInfo>> list_across(const Machine& machine, std::string_view name) {
  return os::catch_read_failure([&]() -> Result<std::vector<EventInfo>> {
    const machine::System& system = machine::System::of(machine);
    const auto all = explore::all_models(system);
    if (!all) return all.error();
    const catalog::Catalog& catalog = **all;
    name = syntax::trimmed(name);
    std::vector<EventInfo> events;
    for (const catalog::Name* row : explore::names_matching(catalog, name)) {
      for (const catalog::Model* model : explore::models_with(catalog, *row)) {
        auto done = explore::add_meanings(system, explore::own_name(catalog, *model), catalog.text_of(*row), events);
        if (!done) return std::move(done).error();
      }
    }
    if (events.empty()) return explore::on_no_model(catalog, name);
    return events;
  });
}

}  // namespace pmucat
