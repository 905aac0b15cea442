#include "codegen/tables/pack.hpp"

namespace pmucat::codegen {
namespace {

Table unpack_table(const catalog::Catalog& from, const catalog::Table& row) {
  Table table{.pmu = std::string(from.text(row.pmu)),
              .other_pmus = std::string(from.text(row.other_pmus)),
              .compat = std::string(from.text(row.compat)),
              .general_counters = row.general_counters,
              .general_counters_smt_off = row.general_counters_smt_off,
              .fixed_counters = row.fixed_counters,
              .core = row.core,
              .raw_type = row.raw_type,
              .accepts_raw = row.accepts_raw,
              .no_driver = row.no_driver};
  for (const auto& [mask, word, term] : from.fields_of(row)) {
    table.fields.push_back({std::string(from.text(from.terms[term])), {mask, word}});
  }
  return table;
}

TableEvent unpack_event(const catalog::Catalog& from, const catalog::Name& name, const catalog::Entry& entry) {
  const catalog::Traits& traits = from.traits_of(entry);
  TableEvent event{.name = std::string(from.text_of(name)),
                   .topic = std::string(from.text(traits.topic)),
                   .unit = std::string(from.text(traits.unit)),
                   .umask_group = std::string(from.text(traits.umask_group)),
                   .umask_excludes = std::string(from.text(traits.umask_excludes)),
                   .filters = std::string(from.text(traits.filters)),
                   .refusal = std::string(from.text(traits.refusal)),
                   .errata = std::string(from.text(traits.errata)),
                   .counters = traits.counters,
                   .counters_smt_off = traits.counters_smt_off,
                   .scale = traits.scale,
                   .period = traits.period,
                   .precise = traits.precise,
                   .origin = traits.origin,
                   .deprecated = traits.deprecated,
                   .enumerated = traits.enumerated};
  if (const auto& [offsets, text] = from.descriptions; !offsets.empty()) {
    event.description = text + offsets[&entry - from.entries.data()];
  }
  for (const auto [term, value] : from.recipe_of(entry)) {
    event.terms.push_back({std::string(from.text(from.terms[term])), value});
  }
  return event;
}

}  // namespace

std::vector<Model> unpack_models(const catalog::Catalog& from) {
  std::vector<Model> models;
  for (const catalog::Model& row : from.models) {
    models.push_back({.name = std::string(from.text(row.name)),
                      .other_names = std::string(from.text(row.other_names)),
                      .libpfm_names = std::string(from.text(row.libpfm_names)),
                      .source = std::string(from.text(row.source)),
                      .date = std::string(from.text(row.date)),
                      .version = std::string(from.text(row.version)),
                      .arch = row.arch,
                      .soc = row.soc});
  }
  for (const catalog::CpuRule& rule : from.cpu_rules) {
    models[rule.model].ids.push_back({std::string(from.text(rule.vendor)), std::string(from.text(rule.pattern)),
                                      rule.midr, rule.family, rule.first_model, rule.last_model, rule.steppings,
                                      &rule - from.cpu_rules.data(), std::string(from.text(rule.lacks)), rule.guess});
  }
  return models;
}

std::vector<Table> unpack_tables(const catalog::Catalog& from, const catalog::Model& model) {
  std::vector<Table> tables;
  for (const catalog::Table& row : from.tables_of(model)) tables.push_back(unpack_table(from, row));
  for (const catalog::Name& name : from.names) {
    for (const catalog::Entry& entry : from.entries_of(name)) {
      const std::uint32_t index = entry.table - model.tables.first;
      if (index < tables.size()) tables[index].events.push_back(unpack_event(from, name, entry));
    }
  }
  return tables;
}

}  // namespace pmucat::codegen
