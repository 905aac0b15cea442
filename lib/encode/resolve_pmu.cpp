// `pmu/terms/`
#include <linux/perf_event.h>

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/portable.hpp"
#include "lib/encode/request.hpp"
#include "lib/encode/resolve.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using machine::Pmu;
using machine::PmuEvent;
using syntax::Word;
using PmuList = boost::container::small_vector<const Pmu*, 4>;
using Pmus = std::span<const Pmu* const>;

/// With no sysfs nothing says how many instances there are, so any short number is taken.
[[gnu::cold]] const Pmu* builtin_instance(const machine::System& system, const Pmu& pmu, std::string_view text) {
  const std::string_view base = machine::short_name(pmu.name);
  const std::string_view name = machine::short_name(text);
  const bool numbered = !pmu.tables.empty() && !pmu.type && !pmu.hybrid;
  if (!pmu.folder.empty() || !numbered || !machine::is_instance(name, base) || name.size() > base.size() + 4)
    return nullptr;
  return &system.instance(pmu, pmu.name + std::string(name.substr(base.size())));
}

/// By instance or wildcard, with or without `uncore_`.
const Pmu* match_loosely(const machine::System& system, const Pmu& pmu, std::string_view text) {
  const bool matches =
      machine::matches_pmu(text, pmu.name) || machine::matches_pmu(text, machine::short_name(pmu.name));
  return matches ? &pmu : builtin_instance(system, pmu, text);
}

/// By the names that tables and drivers have for the same PMU.
bool matches_other_name(const Pmu& pmu, std::string_view text) {
  const auto by_table = [&](const catalog::Table* table) {
    return catalog::same_name(machine::short_name(pmu.catalog.text(table->pmu)), machine::short_name(text)) ||
           (pmu.folder.empty() && !pmu.core && catalog::lists_name(pmu.catalog.text(table->other_pmus), text));
  };
  return std::ranges::any_of(pmu.tables, by_table) || machine::matches_pmu(text, pmu.other_name());
}

PmuList find_core_pmus(const machine::System& system, std::string_view text) {
  PmuList found;
  for (const Pmu& pmu : system.cores()) {
    if (catalog::same_name(pmu.name, text) || catalog::same_name(text, "default_core")) found.push_back(&pmu);
  }
  if (!found.empty() || machine::has_wildcard(text)) return found;
  for (const Pmu& pmu : system.cores()) {
    if (const Pmu* match = match_loosely(system, pmu, text)) found.push_back(match);
  }
  return found;
}

/// The first way of matching that finds a PMU wins.
[[gnu::cold]] PmuList find_pmus(const machine::System& system, std::string_view text) {
  PmuList exact;
  PmuList loose;
  system.for_each_pmu([&](const Pmu& pmu) {
    if (catalog::same_name(pmu.name, text)) exact.push_back(&pmu);
  });
  if (!exact.empty()) return exact;
  system.for_each_pmu([&](const Pmu& pmu) {
    if (const Pmu* match = match_loosely(system, pmu, text)) loose.push_back(match);
  });
  if (!loose.empty()) return loose;
  system.for_each_pmu([&](const Pmu& pmu) {
    if (matches_other_name(pmu, text)) loose.push_back(&pmu);
  });
  return loose;
}

/// The name of an event that a term may be: `name`, `event=name`, or one of Intel's with `:` and `=` in it.
std::string_view event_name_in(const Word& term, const Pmu& pmu) {
  if (!term.has_value) return pmu.layout().find(term.key) == nullptr && !is_common_term(term) ? term.key : "";
  if (term.value.empty() || syntax::is_digit(term.value.front()) || term.value.front() == '-' || term.value == "?")
    return "";
  if (term.key.find(':') != std::string_view::npos) return term.text();
  return catalog::same_name(term.key, "event") ? term.value : "";
}

/// `legacy-hardware-config=N` and `legacy-cache-config=N` give a generic event by its number.
[[gnu::cold]] Result<PmuEvent> legacy_event(const Word& term, std::uint32_t type, const Pmu& pmu) {
  const auto config = value_of(term, UINT64_MAX);
  if (!config) return config.error();
  if (!pmu.core) {
    return Error{Code::unknown_term, "only a core PMU has generic events, and " + pmu.name + " is none", term.span()};
  }
  if (!machine::is_in_range({type, *config})) {
    return Error{Code::out_of_range, "the kernel has no generic event " + syntax::hex(*config), term.value_span()};
  }
  return PmuEvent{.pmu = &pmu, .generic = machine::Generic{type, *config}};
}

