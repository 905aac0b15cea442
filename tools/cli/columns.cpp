#include "tools/cli/columns.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <numeric>
#include <tuple>

#include "tools/cli/terminal.hpp"

namespace pmucat::cli {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t column_gap = 2;
/// A longer cell pushes the rest of its own row aside, and not that of every row.
constexpr std::size_t widest_column = 60;
/// With less room than this, text that has to wrap reads better under its row.
constexpr std::size_t narrowest_text = 36;
/// A last column as narrow as this stays in its row, and the others make room.
constexpr std::size_t widest_label = 24;
constexpr std::size_t under_row = 4;

void print_with_tabs(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) line += printable(cell) + '\t';
  line.erase(line.find_last_not_of(" \t") + 1);
  std::puts(line.c_str());
}

/// Where the columns stand on a terminal. The last is the one that wraps.
struct Layout {
  std::size_t width;
  std::vector<std::size_t> starts;
  bool last_goes_under = false;

  [[nodiscard]] std::string lines_of(const Cells& cells) const {
    std::string text;
    std::size_t column = 0;
    for (std::size_t i = 0; i < std::min(cells.size(), starts.size()); ++i) {
      const std::string cell = printable(cells[i]);
      if (cell.empty()) continue;
      const bool last = i + 1 == starts.size();
      std::size_t start = std::max(starts[i], column == 0 ? 0 : column + column_gap);
      const bool fits = start + (last ? std::min(width_of(cell), narrowest_text) : width_of(cell)) <= width;
      if (column != 0 && (!fits || (last && last_goes_under))) {
        text += '\n';
        column = 0;
        start = under_row;
      }
      text += std::string(start - column, ' ') + wrapped(cell, width, start, start);
      column = width_of(std::string_view(text).substr(text.rfind('\n') + 1));
    }
    return text + '\n';
  }
};

struct Column {
  std::size_t width = 0;
  std::array<std::size_t, widest_column + 1> cells_of_width{};

  void add(std::string_view cell) {
    const std::size_t needed = std::min(width_of(cell), widest_column);
    ++cells_of_width[needed];
    width = std::max(width, needed);
  }

  /// How many cells would stick out if the column were one narrower.
  [[nodiscard]] std::size_t cost_of_narrowing() const {
    if (width == 0) return std::numeric_limits<std::size_t>::max();
    return std::accumulate(cells_of_width.begin() + std::ptrdiff_t(width), cells_of_width.end(), std::size_t{0});
  }
};

Layout lay_out(std::vector<Column> columns, std::size_t width) {
  while (columns.size() > 1 && columns.back().width == 0) columns.pop_back();
  const std::size_t last = columns.back().width;
  columns.pop_back();
  const auto total = [&] {
    std::size_t sum = 0;
    for (const Column& column : columns) sum += column.width + column_gap;
    return sum;
  };
  const bool under = total() + std::min(last, narrowest_text) > width && last > widest_label;
  const std::size_t room = under ? width + column_gap : width - std::min(last, narrowest_text);
  while (total() > std::max(room, columns.size() * column_gap)) {
    --std::ranges::min_element(columns, {}, &Column::cost_of_narrowing)->width;
  }
  Layout layout{width, {0}, under};
  for (const Column& column : columns) layout.starts.push_back(layout.starts.back() + column.width + column_gap);
  return layout;
}

}  // namespace

void Columns::add_detail(const std::string& label, const std::string& text) {
  if (!text.empty()) rows_.back().details.emplace_back(label, text);
}

void Columns::print() const { std::ignore = print_at_most(std::numeric_limits<std::size_t>::max()); }

std::size_t Columns::print_at_most(std::size_t lines) const {
  const std::size_t width = terminal_width(stdout);
  if (width == 0) {
    for (const Row& row : rows_) {
      print_with_tabs(row.cells);
      for (const auto& [label, text] : row.details) print_with_tabs({"", label, text});
    }
    return rows_.size();
  }
  if (rows_.empty()) return 0;

  std::vector<Column> columns(1);
  const auto widen = [&](const Cells& cells) {
    columns.resize(std::max(columns.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) columns[i].add(cells[i]);
  };
  for (const Row& row : rows_) widen(row.cells);
  // A column with nothing in it needs no heading.
  Cells headings = headings_;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (i >= columns.size() || columns[i].width == 0) headings[i].clear();
  }
  widen(headings);
  const Layout layout = lay_out(std::move(columns), width);
  const Layout details{width, {0, 4, 17}};
  if (layout.last_goes_under && !headings.empty()) headings.resize(layout.starts.size() - 1);
  std::size_t shown = 0;
  std::size_t used = 0;
  for (const Row& row : rows_) {
    std::string text = shown == 0 && !headings.empty() ? layout.lines_of(headings) : "";
    text += layout.lines_of(row.cells);
    for (const auto& [label, detail] : row.details) text += details.lines_of({"", label, detail});
    used += static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (used > lines && shown != 0) break;
    std::fputs(text.c_str(), stdout);
    ++shown;
  }
  return shown;
}

}  // namespace pmucat::cli
