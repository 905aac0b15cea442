#include "lib/encode/portable.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using catalog::portable_prefix;

std::string_view without_prefix(std::string_view name) { return name.substr(portable_prefix.size()); }

Error unknown_concept(std::string_view name, Span span) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  Error error{Code::unknown_event,
              "there is no portable event " + syntax::quoted(name) + "; 'pmu-list --portable' shows them all", span};
  error.suggestions = with_portable_event(name, {});
  if (!error.suggestions.empty()) return error;
  syntax::Suggester suggester(name);
  for (const catalog::Concept& row : all.concepts) suggester.consider(without_prefix(all.text(row.name)));
  error.suggestions = suggester.best();
  for (std::string& suggestion : error.suggestions) suggestion.insert(0, portable_prefix);
  return error;
}

/// `lacking` is what `portable_target` gave.
Error not_on_core(const machine::System& system, const Target& lacking, std::size_t concept_index, Span span) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  const machine::Pmu& pmu = *lacking.event.pmu;
  if (lacking.portable != 0 && pmu.aliases_broken()) return placed(*pmu.aliases_broken(), span);
  const std::string_view name = all.text(all.concepts[concept_index].name);
  std::string text = pmu.hybrid || !pmu.core ? pmu.name + " of " : "";
  text.append(system.description()).append(" has no event for ").append(name);
  if (pmu.core && pmu.tables.empty()) text.append(": no table has this core");
  if (lacking.portable != 0) {
    text.append(": it would be ").append(all.text(all.mappings[lacking.portable].event));
    text.append(", which neither the table nor the driver has");
  }
  for (const machine::Pmu& other : system.cores()) {
    if (!portable_target(other, concept_index).event.names_event()) continue;
    text.append("; to count on ").append(other.name).append(" alone, write ");
    text.append(other.name).append("/").append(name).append("/");
    break;
  }
  return {Code::not_on_this_cpu, std::move(text), span};
}

Result<void> add_portable_target(const machine::Pmu& pmu, std::string_view name, Span span, Resolved& resolved) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  for (std::size_t index = 0; index < all.concepts.size(); ++index) {
    if (!catalog::same_name(without_prefix(all.text(all.concepts[index].name)), name)) continue;
    const Target& target = resolved.targets.emplace_back(portable_target(pmu, index));
    return target.event.names_event() ? Result<void>() : not_on_core(*resolved.system, target, index, span);
  }
  return unknown_concept(name, span);
}

}  // namespace

bool is_portable_name(std::string_view name) {
  return catalog::same_name(name.substr(0, portable_prefix.size()), portable_prefix);
}

Target portable_target(const machine::Pmu& pmu, std::size_t concept_index) {
  Target target{{&pmu}};
  if (pmu.tables.empty()) return target;
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  const auto cells = all.cells_of(model_of(pmu), pmu.catalog.text(pmu.tables.front()->pmu));
  if (cells.empty() || cells[concept_index] == 0) return target;
  target.portable = cells[concept_index];
  const std::string_view name = all.text(all.mappings[target.portable].event);
  const machine::PmuEvent event = event_on(pmu, name, pmu.catalog.find(name));
  if (!event.is_from(catalog::Origin::libpfm)) target.event = event;
  return target;
}

Result<void> resolve_portable(Resolved& resolved) {
  const syntax::Words chain = resolved.event.chain;
  const std::size_t start = resolved.event.prefix.front().offset;
  const Span span{start, chain[0].offset + chain[0].key.size() - start};
  resolved.name = chain.first(1);
  resolved.leave_modifiers(chain.subspan(1));
  for (const machine::Pmu& pmu : resolved.system->cores()) {
    if (auto done = add_portable_target(pmu, chain[0].key, span, resolved); !done) return done;
  }
  return {};
}

Result<void> resolve_portable_term(std::string_view name, Span span, std::span<const machine::Pmu* const> pmus,
                                   Resolved& resolved) {
  const bool some_core = std::ranges::any_of(pmus, &machine::Pmu::core);
  for (const machine::Pmu* pmu : pmus) {
    if (some_core && !pmu->core) continue;
    if (auto done = add_portable_target(*pmu, without_prefix(name), span, resolved); !done) return done;
  }
  return {};
}

Result<void> emit_portable(const Target& target, Span span, Encoding& encoding) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  const machine::Layout& layout = target.event.pmu->layout();
  encoding.source.portable = target.portable;
  // The generator has checked that each is `field=number`.
  for (const std::string_view term : syntax::split(all.text(all.mappings[target.portable].terms), ",")) {
    const std::size_t equals = term.find('=');
    const machine::NamedField* named = layout.find(syntax::trimmed(term.substr(0, equals)));
    if (named != nullptr && named->broken) return placed(*named->broken, span);
    const auto value = syntax::parse_number(syntax::trimmed(term.substr(equals + 1)), span);
    if (named == nullptr || !value || !detail::deposit(named->field.mask, *value, encoding.config[named->field.word])) {
      return Error{Code::not_on_this_cpu, "the event needs " + syntax::quoted(term) + ", which this kernel cannot set",
                   span};
    }
    encoding.source.fields |= layout.bit_of(*named);
  }
  return {};
}

std::vector<std::string> with_portable_event(std::string_view name, std::vector<std::string> suggestions) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  // With one colon or a dot, the prefix is a part of the name.
  const std::string_view short_prefix = portable_prefix.substr(0, portable_prefix.size() - 1);
  if (catalog::same_name(name.substr(0, short_prefix.size()), short_prefix)) name.remove_prefix(short_prefix.size());
  for (const catalog::Concept& row : all.concepts) {
    const std::string_view full = all.text(row.name);
    if (catalog::same_name(without_prefix(full), name) || catalog::lists_name(all.text(row.papi), name))
      suggestions.insert(suggestions.begin(), std::string(full));
  }
  return suggestions;
}

}  // namespace pmucat::encode
