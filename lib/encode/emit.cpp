#include "lib/encode/emit.hpp"

#include <linux/perf_event.h>

#include <algorithm>

#include "lib/encode/diagnose.hpp"
#include "lib/encode/portable.hpp"
#include "lib/encode/umasks.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// A driver may know a term's bits under another name, or split them differently. The table's own layout then places
/// the value, as long as the driver has a field for every bit: it would clear any other in silence.
[[gnu::cold]] Result<void> place_by_table(const machine::PmuEvent& event, catalog::Term term, Span span,
                                          Encoding& encoding) {
  const machine::Pmu& pmu = *event.pmu;
  const catalog::Catalog& catalog = pmu.catalog;
  const std::string_view name = catalog.text(catalog.terms[term.term]);
  const machine::NamedField* named = pmu.layout().find(name);
  if (named != nullptr && named->broken) return placed(*named->broken, span);

  const auto rows = catalog.fields_of(catalog.tables[event.entry->table]);
  const auto row = std::ranges::find(rows, term.term, &catalog::LayoutField::term);
  detail::Config bits{};
  if (row != rows.end() && detail::deposit({row->mask, row->word}, term.value, bits) &&
      (bits[row->word] & ~pmu.layout().known_bits[row->word]) == 0) {
    encoding.config[row->word] |= bits[row->word];
    return {};
  }
  const std::string need =
      syntax::quoted(encoding.name) + " needs " + std::string(name) + '=' + syntax::hex(term.value);
  if (named == nullptr) {
    return Error{Code::unknown_term, need + ", and this kernel's " + pmu.name + " has no such field", span};
  }
  return Error{
      Code::out_of_range,
      need + ", and this kernel's " + pmu.name + " takes at most " + syntax::hex(detail::max_value(named->field)),
      span};
}

Result<void> place_wide_term(const machine::PmuEvent& event, catalog::Term term, Span span, Encoding& encoding) {
  const machine::TermPlace& place = event.pmu->layout().term_places[term.term];
  if (!detail::deposit(place.field, term.value, encoding.config)) return place_by_table(event, term, span, encoding);
  encoding.source.fields |= place.field_bit;
  return {};
}

/// The way out is the table's code written as terms, which nothing checks.
[[gnu::cold]] Error refused_event(const machine::PmuEvent& event, catalog::Text reason, Span span) {
  const catalog::Catalog& catalog = event.pmu->catalog;
  std::string terms;
  for (const catalog::Term term : catalog.recipe_of(*event.entry)) {
    terms.append(terms.empty() ? "" : ",").append(catalog.text(catalog.terms[term.term]));
    terms.append("=").append(syntax::hex(term.value));
  }
  return {Code::unsupported,
          syntax::quoted(catalog.text_of(*event.name)) +
              " would not count what its name says: " + std::string(catalog.text(reason)) +
              ". To count the table's code all the same, write " + std::string(kind_of(*event.pmu)) + '/' + terms + '/',
          span};
}

Result<void> encode_entry(const machine::PmuEvent& event, const machine::Layout& layout, Span span,
                          Encoding& encoding) {
  const catalog::Catalog& catalog = event.pmu->catalog;
  const catalog::Recipe recipe = catalog.recipe_of(*event.entry);
  const catalog::Traits& traits = catalog.traits[recipe.traits()];
  if (traits.refusal != 0) return refused_event(event, traits.refusal, span);
  encoding.name = catalog.text_of(*event.name);
  encoding.scale = traits.scale;
  if (traits.unit != 0) encoding.unit = catalog.text(traits.unit);
  encoding.suggested_period = traits.period;
  encoding.deprecated = traits.deprecated;
  for (const catalog::Term term : recipe) {
    const machine::TermPlace& place = layout.term_places[term.term];
    if (term.value - 1 < place.shiftable) {
      std::uint64_t& word = encoding.config[place.field.word];
      word = (word & ~place.field.mask) | term.value << std::countr_zero(place.field.mask);
      encoding.source.fields |= place.field_bit;
    } else if (auto done = place_wide_term(event, term, span, encoding); !done) {
      return done;
    }
  }
  return {};
}

