#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/columns.hpp"
#include "tools/cli/json_members.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

std::string match_of(const PortableInfo& row) {
  if (row.event.empty()) return "none";
  return row.close.empty() ? "exact" : "close";
}

std::string sign_of(const PortableInfo& row) {
  if (row.event.empty()) return "-";
  return row.close.empty() ? "=" : "~";
}

std::string event_of(const PortableInfo& row) { return row.event.empty() ? "-" : row.event; }

}  // namespace

void print_portable(std::span<const PortableInfo> rows) {
  cli::Columns columns({"NAME", "PMU", "MATCH", "EVENT", "MEANS"});
  for (const PortableInfo& row : rows) {
    columns.add({std::string(row.name), std::string(row.pmu), match_of(row), event_of(row), std::string(row.means)});
    columns.add_detail("differs", std::string(row.close));
  }
  columns.print();
}

void print_portable_across(std::span<const PortableInfo> rows, bool with_names) {
  std::vector<std::string> headings = {"MODEL", "PMU", "MATCH", "EVENT"};
  if (with_names) headings.insert(headings.begin(), "NAME");
  cli::Columns columns(std::move(headings));
  for (const PortableInfo& row : rows) {
    std::vector<std::string> cells = {std::string(row.model), std::string(row.pmu), match_of(row), event_of(row)};
    if (with_names) cells.emplace(cells.begin(), row.name);
    columns.add(std::move(cells));
  }
  columns.print();
}

void print_portable_table(std::span<const PortableInfo> rows) {
  if (rows.empty()) return;
  // Every core has a row for each concept, in the same order.
  const auto next_core = std::ranges::find(rows.subspan(1), rows.front().name, &PortableInfo::name);
  const std::span concepts(rows.begin(), next_core);
  // A terminal has no room for numbered columns, so it gets letters, and one cell for them all.
  const bool lettered = cli::terminal_width(stdout) != 0 && concepts.size() <= 26;
  const auto label = [&](std::size_t i) { return lettered ? std::string(1, char('a' + i)) : std::to_string(i + 1); };
  cli::Columns columns;
  const auto add_row = [&](std::string_view model, std::string_view pmu, const auto& sign_at) {
    std::vector<std::string> cells = {std::string(model), std::string(pmu), sign_at(0)};
    for (std::size_t i = 1; i < concepts.size(); ++i) {
      (lettered ? cells.back().append(" ") : cells.emplace_back()) += sign_at(i);
    }
    columns.add(std::move(cells));
  };
  add_row("MODEL", "PMU", label);
  for (; !rows.empty(); rows = rows.subspan(concepts.size())) {
    add_row(rows.front().model, rows.front().pmu, [&](std::size_t i) { return sign_of(rows[i]); });
  }
  columns.print();
  fmt::print("\n= exact, ~ close, - none\n");
  for (std::size_t i = 0; i < concepts.size(); ++i) fmt::print("{:>2} {}\n", label(i), concepts[i].name);
}

void print_portable_as_json(std::span<const PortableInfo> rows) {
  for (const PortableInfo& row : rows) {
    cli::JsonLine json;
    cli::add_members(json, row).text("match", match_of(row));
    if (row.encoding) add_encoding(json, *row.encoding);
    json.print();
  }
}

}  // namespace pmucat::list_tool
