// Rows of text on standard output: aligned and wrapped for a terminal, and with tabs between the cells in a pipe.
#pragma once

#include <string>
#include <vector>

namespace pmucat::cli {

class Columns {
 public:
  /// Only a terminal gets the headings.
  explicit Columns(std::vector<std::string> headings = {}) : headings_(std::move(headings)) {}

  void add(std::vector<std::string> cells) { rows_.push_back({std::move(cells), {}}); }
  /// An indented line under the last row, which is no part of the columns.
  void add_detail(const std::string& label, const std::string& text);

  void print() const;
  /// On a terminal, stops before the row that would pass so many lines. Gives the number of rows printed.
  [[nodiscard]] std::size_t print_at_most(std::size_t lines) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::vector<std::pair<std::string, std::string>> details;
  };

  std::vector<std::string> headings_;
  std::vector<Row> rows_;
};

}  // namespace pmucat::cli