/// What a term names on one PMU, if anything. Inside the slashes, the PMU's own names come before the generic ones.
Result<PmuEvent> event_in(const Word& term, const Pmu& pmu) {
  if (catalog::same_name(term.key, "legacy-hardware-config")) return legacy_event(term, PERF_TYPE_HARDWARE, pmu);
  if (catalog::same_name(term.key, "legacy-cache-config")) return legacy_event(term, PERF_TYPE_HW_CACHE, pmu);
  const std::string_view name = event_name_in(term, pmu);
  if (name.empty()) return PmuEvent{&pmu};
  const PmuEvent own = event_on(pmu, name, pmu.catalog.find(name));
  if (own.names_event() && !own.is_from(catalog::Origin::libpfm)) return own;
  const auto generic = machine::find_generic(name);
  if (!generic || (generic->type == PERF_TYPE_SOFTWARE ? pmu.type != PERF_TYPE_SOFTWARE : !pmu.core)) return own;
  return PmuEvent{.pmu = &pmu, .generic = generic};
}

[[gnu::cold]] Error two_events(const Word& term) {
  return {Code::conflict, "the terms name two events; write each as an event of its own", term.span()};
}

/// For a name that is no event's own on any of the PMUs.
[[gnu::cold]] Result<void> resolve_indirect_name(const Word& term, Pmus pmus, Resolved& resolved) {
  const std::string_view name = event_name_in(term, *pmus.back());
  const Span span = name == term.value ? term.value_span() : term.span();
  const bool portable = is_portable_name(name);
  if (!portable && !machine::has_wildcard(name)) return unknown_name_on(*resolved.system, *pmus.back(), name, span);
  if (resolved.naming_term != nullptr) return two_events(term);
  resolved.naming_term = &term;
  resolved.name = {&term, 1};
  return (portable ? resolve_portable_term : resolve_alias_pattern)(name, span, pmus, resolved);
}

/// Adds a target for each PMU on which the term names an event. The others are passed over, as for a bare name.
Result<void> resolve_term(const Word& term, Pmus pmus, Resolved& resolved) {
  for (const Pmu* pmu : pmus) {
    const auto event = event_in(term, *pmu);
    if (!event) return event.error();
    if (!event->names_event()) continue;
    if (resolved.naming_term != nullptr && resolved.naming_term != &term) return two_events(term);
    resolved.naming_term = &term;
    resolved.name = {&term, 1};
    resolved.targets.push_back({*event});
  }
  const Pmu& last = *pmus.back();
  if (resolved.naming_term == &term || last.layout().broken || syntax::is_raw_code(term.text())) return {};
  if (std::ranges::any_of(pmus, [&](const Pmu* pmu) { return event_name_in(term, *pmu).empty(); })) return {};
  return resolve_indirect_name(term, pmus, resolved);
}

/// A wildcard also passes over the PMUs that lack a field, unless all do.
[[gnu::cold]] void keep_targets_with_fields(Resolved& resolved) {
  const auto lacks_field = [&](const Target& target) {
    return std::ranges::any_of(resolved.event.terms, [&](const Word& term) {
      return &term != resolved.naming_term && !is_common_term(term) && !syntax::is_raw_code(term.text()) &&
             target.event.pmu->layout().find(term.key) == nullptr;
    });
  };
  Targets& targets = resolved.targets;
  if (std::ranges::all_of(targets, lacks_field)) return;
  targets.erase(std::remove_if(targets.begin(), targets.end(), lacks_field), targets.end());
}

Result<void> resolve_with(PmuList (*find)(const machine::System&, std::string_view), Resolved& resolved) {
  const std::string_view text = syntax::text_of(resolved.event.chain);
  const PmuList pmus = find(*resolved.system, text);
  if (pmus.empty()) return {};
  resolved.name = resolved.event.chain;
  auto done = resolve_terms({pmus.data(), pmus.size()}, resolved);
  if (done && pmus.size() > 1 && machine::has_wildcard(text)) keep_targets_with_fields(resolved);
  return done;
}

}  // namespace

Result<void> resolve_terms(Pmus pmus, Resolved& resolved) {
  for (const Word& term : resolved.event.terms) {
    if (auto done = resolve_term(term, pmus, resolved); !done) return done;
  }
  if (resolved.naming_term != nullptr) return {};
  for (const Pmu* pmu : pmus) resolved.targets.push_back({{pmu}});
  return {};
}

Result<void> resolve_core_pmu(Resolved& resolved) {
  if (!resolved.event.has_terms || resolved.event.breakpoint) return {};
  return resolve_with(find_core_pmus, resolved);
}

Result<void> resolve_any_pmu(Resolved& resolved) {
  return resolved.event.has_terms ? resolve_with(find_pmus, resolved) : Result<void>();
}

}  // namespace pmucat::encode
