#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"
#include "tools/stat/report.hpp"

namespace pmucat::stat_tool {
namespace {

class CsvLine {
 public:
  /// Starts with the time and the place, if the options ask for them.
  CsvLine(const Results& results, const Row& place, const Options& options) : separator_(options.separator) {
    if (options.interval) add(fmt::format("{:16.9f}", results.time));
    if (options.per != Per::event) add_text(place_name(place));
    if (options.per == Per::socket || options.per == Per::core) add(fmt::to_string(std::max(place.cpus, 1U)));
  }

  CsvLine& add(std::string cell) {
    cells_.push_back(std::move(cell));
    return *this;
  }

  /// Users' text stays one cell, and one that a spreadsheet does not take for a formula.
  CsvLine& add_text(std::string_view given) {
    std::string text = cli::printable(given);
    if (text.find_first_of("=+-@") == text.find_first_not_of(' ') && !text.empty()) text.insert(0, "'");
    if (text.find(separator_) == std::string::npos && text.find('"') == std::string::npos) return add(text);
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return add(quoted + '"');
  }

  [[nodiscard]] std::string text() const { return fmt::format("{}\n", fmt::join(cells_, separator_)); }

 private:
  std::string separator_;
  std::vector<std::string> cells_;
};

std::string csv_value(const Row& row) {
  if (!row.value) return missing_text(row);
  if (row.kind == Row::Kind::clock) return fmt::format("{:.2f}", *row.value / 1e6);
  if (row.scale == 1) return fmt::to_string(whole_value(row));
  return fmt::format("{:.{}f}", *row.value, row.scale == std::floor(row.scale) ? 0 : 2);
}

std::string count_line(const Row& row, const Row& place, const Results& results, const Options& options) {
  CsvLine line(results, place, options);
  line.add(csv_value(row)).add_text(row.kind == Row::Kind::clock ? "msec" : row.unit).add_text(row.name);
  if (!options.counters.cgroup.empty()) line.add_text(options.counters.cgroup);
  if (options.repeat > 1) line.add(fmt::format("{:.2f}%", row.spread.value_or(0)));
  line.add(fmt::to_string(row.running)).add(fmt::format("{:.2f}", running_share(row)));
  line.add(row.remark ? fmt::format("{:.3f}", row.remark->value) : "").add(row.remark ? row.remark->unit : "");
  return line.text();
}

/// As perf writes a metric that stands beside no count: the count's columns are empty.
std::string metric_line(const MetricLine& metric, const Results& results, const Options& options) {
  CsvLine line(results, metric.place, options);
  const int count_columns = 5 + (options.counters.cgroup.empty() ? 0 : 1) + (options.repeat > 1 ? 1 : 0);
  for (int i = 0; i < count_columns; ++i) line.add("");
  const std::string& unit = metric.metric->unit;
  line.add(metric.value.value ? fmt::format("{:.6g}", *metric.value.value) : "");
  line.add_text(unit + (unit.empty() ? "" : "  ") + metric_tool::label_of(*metric.metric) +
                metric_tool::marks_of(metric.value));
  return line.text();
}

}  // namespace

std::string csv_report(const Results& results, const Options& options) {
  const auto has_place = [](const Row& row) { return !place_name(row).empty(); };
  const auto first_place = std::ranges::find_if(results.rows, has_place);
  std::string text;
  for (const Row& row : results.rows) {
    // As in perf, a row such as duration_time takes the first place.
    text += count_line(row, has_place(row) || first_place == results.rows.end() ? row : *first_place, results, options);
  }
  for (const MetricLine& metric : results.metrics) text += metric_line(metric, results, options);
  return text;
}

}  // namespace pmucat::stat_tool
