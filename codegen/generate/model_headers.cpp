#include <pmucat/detail/field.hpp>

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/generate/emit.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// The initialisers of one ConstantTable.
struct TableText {
  std::vector<std::string> lines;
  std::vector<std::string> units = {R"({"", 0x1p+0})"};
};

detail::Config config_of(const catalog::Catalog& catalog, catalog::Entry entry) {
  const auto fields = catalog.fields_of(catalog.tables[entry.table]);
  detail::Config config{};
  for (const catalog::Term term : catalog.recipe_of(entry)) {
    detail::Field field{~std::uint64_t{0}, term.term};
    for (const catalog::LayoutField& row : fields) {
      if (row.term == term.term) field = {row.mask, row.word};
    }
    if (field.word >= catalog::config_words || !detail::deposit(field, term.value, config)) {
      throw BadFile(catalog.text(catalog.terms[term.term]), "does not fit its table's layout");
    }
  }
  return config;
}

std::size_t unit_index(const catalog::Catalog& catalog, const catalog::Traits& traits, TableText& table) {
  if (traits.unit == 0 && traits.scale == 1) return 0;
  char scale[32];
  std::snprintf(scale, sizeof scale, "%a", traits.scale);
  const std::string unit = concat({"{", string_literal(catalog.text(traits.unit)), ", ", scale, "}"});
  const std::size_t index = std::ranges::find(table.units, unit) - table.units.begin();
  if (index == table.units.size()) table.units.push_back(unit);
  return index;
}

/// The config words of a table's event, with `terms` such as "umask=0xdc" in place of its own.
detail::Config config_with(const catalog::Catalog& catalog, catalog::Entry entry, std::string_view terms) {
  detail::Config config = config_of(catalog, entry);
  for (const std::string_view term : split(terms, ",")) {
    const auto [name, text] = split_assignment(term);
    for (const catalog::LayoutField& row : catalog.fields_of(catalog.tables[entry.table])) {
      if (catalog.text(catalog.terms[row.term]) != name) continue;
      const auto value = parse_number(text);
      if (!value || !detail::deposit({row.mask, row.word}, *value, config)) throw BadFile(term, "does not fit");
    }
  }
  return config;
}

void add_line(const catalog::Catalog& catalog, std::string_view name, catalog::Entry entry, std::string_view terms,
              TableText& table) {
  const catalog::Traits& traits = catalog.traits_of(entry);
  if (traits.origin == catalog::Origin::libpfm) return;
  const detail::Config config = config_with(catalog, entry, terms);
  char numbers[128];
  std::snprintf(numbers, sizeof numbers, " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx32 " %zx %d %d %d %d",
                config[0], config[1], config[2], config[3], traits.period, unit_index(catalog, traits, table),
                int{traits.deprecated}, int{traits.origin == catalog::Origin::vendor}, int{traits.filters != 0},
                int{traits.refusal != 0});
  table.lines.push_back(concat({name, numbers}));
}

void add_portable_lines(const catalog::Catalog& catalog, const catalog::PortableEvents& portable,
                        const catalog::Table& table, TableText& text) {
  for (const auto cell : portable.cells_of(catalog.text(catalog.models[table.model].name), catalog.text(table.pmu))) {
    const catalog::Mapping& mapping = portable.mappings[cell];
    const catalog::Name* name = cell != 0 ? catalog.find(portable.text(mapping.event)) : nullptr;
    const catalog::Entry* entry = name != nullptr ? catalog.find(*name, table) : nullptr;
    if (entry == nullptr) continue;
    add_line(catalog, portable.text(portable.concepts[mapping.concept_index].name), *entry,
             portable.text(mapping.terms), text);
  }
}

/// An item for each of the catalogue's tables.
std::vector<TableText> core_tables_text(const catalog::Catalog& catalog, const catalog::PortableEvents& portable) {
  std::vector<TableText> tables(catalog.tables.size());
  for (const catalog::Name& name : catalog.names) {
    const std::string_view text = catalog.text_of(name);
    if (text.find_first_of(" \n") != std::string_view::npos) continue;  // No event string can spell it either.
    for (const catalog::Entry entry : catalog.entries_of(name)) {
      if (catalog.tables[entry.table].core) add_line(catalog, text, entry, "", tables[entry.table]);
    }
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    add_portable_lines(catalog, portable, catalog.tables[i], tables[i]);
    std::ranges::sort(tables[i].lines);
  }
  return tables;
}

/// The initialisers of `ConstantTable::lines` and `size`.
std::string lines_text(const TableText& table) {
  std::string text = "\"\"";
  std::size_t size = 0;
  for (const std::string& line : table.lines) {
    text.append("\n").append(string_literal(line)).pop_back();
    text.append("\\n\"");
    size += line.size() + 1;
  }
  return concat({text, ",\n", std::to_string(size)});
}

std::string fields_text(const catalog::Catalog& catalog, const catalog::Table& table) {
  std::string text;
  for (const catalog::LayoutField& row : catalog.fields_of(table)) {
    text += concat({"{", string_literal(catalog::folded(catalog.text(catalog.terms[row.term]))), ", {", hex(row.mask),
                    ", ", std::to_string(row.word), "}}, "});
  }
  return text + "{nullptr, {}}";
}

std::string specialisation(std::string_view name) {
  return concat({"template <>\nstruct pmucat::detail::ConstantModel<\"", name, "\">"});
}

