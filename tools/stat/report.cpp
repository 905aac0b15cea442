#include "tools/stat/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"

namespace pmucat::stat_tool {
namespace {

/// A count that needs no floating point keeps all of its 64 bits.
std::uint64_t whole_count(const Estimate& estimate) {
  return estimate.scaled ? static_cast<std::uint64_t>(std::min(std::round(*estimate.total), 1.8e19)) : estimate.count;
}

void print_json_row(const Row& row, double seconds, std::FILE* file) {
  const Estimate& estimate = row.estimate;
  cli::JsonLine line;
  line.text("event", row.event);
  if (!estimate.total) {
    line.null("value").text("reason", row.reason);
  } else if (row.scale == 1) {
    line.integer("value", whole_count(estimate));
  } else {
    line.number("value", *estimate.total * row.scale);
  }
  line.text("unit", row.unit).integer("count", estimate.count).boolean("scaled", estimate.scaled);
  line.integer("enabled", estimate.enabled).integer("running", estimate.running).number("time", seconds).print(file);
}

std::string value_text(const Row& row) {
  if (!row.estimate.total) return "<not counted>";
  if (row.scale == 1) return fmt::format("{}", fmt::group_digits(whole_count(row.estimate)));
  const double value = *row.estimate.total * row.scale;
  return value == 0 || value >= 0.1 ? fmt::format("{:.2f}", value) : fmt::format("{:.3g}", value);
}

std::string remark_text(const Row& row) {
  const Estimate& estimate = row.estimate;
  if (!estimate.total) return "  (" + row.reason + ")";
  if (estimate.running == estimate.enabled) return "";
  const double share = 100 * static_cast<double>(estimate.running) / static_cast<double>(estimate.enabled);
  return fmt::format("  ({}: counted for {:.2f}% of the time)", estimate.scaled ? "scaled" : "on some CPUs only",
                     share);
}

}  // namespace

void Report::print(std::span<const Row> rows, double seconds) const {
  std::size_t unit_width = 0;
  for (const Row& row : rows) unit_width = std::max(unit_width, row.unit.size());
  std::string text;
  for (const Row& row : rows) {
    if (json) {
      print_json_row(row, seconds, file);
      continue;
    }
    if (intervals) text += fmt::format("{:10.3f} ", seconds);
    text += cli::printable(
        fmt::format("{:>18} {:<{}} {}{}", value_text(row), row.unit, unit_width, row.event, remark_text(row)));
    text += '\n';
  }
  if (!json && !intervals) text += fmt::format("\n{:18.6f} seconds elapsed\n", seconds);
  std::fputs(text.c_str(), file);
  std::fflush(file);
}

}  // namespace pmucat::stat_tool
