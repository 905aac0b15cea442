#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"
#include "tools/stat/report.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {
namespace {

struct Line {
  std::string place, value, unit, name, remark, marks;
};

Line time_line(double nanoseconds, std::string name) {
  Line line{.value = fmt::format("{:.0f}", nanoseconds), .unit = "ns", .name = std::move(name)};
  for (const auto& [factor, unit] : {std::pair{1e3, "us"}, {1e6, "ms"}, {1e9, "s"}}) {
    if (nanoseconds < factor) break;
    line.value = fmt::format("{:.3f}", nanoseconds / factor);
    line.unit = unit;
  }
  return line;
}

Line value_line(const Row& row) {
  if (!row.value) return {.value = missing_text(row), .name = row.name};
  if (row.kind != Row::Kind::count) return time_line(*row.value, row.name);
  Line line{.unit = row.unit, .name = row.name};
  if (row.scale == 1) {
    line.value = fmt::format("{}", fmt::group_digits(whole_value(row)));
  } else {
    line.value =
        *row.value == 0 || *row.value >= 0.1 ? fmt::format("{:.2f}", *row.value) : fmt::format("{:.3g}", *row.value);
  }
  return line;
}

std::string spread_mark(double spread) { return fmt::format("  (+- {:.2f}%)", spread); }

std::string median_mark(const Row& row) {
  Row median = row;
  median.value = median_of(row.runs);
  median.count = static_cast<std::uint64_t>(std::round(*median.value));
  const Line line = value_line(median);
  return fmt::format("  (+- {:.2f}%, median {}{}{})", row.spread.value_or(0), line.value, line.unit.empty() ? "" : " ",
                     line.unit);
}

Line line_of(const Row& row) {
  Line line = value_line(row);
  line.place = place_name(row);
  if (row.socket >= 0) line.place += fmt::format(" ({} CPU{})", row.cpus, row.cpus == 1 ? "" : "s");
  if (!row.value) return line;
  if (row.remark) line.remark = fmt::format("  # {:8.3f} {}", row.remark->value, row.remark->unit);
  if (row.spread) line.marks = median_mark(row);
  if (row.includes_kernel) line.marks += "  (includes the kernel)";
  if (row.running != row.enabled) {
    line.marks += fmt::format("  ({}: counted for {:.2f}% of the time)", row.scaled ? "scaled" : "on some CPUs only",
                              running_share(row));
  }
  if (!row.reason.empty()) line.marks += "  (may fall short)";
  return line;
}

/// An empty Line is an empty line.
std::string table_of(const std::vector<Line>& lines, const std::string& prefix, std::size_t page_width) {
  const auto width = [&](std::string Line::* column) {
    std::size_t widest = 0;
    for (const Line& line : lines) widest = std::max(widest, (line.*column).size());
    return widest;
  };
  const std::size_t place = width(&Line::place);
  const std::size_t unit = std::max<std::size_t>(width(&Line::unit), 2);
  const std::size_t name = std::min<std::size_t>(width(&Line::name), 60);
  const std::size_t remark = width(&Line::remark);
  std::string text;
  for (const Line& line : lines) {
    const std::string count =
        fmt::format("{}{:<{}}{:>18} {:<{}} ", prefix, line.place, place, line.value, line.unit, unit);
    text += cli::wrapped_cells({cli::printable(count), cli::printable(fmt::format("{:<{}}", line.name, name)),
                                fmt::format("{:<{}}", line.remark, remark), cli::printable(line.marks)},
                               page_width, std::min(count.size(), page_width / 3)) +
            '\n';
  }
  return text;
}

std::string heading(const Results& results, const Options& options, std::size_t passes, std::size_t page_width) {
  const CountersOptions& target = options.counters;
  std::vector<std::string> parts;
  if (!target.processes.empty()) parts.push_back(fmt::format("process {}", fmt::join(target.processes, ",")));
  if (!target.threads.empty()) parts.push_back(fmt::format("thread {}", fmt::join(target.threads, ",")));
  if (!target.cpus.empty()) {
    const std::string cgroup = target.cgroup.empty() ? "" : "the cgroup " + target.cgroup + " on ";
    parts.push_back(cgroup + (target.cpus == "all" ? "all CPUs" : "CPU " + target.cpus));
  }
  if (parts.empty()) parts.push_back(fmt::format("'{}'", fmt::join(options.command, " ")));
  std::string text = fmt::format("Counts for {}", fmt::join(parts, " and "));
  if (passes > 1) text += fmt::format(", in {} passes", passes);
  if (results.runs > passes) text += fmt::format(", as means of {} runs", results.runs / passes);
  return '\n' + cli::wrapped(cli::printable(text + ':'), page_width, 0, 2) + "\n\n";
}

std::string reasons_of(const std::vector<Row>& rows, std::size_t width, std::set<std::string>& told) {
  std::vector<std::string> reasons;
  std::map<std::string, std::vector<std::string>> names;
  for (const Row& row : rows) {
    if (told.contains(row.reason) || row.reason.empty()) continue;
    std::vector<std::string>& having_it = names[row.reason];
    if (having_it.empty()) reasons.push_back(row.reason);
    if (having_it.empty() || having_it.back() != row.name) having_it.push_back(row.name);
  }
  std::string text;
  for (const std::string& reason : reasons) {
    told.insert(reason);
    const std::string line = cli::printable(fmt::format("{}: {}", fmt::join(names[reason], ", "), reason));
    text += cli::wrapped(line, width, 0, 2) + '\n';
  }
  return text;
}

/// The metrics of each place, as a tree.
std::string metrics_text(const Results& results, const Options& options, std::size_t page_width) {
  std::string text;
  for (auto line = results.metrics.begin(); line != results.metrics.end();) {
    const Row& place = line->place;
    std::vector<Metric> metrics;
    std::vector<MetricValue> values;
    for (; line != results.metrics.end() && place_of(line->place) == place_of(place); ++line) {
      metrics.push_back(*line->metric);
      values.push_back(line->value);
    }
    std::string prefix = options.interval ? fmt::format("{:10.3f} ", results.time) : "";
    if (options.per != Per::event) prefix += place_name(place) + "  ";
    text += (options.interval ? "" : "\n") + metric_tool::values_text(metrics, values, prefix, page_width);
  }
  return text;
}

}  // namespace

std::string text_report(const Results& results, const Options& options, std::size_t passes, std::size_t width,
                        std::set<std::string>& told) {
  std::vector<Line> lines;
  lines.reserve(results.rows.size());
  for (const Row& row : results.rows) lines.push_back(line_of(row));
  const std::string reasons = reasons_of(results.rows, width, told);
  if (options.interval)
    return table_of(lines, fmt::format("{:10.3f} ", results.time), width) + reasons +
           metrics_text(results, options, width);

  if (results.elapsed > 0) {
    lines.emplace_back();
    lines.push_back(time_line(results.elapsed * 1e9, "elapsed"));
    if (results.runs > 1) lines.back().marks = spread_mark(results.elapsed_spread);
  }
  if (results.cpu_times && options.counters.cpus.empty()) {
    for (const auto& [time, name] :
         {std::pair{results.cpu_times->user, "user"}, {results.cpu_times->system, "system"}}) {
      lines.push_back(time_line(time, name));
    }
  }
  return heading(results, options, passes, width) + table_of(lines, "", width) +
         (reasons.empty() ? "" : '\n' + reasons) + metrics_text(results, options, width);
}

}  // namespace pmucat::stat_tool
