#include "lib/encode/resolve.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "lib/encode/diagnose.hpp"
#include "lib/encode/emit.hpp"
#include "lib/machine/event_text.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// The names that start as the pattern does.
std::span<const catalog::Name> candidates_for(const catalog::Catalog& catalog, std::string_view pattern) {
  return catalog.names_from(catalog::folded(pattern.substr(0, pattern.find_first_of("*?["))));
}

Result<void> add_sysfs_aliases(const machine::Pmu& pmu, std::string_view pattern, Span span, Targets& targets) {
  if (pmu.aliases_broken()) return placed(*pmu.aliases_broken(), span);
  for (const std::string& name : pmu.alias_names()) {
    if (machine::matches_wildcard(pattern, name)) targets.push_back({event_on(pmu, name, pmu.catalog.find(name))});
  }
  return {};
}

Result<void> add_builtin_aliases(const machine::Pmu& pmu, std::string_view pattern, Span span, Targets& targets) {
  for (const catalog::Name* name : pmu.plain_names()) {
    const machine::PmuEvent event = in_table(pmu, *name);
    const std::string_view text = pmu.catalog.text_of(*name);
    if (!machine::matches_wildcard(pattern, text)) continue;
    if (event.is_alias()) targets.push_back({event});
    // The drivers of Arm, POWER and s390 cores have aliases with the table's names, and the built-in copy omits those.
    if (pmu.core && event.is_from(catalog::Origin::vendor)) {
      return Error{Code::unsupported,
                   "wildcards match only aliases, and with no sysfs it is unknown whether " + syntax::quoted(text) +
                       " is one; name each event",
                   span};
    }
  }
  return {};
}

Error no_alias_matches(const machine::Pmu& pmu, std::string_view pattern, Span span) {
  const catalog::Catalog& builtin = catalog::builtin();
  const auto is_drivers = [&](catalog::Entry entry) {
    return builtin.traits_of(entry).origin == catalog::Origin::driver;
  };
  const bool elsewhere = std::ranges::any_of(candidates_for(builtin, pattern), [&](const catalog::Name& name) {
    return std::ranges::any_of(builtin.entries_of(name), is_drivers) &&
           machine::matches_wildcard(pattern, builtin.text_of(name));
  });
  return {elsewhere ? Code::not_on_this_cpu : Code::unknown_event,
          "no alias of " + pmu.name + " matches " + syntax::quoted(pattern) +
              "; wildcards match the driver's aliases, and not the vendor's events",
          span};
}

std::string_view alias_of(const Target& target) {
  const machine::PmuEvent& event = target.event;
  return event.alias != nullptr ? event.alias->name : event.pmu->catalog.text_of(*event.name);
}

/// Aliases may contain one another, as `energy-pkg` does `energy-cores`, so each is an event of its own.
void number_events(Targets& targets, std::string_view pattern) {
  std::map<std::string_view, std::size_t> offsets;
  std::vector<Targets> events;
  for (const Target& target : targets) {
    const auto [found, is_new] = offsets.try_emplace(machine::event_matched(alias_of(target), pattern), events.size());
    if (is_new) events.emplace_back();
    events[found->second].emplace_back(target).event_offset = static_cast<std::uint32_t>(found->second);
  }
  targets.clear();
  for (const Targets& event : events) targets.insert(targets.end(), event.begin(), event.end());
}

Result<void> check_each_has_one_unit(const Targets& targets, Span span) {
  std::map<std::uint32_t, Encoding> firsts;
  for (const Target& target : targets) {
    // An alias that does not encode gives its own error later.
    const auto next = encoding_of(target.event);
    if (!next) continue;
    const Encoding& first = firsts.try_emplace(target.event_offset, *next).first->second;
    if (next->unit == first.unit && next->scale == first.scale && next->snapshot == first.snapshot) continue;
    return Error{Code::conflict,
                 syntax::quoted(first.name) + " and " + syntax::quoted(next->name) +
                     " both match, but differ in unit or scale, so they have no sum; name each, or narrow the pattern",
                 span};
  }
  return {};
}

}  // namespace

Result<void> resolve_alias_pattern(std::string_view pattern, Span span, std::span<const machine::Pmu* const> pmus,
                                   Resolved& resolved) {
  for (const machine::Pmu* pmu : pmus) {
    const auto add = pmu->folder.empty() ? add_builtin_aliases : add_sysfs_aliases;
    if (auto done = add(*pmu, pattern, span, resolved.targets); !done) return done;
  }
  if (resolved.targets.empty()) return no_alias_matches(*pmus.front(), pattern, span);
  number_events(resolved.targets, pattern);
  if (resolved.targets.back().event_offset != 0) {
    resolved.pattern = span;
    for (const syntax::Word& term : resolved.event.terms) {
      if (!catalog::same_name(term.key, "name")) continue;
      return Error{Code::conflict,
                   syntax::quoted(pattern) + " matches several events, which cannot share a name; write each apart",
                   term.span()};
    }
  }
  return check_each_has_one_unit(resolved.targets, span);
}

}  // namespace pmucat::encode
