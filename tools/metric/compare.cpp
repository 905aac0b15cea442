#include "tools/metric/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/metric/show.hpp"

namespace pmucat::metric_tool {
namespace {

constexpr const char* portable_groups =
    "portable::summary,portable::branch,portable::cache,portable::tlb,portable::topdown,portable::topdown_l2,"
    "portable::floating_point,portable::memory,portable::power";

struct Row {
  std::string metric;
  /// For each CPU, the core types that have the metric. An empty name stands for the whole CPU.
  std::vector<std::vector<std::string>> core_types;
  std::set<std::size_t> defined_on;  ///< The CPUs that know the metric, though they may lack its events
};

/// The row of a metric. A new one goes in at `next`, after the metric before it, so that groups stay together.
std::size_t row_for(std::vector<Row>& rows, const std::string& metric, std::size_t next, std::size_t cpus) {
  const auto found = std::ranges::find(rows, metric, &Row::metric);
  if (found != rows.end()) return static_cast<std::size_t>(found - rows.begin());
  rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(next), {metric, decltype(Row::core_types)(cpus)});
  return next;
}

/// The row of the metric that a name means on one CPU; null if it means none, or only a group.
const Row* row_meant(std::span<const Row> rows, std::string_view name, std::size_t cpu) {
  const Row* found = nullptr;
  for (const std::string& spelling : {std::string(name), fmt::format("portable::{}", name)}) {
    for (const Row& row : rows) {
      if (!row.defined_on.contains(cpu) || strcasecmp(row.metric.c_str(), spelling.c_str()) != 0) continue;
      if (found == nullptr || row.metric == spelling) found = &row;
    }
    if (found != nullptr) break;
  }
  return found;
}

/// A name such as `ipc` may mean the vendor's metric on one CPU and the portable one on another. It gets one row, under
/// that name. The rows that it is made from stay only if they were also asked for in another way.
std::vector<Row> with_one_row_for_each_name(std::span<const Row> rows, std::string names, std::size_t cpus) {
  std::multimap<const Row*, Row> joined_before;
  std::map<const Row*, std::set<std::size_t>> joined_on;
  std::set<const Row*> named;
  std::ranges::replace(names, ',', ' ');
  std::istringstream words(names);
  std::set<std::string> seen;
  for (std::string word; words >> word;) {
    if (!seen.insert(word).second) continue;
    Row joined{word, decltype(Row::core_types)(cpus)};
    std::map<const Row*, std::set<std::size_t>> meant;
    for (std::size_t cpu = 0; cpu < cpus; ++cpu) {
      const Row* row = row_meant(rows, word, cpu);
      if (row == nullptr) continue;
      meant[row].insert(cpu);
      joined.core_types[cpu] = row->core_types[cpu];
    }
    if (meant.size() == 1) named.insert(meant.begin()->first);
    if (meant.size() <= 1) continue;
    joined_before.emplace(meant.begin()->first, std::move(joined));
    for (auto& [row, on] : meant) joined_on[row].merge(on);
  }
  std::vector<Row> result;
  for (const Row& row : rows) {
    for (auto [at, end] = joined_before.equal_range(&row); at != end; ++at) result.push_back(at->second);
    if (named.contains(&row) || joined_on[&row] != row.defined_on) result.push_back(row);
  }
  return result;
}

std::string cell_text(const std::vector<std::string>& core_types) {
  if (core_types.empty()) return "-";
  return core_types.front().empty() ? "yes" : fmt::to_string(fmt::join(core_types, ","));
}

void print_table(std::span<const Row> rows, std::span<const std::string> cpus) {
  std::vector<std::vector<std::string>> lines{{"METRIC"}};
  for (const std::string& cpu : cpus) lines.front().push_back(cpu);
  for (const Row& row : rows) {
    lines.push_back({row.metric});
    for (const auto& core_types : row.core_types) lines.back().push_back(cell_text(core_types));
  }
  std::vector<std::size_t> widths(cpus.size() + 1);
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  // A terminal gets as many tables as it takes to hold the CPUs.
  const std::size_t page_width = cli::terminal_width(stdout);
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    for (std::size_t used = widths[0]; end < widths.size(); ++end) {
      used += 2 + widths[end];
      if (page_width != 0 && used > page_width && end != first) break;
    }
    if (first != 1) fmt::print("\n");
    for (const auto& line : lines) {
      std::string text = fmt::format("{:<{}}", line[0], widths[0]);
      for (std::size_t i = first; i < end; ++i) text += fmt::format("  {:<{}}", line[i], widths[i]);
      fmt::print("{}\n", cli::wrapped_cells({cli::printable(text)}, page_width, 4));
    }
  }
}

void print_json_row(const Row& row, std::span<const std::string> cpus) {
  cli::JsonLine json;
  json.text("metric", row.metric).begin_array("cpus");
  for (std::size_t i = 0; i < cpus.size(); ++i) {
    for (const std::string& pmu : row.core_types[i])
      json.begin_object().text("cpu", cpus[i]).text("pmu", pmu).end_object();
  }
  json.end_array().print();
}

}  // namespace

int compare(std::span<const Machine> machines, std::span<const std::string> cpus, std::string names,
            const MetricOptions& options, bool json) {
  const bool named = !names.empty();
  if (!named) names = portable_groups;
  std::vector<Row> rows;
  std::map<std::string, std::set<std::size_t>> unknown_on;
  for (std::size_t cpu = 0; cpu < machines.size(); ++cpu) {
    const auto metrics = find_metrics(machines[cpu], names, options);
    if (!metrics) {
      cli::print_error(tool, metrics.error());
      return cli::wrong_call;
    }
    std::size_t next = 0;
    for (const Metric& metric : *metrics) {
      if (metric.error && metric.error->code == Code::unknown_metric) {
        unknown_on[metric.name].insert(cpu);
        continue;
      }
      const std::size_t row = row_for(rows, metric.name, next, cpus.size());
      if (!metric.error) rows[row].core_types[cpu].push_back(metric.pmu);
      rows[row].defined_on.insert(cpu);
      next = row + 1;
    }
  }
  rows = with_one_row_for_each_name(rows, names, cpus.size());
  if (!json) print_table(rows, cpus);
  if (json) std::ranges::for_each(rows, [&](const Row& row) { print_json_row(row, cpus); });
  std::fflush(stdout);
  int status = 0;
  for (const auto& [name, lacking] : unknown_on) {
    if (!named || lacking.size() < machines.size()) continue;
    cli::print_error(tool, {Code::unknown_metric, fmt::format("none of these CPUs has a metric or group '{}'", name)});
    status = 1;
  }
  return status;
}

}  // namespace pmucat::metric_tool
