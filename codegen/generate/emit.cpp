#include "codegen/generate/emit.hpp"

#include <array>
#include <charconv>

#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// A string literal over several lines, which compiles many times faster than a list of bytes.
std::string literal(std::string_view bytes) {
  constexpr std::size_t line = 64;
  std::string text = "\"\"";
  for (std::size_t at = 0; at < bytes.size(); at += line) text += "\n" + string_literal(bytes.substr(at, line));
  return text;
}

std::string cpp(std::uint64_t value) { return value > INT32_MAX ? hex(value) : std::to_string(value); }
std::string cpp(bool flag) { return flag ? "true" : "false"; }
std::string cpp(std::uint32_t value) { return cpp(std::uint64_t{value}); }
std::string cpp(std::uint16_t value) { return std::to_string(value); }
std::string cpp(std::uint8_t value) { return std::to_string(value); }
std::string cpp(catalog::Arch value) { return concat({"Arch{", cpp(static_cast<std::uint8_t>(value)), "}"}); }
std::string cpp(catalog::Precise value) { return concat({"Precise{", cpp(static_cast<std::uint8_t>(value)), "}"}); }
std::string cpp(catalog::Origin value) { return concat({"Origin{", cpp(static_cast<std::uint8_t>(value)), "}"}); }
std::string cpp(catalog::RuleKind value) { return concat({"RuleKind{", cpp(static_cast<std::uint8_t>(value)), "}"}); }
std::string cpp(catalog::Case value) { return concat({"Case{", cpp(static_cast<std::uint8_t>(value)), "}"}); }
std::string cpp(catalog::MetricKind value) {
  return concat({"MetricKind{", cpp(static_cast<std::uint8_t>(value)), "}"});
}

std::string cpp(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific).ptr};
}

std::string cpp(catalog::Range range) { return concat({"{", cpp(range.first), ",", cpp(range.count), "}"}); }

std::string cpp(catalog::WordTest test) {
  return concat({"{", cpp(test.mask), ",", cpp(test.first), ",", cpp(test.last), "}"});
}

template <typename Item, std::size_t size>
std::string cpp(const std::array<Item, size>& items) {
  std::string text = "{{";
  for (const Item& item : items) text.append(cpp(item)).append(",");
  return text + "}}";
}

template <typename... Members>
std::string braces(Members... members) {
  std::string text = "{";
  (text.append(cpp(members)).append(","), ...);
  text.back() = '}';
  return text;
}

// A structured binding must name every member, so none can be forgotten when the schema grows.
std::string cpp(const catalog::Model& row) {
  const auto& [name, other_names, libpfm_names, source, date, version, tables, arch, soc] = row;
  return braces(name, other_names, libpfm_names, source, date, version, tables, arch, soc);
}
std::string cpp(const catalog::CpuRule& row) {
  const auto& [model, vendor, family, first_model, last_model, steppings, midr, pattern, lacks, guess] = row;
  return braces(model, vendor, family, first_model, last_model, steppings, midr, pattern, lacks, guess);
}
std::string cpp(const catalog::Table& row) {
  const auto& [model, pmu, other_pmus, compat, fields, general, fixed, core, raw_type, accepts_raw, smt_off,
               no_driver] = row;
  return braces(model, pmu, other_pmus, compat, fields, general, fixed, core, raw_type, accepts_raw, smt_off,
                no_driver);
}
std::string cpp(const catalog::Traits& row) {
  const auto& [counters, smt_off, scale, period, topic, unit, group, excludes, filters, refusal, errata, precise,
               origin, deprecated, enumerated] = row;
  return braces(counters, smt_off, scale, period, topic, unit, group, excludes, filters, refusal, errata, precise,
                origin, deprecated, enumerated);
}
std::string cpp(const catalog::CommonName& row) { return braces(row.names, row.cpus); }
std::string cpp(const catalog::CounterRule& row) {
  const auto& [kind, only_in, precise, smt, with, word, registers, own_register, period_below, line, facts, text, codes,
               words, any_of, counters, value, holds] = row;
  return braces(kind, only_in, precise, smt, with, word, registers, own_register, period_below, line, facts, text,
                codes, words, any_of, counters, value, holds);
}
std::string cpp(const catalog::MetricRow& row) {
  const auto& [name, formula, threshold, scale_unit, groups, pmu, compat, description, sample_with] = row;
  return braces(name, formula, threshold, scale_unit, groups, pmu, compat, description, sample_with);
}
std::string cpp(const catalog::MetricSet& row) { return braces(row.models, row.rows, row.kind); }
std::string cpp(const catalog::GenericCode& row) { return braces(row.event, row.config, row.config1); }
std::string cpp(const catalog::Concept& row) { return braces(row.name, row.means, row.papi); }
std::string cpp(const catalog::Mapping& row) { return braces(row.concept_index, row.event, row.terms, row.close); }
std::string cpp(const catalog::MappedCore& row) { return braces(row.model, row.pmu); }
std::string cpp(const catalog::LayoutField& row) { return braces(row.mask, row.word, row.term); }
std::string cpp(const catalog::Name& row) { return braces(row.text, row.first_entry); }
std::string cpp(const catalog::Entry& row) { return braces<std::uint32_t, std::uint32_t>(row.table, row.recipe); }

