#include "codegen/tables/model_builder.hpp"

#include <algorithm>

#include "catalog/name.hpp"
#include "codegen/tables/layout.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// The events of `table` that have one of the rule's names, and whose `config` under its mask has one of its values.
std::vector<TableEvent*> events_meant_by(const Record& rule, Table& table) {
  const std::string_view names = rule["EventName"];
  const std::uint64_t mask = parse_number(rule["Mask"]).value_or(UINT64_MAX);
  std::vector<std::uint64_t> values;
  for (const std::string_view value : split(rule["Values"])) values.push_back(parse_number(value).value());

  std::vector<TableEvent*> events;
  for (TableEvent& event : table.events) {
    if (!names.empty() && !matches_any(names, event.name)) continue;
    if (std::ranges::count(values, config_of(event, table)[0] & mask) != 0) events.push_back(&event);
  }
  return events;
}

/// `own` has each event's bits from before any default, so that a default does not stand in the way of the next.
void add_filter(const Record& rule, std::span<const detail::Config> own, Table& table) {
  const std::string fields(rule["Fields"]);
  const std::string first = fields.substr(0, fields.find(','));
  if (!find_field(table.fields, first)) return;
  for (TableEvent* event : events_meant_by(rule, table)) {
    if (catalog::lists_name(event->filters, fields)) continue;
    event->filters = trimmed(concat({event->filters, " ", fields}));
    const auto is_set = [&](std::string_view name) {
      return detail::extract(find_field(table.fields, name).value(), own[event - table.events.data()]) != 0;
    };
    const auto value = parse_number(rule["Default"]);
    if (value && std::ranges::none_of(split(fields, ","), is_set)) event->terms.push_back({first, *value});
  }
}

}  // namespace

void apply_filters_and_refusals(Model& model, const Rules& rules) {
  Record facts = facts_of(model);
  for (Table& table : model.tables) {
    facts.set("Pmu", table.pmu);
    std::vector<detail::Config> own;
    for (const Record& rule : rules.filters) {
      if (!applies(rule, facts)) continue;
      while (own.size() < table.events.size()) own.push_back(config_of(table.events[own.size()], table));
      add_filter(rule, own, table);
    }
    for (const Record& rule : rules.refusals) {
      if (!applies(rule, facts)) continue;
      for (TableEvent* event : events_meant_by(rule, table)) event->refusal = rule["Why"];
    }
  }
}

}  // namespace pmucat::codegen