/// Empty if the model has no core PMU.
std::string model_header(const catalog::Catalog& catalog, const catalog::Model& model,
                         const std::vector<TableText>& texts) {
  std::string arrays;
  std::string tables;
  for (const catalog::Table& table : catalog.tables_of(model)) {
    if (!table.core) continue;
    const std::size_t index = &table - catalog.tables.data();
    const std::string number = std::to_string(index - model.tables.first);
    arrays += concat({"static constexpr ConstantField fields", number, "[] = {", fields_text(catalog, table),
                      "};\nstatic constexpr ConstantUnit units", number, "[] = {"});
    for (const std::string& unit : texts[index].units) arrays.append(unit).append(", ");
    arrays += "};\n";
    tables += concat({"{", string_literal(catalog.text(table.pmu)), table.raw_type ? ", true" : ", false",
                      table.accepts_raw ? ", true" : ", false", ", fields", number, ", units", number, ", ",
                      lines_text(texts[index]), "},\n"});
  }
  if (tables.empty()) return "";
  return concat({"// Generated from ", string_literal(catalog.text(model.source)),
                 ". <pmucat/constant.hpp> says how to use it.\n#pragma once\n\n#include <pmucat/constant.hpp>\n\n",
                 "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n",
                 specialisation(catalog.text(model.name)),
                 " {\nstatic constexpr const char* name = ", string_literal(catalog.text(model.name)), ";\n", arrays,
                 "static constexpr ConstantTable tables[] = {\n", tables, "};\n};\n#pragma GCC diagnostic pop\n"});
}

std::string other_name_header(std::string_view other, std::string_view name) {
  return concat({"// Generated. Another name for ", name, ".\n#pragma once\n\n#include <pmucat/models/", name,
                 ".hpp>\n\n", specialisation(other), " : ConstantModel<\"", name, "\"> {};\n"});
}

/// The source of `builtin_cpus`, by which a program that uses these headers tells that it runs on another model.
std::string cpus_source(const catalog::Catalog& catalog) {
  std::string pool(1, '\0');
  const auto text = [&](catalog::Text offset) {
    const std::string item = std::string(catalog.text(offset)) + '\0';
    if (pool.find(item) == std::string::npos) pool += item;
    return std::to_string(pool.find(item));
  };
  std::string models;
  for (const catalog::Model& row : catalog.models) {
    models += concat({"{.name = ", text(row.name), ", .other_names = ", text(row.other_names), ", .arch = Arch{",
                      hex(static_cast<std::uint64_t>(row.arch)), "}, .soc = ", row.soc ? "true" : "false", "},\n"});
  }
  std::string rules;
  for (const catalog::CpuRule& row : catalog.cpu_rules) {
    rules += concat({"{", hex(row.model), ", ", text(row.vendor), ", ", hex(row.family), ", ", hex(row.first_model),
                     ", ", hex(row.last_model), ", ", hex(row.steppings), ", ", hex(row.midr), ", ", text(row.pattern),
                     ", 0, ", row.guess ? "true" : "false", "},\n"});
  }
  return concat({"// Generated from the map files.\n#include <array>\n\n#include \"catalog/cpu.hpp\"\n\n",
                 "const pmucat::catalog::Catalog& pmucat::catalog::builtin_cpus() {\n",
                 "static constexpr std::array<Model, ", std::to_string(catalog.models.size()), "> models{{\n", models,
                 "}};\nstatic constexpr std::array<CpuRule, ", std::to_string(catalog.cpu_rules.size()), "> rules{{\n",
                 rules, "}};\nstatic constexpr Catalog cpus{.strings = ", string_literal(pool),
                 ", .models = models, .cpu_rules = rules};\nreturn cpus;\n}\n"});
}

bool can_name_a_header(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.") == name.npos;
}

}  // namespace

void write_model_headers(const catalog::Catalog& catalog, const catalog::PortableEvents& portable,
                         const std::string& output) {
  const std::string folder = output + "/include/pmucat/models/";
  if (is_folder(folder)) {
    // An earlier run may have had other models.
    for (const std::string& stale : list_folder(folder)) std::remove((folder + stale).c_str());
  }
  std::string includes;
  std::string each = "#define PMUCAT_EACH_MODEL(X)";
  const auto write = [&](std::string_view name, std::string_view text) {
    write_file(concat({folder, name, ".hpp"}), text);
    includes += concat({"#include <pmucat/models/", name, ".hpp>\n"});
  };
  const std::vector<TableText> texts = core_tables_text(catalog, portable);
  const auto other_names = catalog::other_names_by_model(catalog);
  for (const catalog::Model& model : catalog.models) {
    const std::string_view name = catalog.text(model.name);
    const std::string header = model_header(catalog, model, texts);
    if (model.soc || header.empty() || !can_name_a_header(name)) continue;
    write(name, header);
    each += concat({" X(\"", name, "\")"});
    for (const std::string_view other : other_names[&model - catalog.models.data()]) {
      if (can_name_a_header(other)) write(other, other_name_header(other, name));
    }
  }
  write_file(output + "/cpus.cpp", cpus_source(catalog));
  write_file(output + "/all_models.hpp", concat({"#pragma once\n", includes, each, "\n"}));
}

}  // namespace pmucat::codegen
