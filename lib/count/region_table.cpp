// The rows of Regions as text.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "lib/count/region_columns.hpp"

namespace pmucat::count {
namespace {

using Cells = std::vector<std::string>;

/// With three digits or more, whatever the locale.
std::string number_text(std::optional<double> number) {
  if (!number) return "-";
  std::array<char, 400> text{};
  const bool is_whole = std::abs(*number) >= 100 || *number == std::round(*number);
  const auto end = is_whole ? std::to_chars(text.begin(), text.end(), *number, std::chars_format::fixed, 0)
                            : std::to_chars(text.begin(), text.end(), *number, std::chars_format::general, 3);
  return {text.data(), end.ptr};
}

std::string aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const Cells& cells : lines) {
    text.append(cells[0]).append(widths[0] - cells[0].size(), ' ');
    for (std::size_t i = 1; i < cells.size(); ++i) text.append(2 + widths[i] - cells[i].size(), ' ').append(cells[i]);
    text += '\n';
  }
  return text;
}

std::string block_of(std::span<const RegionRow> rows, const std::string& title, const std::string& number_title,
                     std::uint64_t RegionRow::* number, std::optional<double> RegionValue::* figure) {
  std::vector<Cells> lines = {{title, number_title}};
  for (const RegionValue& value : rows.front().values) {
    lines[0].push_back(value.unit.empty() ? value.name : value.name + " (" + value.unit + ")");
  }
  for (const RegionRow& row : rows) {
    Cells& cells = lines.emplace_back(Cells{row.name, std::to_string(row.*number)});
    std::ranges::replace_if(cells[0], [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    for (const RegionValue& value : row.values) cells.push_back(number_text(value.*figure));
  }
  return aligned(lines);
}

/// A line for each reason, with the columns that have it.
std::string reasons_of(std::span<const RegionRow> rows) {
  std::map<std::string, std::vector<std::string>> names;
  for (const RegionRow& row : rows) {
    for (const RegionValue& value : row.values) {
      if (value.reason.empty() || std::ranges::count(names[value.reason], value.name) != 0) continue;
      names[value.reason].push_back(value.name);
    }
  }
  std::string text;
  for (const auto& [reason, columns] : names) {
    for (const std::string& column : columns) text.append(column).append(column == columns.back() ? ": " : ", ");
    text.append(reason).append("\n");
  }
  return text.empty() ? text : '\n' + text;
}

}  // namespace

std::string table_of(std::vector<RegionRow> rows, const RegionRow& empty_region) {
  std::string rest = reasons_of(rows);
  if (!rows.empty()) rest.insert(0, '\n' + block_of(rows, "in total", "calls", &RegionRow::calls, &RegionValue::total));
  rows.push_back(empty_region);
  return block_of(rows, "for each element", "elements", &RegionRow::elements, &RegionValue::per_element) + rest;
}

}  // namespace pmucat::count
