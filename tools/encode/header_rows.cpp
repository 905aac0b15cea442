// An event's encodings, as the rows that header_runtime/base.h reads.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "tools/encode/formats.hpp"
#include "tools/encode/header.hpp"
#include "tools/encode/header_c.hpp"

namespace pmucat::tools {
namespace {

/// A pmu_detail_row, less its models.
struct Row {
  std::size_t order = 0;  ///< Rows give their encodings in this order
  std::string pmus;
  std::string alias;
  std::uint32_t type = PERF_TYPE_RAW;  ///< Where the row is bound to a PMU, this one gives way to the PMU's own
  std::uint64_t config = 0;
  std::uint64_t config1 = 0;
  std::string finder;      ///< The part of the runtime that finds its PMUs; empty if it needs none
  std::string statements;  ///< These set the rest of a pmu_encoding
  auto operator<=>(const Row&) const = default;
};

std::string statements_of(const Encoding& encoding) {
  std::string text;
  const auto set = [&](std::string_view field, std::uint64_t value) {
    if (value != 0)
      text += fmt::format("\tout->{} = {};\n", field, value < 10 ? std::to_string(value) : fmt::format("{:#x}", value));
  };
  set("attr.config2", encoding.config[2]);
  set("attr.sample_period", encoding.sample_period);
  set("attr.bp_type", encoding.bp_type);
  for (const auto& [name, value] : attr_flags(encoding)) set(fmt::format("attr.{}", name), value);
  set("cpu_wide", encoding.cpu_wide ? 1 : 0);
  return text + fmt::format("\tout->scale = {:#};\n\tout->unit = {};\n", encoding.scale, c_string(encoding.unit));
}

std::string finder_of(const ModelEncoding& on_model) {
  const Encoding& encoding = on_model.encoding;
  if (!encoding.core) return encoding.type ? "" : "uncore";
  // A CPU that is not listed may be an Arm one.
  if (encoding.pmu.starts_with("armv") || on_model.model == other_model) {
    return encoding.type == PERF_TYPE_HARDWARE ? "arm_generic" : "arm";
  }
  // The kernel has named the core PMUs of hybrid CPUs alike since it first had them.
  const bool hybrid = encoding.generic_type || encoding.pmu.starts_with("cpu_");
  return !hybrid && (encoding.type || encoding.accepts_raw) ? "" : "hybrid";
}

Row row_of(const ModelEncoding& on_model) {
  const Encoding& encoding = on_model.encoding;
  Row row{.order = on_model.model == other_model ? SIZE_MAX : on_model.index,
          .pmus = std::string(encoding.pmu),
          .alias = on_model.rule.alias.empty() ? "" : "events/" + on_model.rule.alias,
          .type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW)),
          .config = encoding.generic_type ? encoding.config[0] & 0xffff'ffff : encoding.config[0],
          .config1 = encoding.config[1],
          .finder = finder_of(on_model),
          .statements = statements_of(encoding)};
  if (row.finder == "uncore") row.pmus = lower_case(fmt::format("{}", fmt::join(on_model.rule.names, " ")));
  return row;
}

/// Whether the string asks for an architectural event by its own name, which means the same on every Arm core.
bool is_for_any_arm_core(const HeaderEvent& event, const ModelEncoding& on_model) {
  const std::string text = lower_case(event.text);
  const std::string& alias = on_model.rule.alias;
  return !alias.empty() && lower_case(on_model.encoding.name) == alias && text.find(alias) != std::string::npos &&
         text.find("portable::") == std::string::npos;
}

/// Each row with its models. A row with none is for every CPU.
std::map<Row, std::set<std::string_view>> rows_of(const Header& header, const HeaderEvent& event) {
  std::map<Row, std::set<std::string_view>> rows;
  if (event.alias) {
    rows.try_emplace({.pmus = event.alias->pmus,
                      .alias = event.alias->alias,
                      .finder = "alias",
                      .statements = statements_of(event.alias->modifiers)});
  }
  const bool for_any_cpu = header.models.contains(other_model);
  std::map<std::string_view, int> pmu_counts;
  for (const ModelEncoding& on_model : event.encodings) ++pmu_counts[on_model.model];
  for (const ModelEncoding& on_model : event.encodings) {
    Row row = row_of(on_model);
    // A plain PMU can count only a generic event, and only if that is not meant for one core type.
    if (row.finder == "hybrid" && row.type != PERF_TYPE_RAW && pmu_counts[on_model.model] > 1) row.alias = "cpu";
    auto& models = rows[row];
    models.insert(on_model.model);
    if (for_any_cpu && is_for_any_arm_core(event, on_model)) models.insert("arm64");
  }
  if (for_any_cpu && event.encodings.size() == header.models.size() && !event.encodings.front().encoding.core) {
    Row first = row_of(event.encodings.back());
    const auto same = [&](const ModelEncoding& on_model) {
      Row row = row_of(on_model);
      row.order = first.order;
      return row == first;
    };
    if (first.finder.empty() && std::ranges::all_of(event.encodings, same)) return {{first, {}}};
  }
  return rows;
}

/// The start of a row: one string, in pieces that each fit a line.
std::vector<std::string> models_items(const std::set<std::string_view>& models) {
  constexpr std::size_t room = c_line_width - c_tab_width - std::string_view(R"({ "",)").size();
  std::vector<std::string> items = {models.empty() ? "" : ";"};
  for (const std::string_view model : models) {
    if (items.back().size() + model.size() + 1 > room) items.emplace_back();
    items.back().append(model).append(";");
  }
  for (std::string& item : items) item = c_string(item);
  items.front().insert(0, "{ ");
  items.back() += ',';
  return items;
}

std::string number_item(std::uint64_t value) { return value == 0 ? "0," : fmt::format("{:#x},", value); }

}  // namespace

RowsText rows_text(const Header& header, const HeaderEvent& event, const std::string& name) {
  RowsText text;
  std::map<std::string, std::string> functions;  // By their statements
  std::string rows;
  for (const auto& [row, models] : rows_of(header, event)) {
    const auto [function, fresh] =
        functions.try_emplace(row.statements, functions.empty() ? name : fmt::format("{}_{}", name, functions.size()));
    if (fresh) {
      text.code += fmt::format("static inline void {}(struct pmu_encoding *out)\n{{\n{}}}\n\n", function->second,
                               row.statements);
    }
    std::vector<std::string> items = models_items(models);
    items.insert(items.end(),
                 {c_string(row.pmus) + ',', row.alias.empty() ? "NULL," : c_string(row.alias) + ',',
                  fmt::format("{},", row.type), number_item(row.config), number_item(row.config1),
                  row.finder.empty() ? "NULL," : "pmu_detail_" + row.finder + ',', function->second + " },"});
    rows += c_lines(items, "  ");
    if (!models.empty()) text.parts.insert("cpu");
    if (!row.finder.empty()) text.parts.insert(row.finder);
    if (row.finder == "arm_generic") text.parts.insert("arm");
    if (row.finder == "uncore" || row.finder == "alias") text.parts.insert("names");
  }
  text.code += fmt::format(
      "static const struct pmu_detail_row {}_rows[] = {{\n{}\t{{ NULL, NULL, NULL, 0, 0, 0, NULL, NULL }}\n}};\n", name,
      rows);
  return text;
}

}  // namespace pmucat::tools
