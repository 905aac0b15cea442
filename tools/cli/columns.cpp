#include "tools/cli/columns.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tools/cli/diagnostic.hpp"

namespace pmucat::cli {
namespace {

/// A longer cell pushes the rest of its own row aside, and not that of every row.
constexpr std::size_t widest_column = 60;

/// With no `widths`, tabs separate the cells.
void print_cells(const std::vector<std::string>& cells, const std::vector<std::size_t>& widths) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    line += printable(cells[i]);
    line += widths.empty() ? "\t" : std::string(widths[i] - std::min(widths[i], cells[i].size()) + 2, ' ');
  }
  line.erase(line.find_last_not_of(" \t") + 1);
  std::puts(line.c_str());
}

}  // namespace

void Columns::add_detail(const std::string& label, const std::string& text) {
  if (!text.empty()) rows_.back().details.emplace_back(label, text);
}

void Columns::print() const {
  std::vector<std::size_t> widths;
  const auto widen = [&](const std::vector<std::string>& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::clamp(cells[i].size(), widths[i], widest_column);
  };
  if (isatty(STDOUT_FILENO) != 0 && !rows_.empty()) {
    widen(headings_);
    for (const Row& row : rows_) widen(row.cells);
    if (!headings_.empty()) print_cells(headings_, widths);
  }
  const auto detail_widths = widths.empty() ? widths : std::vector<std::size_t>{2, 11, 0};
  for (const Row& row : rows_) {
    print_cells(row.cells, widths);
    for (const auto& [label, text] : row.details) print_cells({"", label, text}, detail_widths);
  }
}

}  // namespace pmucat::cli
