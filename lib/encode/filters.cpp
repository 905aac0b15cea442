#include "lib/encode/emit.hpp"

#include <algorithm>

#include "lib/machine/pmu_rules.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// See catalog::Traits::filters.
std::vector<std::string_view> filters_of(const machine::PmuEvent& event) {
  if (!has_filters(event)) return {};
  const catalog::Catalog& catalog = event.pmu->catalog;
  return syntax::split(catalog.text(catalog.traits_of(*event.entry).filters));
}

/// The bits of config1 that the event's table has for these comma-separated fields.
std::uint64_t bits_of(const machine::PmuEvent& event, std::string_view fields) {
  const catalog::Catalog& catalog = event.pmu->catalog;
  std::uint64_t bits = 0;
  for (const std::string_view name : syntax::split(fields, ",")) {
    for (const catalog::LayoutField& row : catalog.fields_of(catalog.tables[event.entry->table])) {
      if (name == catalog.text(catalog.terms[row.term])) bits |= row.mask;
    }
  }
  return bits;
}

Error empty_filter(const machine::PmuEvent& event, std::string_view fields, Span span) {
  const std::string name(event.pmu->catalog.text_of(*event.name));
  std::string choices;
  for (const std::string_view field : syntax::split(fields, ",")) {
    choices.append(choices.empty() ? "" : " or ").append(field);
  }
  return {Code::missing_parameter,
          syntax::quoted(name) + " counts what matches " + choices + ", which is 0; give it a value, as in " + name +
              '/' + std::string(fields.substr(0, fields.find(','))) + "=VALUE/",
          span};
}

Result<void> check_driver_loads(const machine::Pmu& pmu, Span span, const Encoding& encoding) {
  const std::uint64_t dropped = machine::PmuRules(pmu).dropped_filter_bits(encoding.config);
  if (dropped == 0) return {};
  const auto fields = pmu.layout().named();
  const auto named = std::ranges::find_if(fields, [&](const machine::NamedField& candidate) {
    return candidate.field.word == 1 && (candidate.field.mask & dropped) != 0;
  });
  const std::string filter = named != fields.end() ? named->name : "the bits " + syntax::hex(dropped) + " of config1";
  const char* way_out = filter == "filter_tid" ? "add tid_en=1" : "count one umask at a time, with only its filters";
  return Error{Code::conflict,
               "Linux's driver would drop " + filter + " from the code " + syntax::hex(encoding.config[0]) + " of " +
                   std::string(kind_of(pmu)) + "; " + way_out,
               span};
}

}  // namespace

void clear_replaced_filters(const machine::PmuEvent& event, std::uint64_t given, Encoding& encoding) {
  for (const std::string_view fields : filters_of(event)) {
    if ((encoding.config[1] & given & bits_of(event, fields)) == 0) continue;
    encoding.config[1] &= given | ~bits_of(event, fields.substr(0, fields.find(',')));
  }
}

Result<void> check_filters(const machine::PmuEvent& event, Span span, const Encoding& encoding) {
  for (const std::string_view fields : filters_of(event)) {
    if ((encoding.config[1] & bits_of(event, fields)) == 0) return empty_filter(event, fields, span);
  }
  return check_driver_loads(*event.pmu, span, encoding);
}

}  // namespace pmucat::encode