void encode_alias(const machine::Alias& alias, Encoding& encoding) {
  encoding.name = alias.name;
  encoding.config = alias.config;
  encoding.snapshot = alias.snapshot;
  encoding.per_package = alias.per_package;
  encoding.source.fields = alias.fields;
  encoding.sample_period = alias.period;
  encoding.scale = alias.scale;
  encoding.unit = alias.unit;
}

void encode_generic(machine::Generic generic, const machine::Pmu& pmu, Encoding& encoding) {
  encoding.name = name_of(generic);
  encoding.config[0] = generic.config;
  encoding.accepts_raw = false;
  if (generic.type == PERF_TYPE_SOFTWARE && generic.config <= PERF_COUNT_SW_TASK_CLOCK) encoding.unit = "ns";
  if (!pmu.hybrid) {
    encoding.type = generic.type;
    return;
  }
  encoding.generic_type = generic.type;
  if (encoding.type) encoding.bind(*encoding.type);
}

void encode_numbers(const Numbers& numbers, Encoding& encoding) {
  encoding.type = numbers.type;
  encoding.config = numbers.config;
  encoding.bp_type = numbers.bp_type;
  if (!numbers.name.empty()) encoding.name = numbers.name;
  if (numbers.config[0] >> 32 == 0) encoding.generic_type.reset();
}

}  // namespace

Result<void> emit_event(const machine::PmuEvent& event, Span span, Encoding& encoding) {
  const machine::Layout& layout = event.pmu->layout();
  if (layout.broken && (!event.generic || event.pmu->hybrid)) return placed(*layout.broken, span);
  if (event.entry != nullptr) return encode_entry(event, layout, span, encoding);
  if (event.generic) encode_generic(*event.generic, *event.pmu, encoding);
  if (event.alias != nullptr) {
    if (event.alias->broken) return placed(*event.alias->broken, span);
    encode_alias(*event.alias, encoding);
  }
  return {};
}

Result<void> finish_event(const machine::PmuEvent& event, const Settings& settings, Span span, Encoding& encoding) {
  if (!settings.empty() || event.alias != nullptr) {
    const auto apply = event.pmu->core || settings.empty() ? apply_settings : apply_uncore_settings;
    if (auto done = apply(event, settings, span, encoding); !done) return done;
  }
  const bool sets_filter = !encoding.core && encoding.config[1] != 0 && event.names_event();
  return sets_filter || has_filters(event) ? check_filters(event, span, encoding) : Result<void>();
}

Result<void> emit(const Resolved& resolved, const Request& request, Encodings& out) {
  const syntax::Event& slices = resolved.event;
  if (out.size() + resolved.targets.size() > most_encodings) return too_many_encodings(slices.span);
  const Span name = resolved.name.empty() ? slices.span : syntax::span_of(resolved.name);
  for (const Target& target : resolved.targets) {
    Encoding& encoding = out.emplace_back(target.event.pmu->blank());
    auto done = emit_event(target.event, name, encoding);
    if (target.portable != 0 && done) done = emit_portable(target, name, encoding);
    if (target.numbers) encode_numbers(*target.numbers, encoding);
    if (done) {
      done = resolved.umasks.empty() ? finish_event(target.event, request.settings, name, encoding)
                                     : emit_umasks(*target.event.pmu, resolved, request.settings, name, encoding);
    }
    if (!done) return done;
    request.apply(encoding);
    encoding.span = slices.span;
    encoding.event_index = slices.index + target.event_offset;
    encoding.source.pattern = resolved.pattern;
    encoding.leader_index = out.size() - 1;
    encoding.source.system = resolved.system;
  }
  return {};
}

std::optional<Encoding> encoding_of(const machine::PmuEvent& event) {
  std::optional<Encoding> encoding = event.pmu->blank();
  if (!emit_event(event, {}, *encoding)) encoding.reset();
  return encoding;
}

}  // namespace pmucat::encode
