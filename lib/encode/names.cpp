#include "lib/encode/names.hpp"

#include <linux/perf_event.h>

#include <algorithm>

namespace pmucat::encode {
namespace {

/// Whether a table of an uncore PMU has the name. Until one does, no such PMU is looked at.
bool is_uncore_name(const machine::System& system, const catalog::Name& name) {
  const catalog::Catalog& catalog = system.catalog();
  return std::ranges::any_of(catalog.entries_of(name), [&](catalog::Entry entry) {
    return !catalog.tables[entry.table].core && system.may_have(catalog.tables[entry.table]);
  });
}

/// Where Intel has `A:request=B:response=C`, Linux has `A.B.C`.
[[gnu::cold]] const catalog::Name* find_without_keys(const catalog::Catalog& catalog, syntax::Words words) {
  std::string text(words[0].key);
  for (const syntax::Word& word : words.subspan(1)) {
    const bool keyed = catalog::same_name(word.key, "request") || catalog::same_name(word.key, "response");
    text.append(".").append(keyed ? word.value : word.text());
  }
  return catalog.find(text);
}

bool has_keys(syntax::Words words) {
  return words.size() > 2 && words[1].has_value && catalog::same_name(words[1].key, "request");
}

bool is_libpfms(const Target& target) { return target.event.is_from(catalog::Origin::libpfm); }

}  // namespace

std::span<const catalog::Name> names_in_family(const machine::Pmu& pmu, std::string_view family) {
  if (pmu.tables.empty() || family.size() > catalog::max_name_length) return {};
  return pmu.catalog.names_from(catalog::folded(family) + '.');
}

const catalog::Name* find_name(const catalog::Catalog& catalog, syntax::Words words) {
  const catalog::Name* name = catalog.find(syntax::text_of(words));
  return name == nullptr && has_keys(words) ? find_without_keys(catalog, words) : name;
}

bool is_vendors(const catalog::Catalog& catalog, const catalog::Name& name) {
  return std::ranges::any_of(catalog.entries_of(name), [&](catalog::Entry entry) {
    // The table of a model that only libpfm knows has libpfm's names.
    return catalog.traits_of(entry).origin == catalog::Origin::vendor &&
           !catalog.text(catalog.models[catalog.tables[entry.table].model].source).starts_with("libpfm");
  });
}

std::size_t words_that_fit_a_name(syntax::Words chain) {
  const auto fits = [&](const syntax::Word& word) { return word.offset - chain[0].offset < catalog::max_name_length; };
  return std::ranges::partition_point(chain, fits) - chain.begin();
}

std::size_t longest_vendor_name(syntax::Words chain) {
  for (std::size_t count = words_that_fit_a_name(chain); count > 0; --count) {
    const catalog::Name* name = find_name(catalog::builtin(), chain.first(count));
    if (name != nullptr && is_vendors(catalog::builtin(), *name)) return count;
  }
  return 0;
}

std::vector<const catalog::Name*> family_on(const machine::Pmu& pmu, std::string_view family) {
  std::vector<const catalog::Name*> members;
  for (const catalog::Name& name : names_in_family(pmu, family)) {
    if (pmu.find(name) != nullptr) members.push_back(&name);
  }
  return members;
}

bool has_family(const machine::Pmu& pmu, std::string_view family) {
  const auto names = names_in_family(pmu, family);
  const auto first_member = [&] {
    const auto found = std::ranges::find_if(names, [&](const auto& name) { return pmu.find(name) != nullptr; });
    return found != names.end() ? &*found : nullptr;
  };
  return !names.empty() && pmu.search_once({names.data(), any_member, 0}, first_member) != nullptr;
}

bool any_pmu_has(const machine::System& system, const catalog::Name& name) {
  const auto has = [&](const machine::Pmu& pmu) { return pmu.find(name) != nullptr; };
  return std::ranges::any_of(system.cores(), has) ||
         (is_uncore_name(system, name) && std::ranges::any_of(system.others(), has));
}

bool is_vendors_spelling(const machine::System& system, std::string_view text, const catalog::Name* name) {
  return name != nullptr && text.front() != catalog::fold(text.front()) &&
         machine::in_table(system.cores().front(), *name).is_from(catalog::Origin::vendor);
}

std::optional<machine::Generic> find_generic_event(const machine::System& system, std::string_view text,
                                                   const catalog::Name* name) {
  return is_vendors_spelling(system, text, name) ? std::nullopt : machine::find_generic(text);
}

void add_generic_targets(const machine::System& system, machine::Generic generic, Targets& targets) {
  if (generic.type == PERF_TYPE_SOFTWARE) return targets.push_back({{.pmu = &system.software(), .generic = generic}});
  for (const machine::Pmu& pmu : system.cores()) targets.push_back({{.pmu = &pmu, .generic = generic}});
}

void prefer_vendors(Targets& targets) {
  if (std::ranges::all_of(targets, is_libpfms)) return;
  targets.erase(std::remove_if(targets.begin(), targets.end(), is_libpfms), targets.end());
}

void add_named_targets(const machine::System& system, std::string_view text, const catalog::Name* name,
                       Targets& targets) {
  for (const machine::Pmu& pmu : system.cores()) {
    if (const machine::PmuEvent event = event_on(pmu, text, name); event.names_event())
      targets.emplace_back().event = event;
  }
  if (targets.empty() && name != nullptr && is_uncore_name(system, *name)) {
    for (const machine::Pmu& pmu : system.others()) {
      const machine::PmuEvent event = in_table(pmu, *name);
      if (event.names_event() && !event.is_alias()) targets.push_back({event});
    }
  }
  if (targets.size() > 1) prefer_vendors(targets);
}

void add_other_alias_targets(const machine::System& system, std::string_view text, Targets& targets) {
  const catalog::Name* name = system.catalog().find(text);
  for (const machine::Pmu& pmu : system.others()) {
    if (const machine::PmuEvent event = event_on(pmu, text, name); event.is_alias()) targets.push_back({event});
  }
}

}  // namespace pmucat::encode