template <typename Row>
std::string array_of(std::string_view type, std::string_view name, const std::vector<Row>& rows) {
  std::string text = concat({"constexpr std::array<", type, ", ", std::to_string(rows.size()), "> ", name, "{"});
  if (rows.empty()) return text + "};\n";
  text += '{';
  for (std::size_t i = 0; i < rows.size(); ++i) text.append(i % 8 == 0 ? "\n" : "").append(cpp(rows[i])).append(",");
  return text + "}};\n";
}

std::string pool_of(std::string_view name, std::string_view bytes) {
  return concat({"constexpr char ", name, "[] =", literal(bytes), ";\n"});
}

std::string catalog_file(std::string_view data, std::string_view function) {
  return concat(
      {"// Generated from the event tables.\n#include <array>\n\n#include \"catalog/catalog.hpp\"\n"
       "#include \"catalog/counter_rules.hpp\"\n#include \"catalog/portable.hpp\"\n\n"
       "namespace pmucat::catalog {\nnamespace {\n\n",
       data, "\n}  // namespace\n\n", function, "\n\n}  // namespace pmucat::catalog\n"});
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?') {
      text += c;
    } else {
      text += '\\';
      for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + (byte >> shift & 7));
    }
  }
  return text + '"';
}

std::string emit_catalog(const Packed& packed) {
  const std::string data = concat({
      pool_of("strings", packed.strings),
      pool_of("name_text", packed.name_text),
      pool_of("recipes", packed.recipes),
      array_of("Model", "models", packed.models),
      array_of("CpuRule", "cpu_rules", packed.cpu_rules),
      array_of("CommonName", "common_names", packed.common_names),
      array_of("Table", "tables", packed.tables),
      array_of("LayoutField", "fields", packed.fields),
      array_of("Text", "terms", packed.terms),
      array_of("Traits", "traits", packed.traits),
      array_of("Name", "names", packed.names),
      array_of("Entry", "entries", packed.entries),
      array_of("std::uint32_t", "slots", packed.slots),
      "constexpr Catalog all{strings, name_text, recipes, models, cpu_rules, common_names, tables, fields, terms,\n"
      "                      traits, {names.data(), names.size() - 1}, entries, slots, ",
      std::to_string(packed.letter_umasks),
      ", {}};\n",
  });
  return catalog_file(data, "const Catalog& builtin() { return all; }");
}

std::string emit_alias_parts(const Rules& rules) {
  std::string rows;
  std::size_t count = 0;
  for (const Record& alias : rules.driver_aliases) {
    if (alias["PartOf"].empty()) continue;
    rows += concat({"{", string_literal(alias["EventName"]), ",", string_literal(alias["PartOf"]), "},\n"});
    ++count;
  }
  return "#include \"catalog/alias_parts.hpp\"\n" +
         catalog_file(concat({"constexpr std::array<AliasPart, ", std::to_string(count), "> parts{{\n", rows, "}};\n"}),
                      "std::span<const AliasPart> builtin_alias_parts() { return parts; }");
}

std::string emit_descriptions(const Packed& packed) {
  return catalog_file(pool_of("description_text", packed.description_text) +
                          array_of("std::uint32_t", "description_offsets", packed.description_offsets),
                      "Descriptions builtin_descriptions() { return {description_offsets, description_text}; }");
}

std::string emit_counter_rules(const PackedCounterRules& packed) {
  return catalog_file(
      pool_of("rule_text", packed.strings) + array_of("CounterRule", "rules", packed.rows) +
          array_of("GenericCode", "generic_codes", packed.generic_codes) +
          array_of("Range", "of_table", packed.of_table) + array_of("std::uint16_t", "chosen", packed.chosen),
      "CounterRules builtin_counter_rules() { return {rules, generic_codes, rule_text, of_table, chosen}; }");
}

std::string emit_portable_events(const PackedPortableEvents& packed) {
  return catalog_file(
      concat({pool_of("portable_text", packed.strings), array_of("Concept", "concepts", packed.concepts),
              array_of("Mapping", "mappings", packed.mappings), array_of("MappedCore", "mapped_cores", packed.cores),
              array_of("MappingIndex", "cells", packed.cells)}),
      "PortableEvents builtin_portable_events() { return {portable_text, concepts, mappings, mapped_cores, cells}; }");
}

std::string emit_metrics(const PackedMetrics& packed) {
  return "#include \"catalog/metrics.hpp\"\n" +
         catalog_file(pool_of("metric_text", packed.strings) + array_of("MetricSet", "metric_sets", packed.sets) +
                          array_of("MetricRow", "metric_rows", packed.rows),
                      "MetricTables builtin_metrics() { return {metric_sets, metric_rows, metric_text}; }");
}

std::string emit_rule_files(std::span<const RuleFile> files) {
  std::string text =
      "// Generated from data/rules and data/corrections.\n#include \"codegen/tables/rules.hpp\"\n\n"
      "std::vector<pmucat::codegen::RuleFile> pmucat::codegen::embedded_rule_files() {\nreturn {\n";
  for (const RuleFile& file : files) text += concat({"{", literal(file.name), ",", literal(file.text), "},\n"});
  return text + "};\n}\n";
}

}  // namespace pmucat::codegen
