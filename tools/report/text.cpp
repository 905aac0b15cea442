#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <sstream>
#include <utility>

#include "tools/cli/terminal.hpp"
#include "tools/metric/values.hpp"
#include "tools/report/metrics.hpp"

namespace pmucat::report_tool {
namespace {

/// With this, a row fits in 80 columns. A longer label gets a line to itself.
constexpr std::size_t widest_label = 24;
constexpr std::size_t records_width = 8;
constexpr const char* row_format = "{:<{}} {:>9} {:>6} {:>8} {:>8} {:>8} {:>9}\n";

/// `value` in the first unit that leaves it below 1000, with three digits. Each unit is 1000 times the one before.
std::string three_digits(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f}{}", value, unit == units.begin() ? 0 : decimals, *unit);
}

bool is_time(const Counter& counter) { return counter.unit == "ns" || counter.unit == "msec"; }

std::string count_text(const Counter& counter, std::uint64_t count) {
  const double scaled = static_cast<double>(count) * counter.scale;
  if (is_time(counter)) return three_digits(counter.unit == "ns" ? scaled : scaled * 1e6, {" ns", " us", " ms", " s"});
  if (counter.scale != 1) return fmt::format("{:.3g}", scaled);
  return count < 100'000'000 ? fmt::to_string(count) : three_digits(scaled, {"", "k", "M", "G", "T", "P", "E"});
}

std::string label_of(const Counter& counter) {
  const bool shows_unit = !counter.unit.empty() && !is_time(counter);
  return cli::printable("  " + counter.event + (shows_unit ? " (" + counter.unit + ')' : ""));
}

void print_figures(const Counter& counter, const Figures& values, std::size_t width) {
  if (values.count == 0) return;
  std::string label = label_of(counter);
  if (cli::width_of(label) > width) fmt::print("{}\n", std::exchange(label, ""));
  fmt::print(fmt::runtime(row_format), label, width, count_text(counter, values.total),
             values.share ? fmt::format("{:.1f}%", *values.share) : "-", count_text(counter, values.median),
             count_text(counter, values.p99), count_text(counter, values.max),
             fmt::format("{:.3f} s", seconds(values.max_time)));
}

/// The number of records ends where the labels below it do, if the name leaves room.
void print_tracepoint(const std::string& name, std::uint64_t records, std::size_t width) {
  const std::size_t room = width - std::min(width, cli::width_of(name) + 1);
  fmt::print("{}\n", cli::wrapped(fmt::format("{} {:>{}}", name, records, room), 80, 0, 2));
}

void print_metrics(const Names& names, std::span<const StageMetric> all) {
  for (auto first = all.begin(); first != all.end();) {
    std::vector<Metric> metrics;
    std::vector<MetricValue> values;
    const StageMetric& head = *first;
    for (; first != all.end() && first->setup == head.setup; ++first) {
      metrics.push_back(*first->metric);
      values.push_back(first->value);
    }
    if (names.setups.size() > 1) {
      std::vector<std::string_view> events;
      for (const std::size_t counter : names.setups[head.setup].counters)
        events.push_back(names.counters[counter].event);
      cli::print_wrapped(stdout, "  ", fmt::format("on {}, from {}:", head.cpu, fmt::join(events, ",")));
    }
    std::istringstream lines(metric_tool::values_text(metrics, values, names.setups.size() > 1 ? "    " : "  "));
    for (std::string line; std::getline(lines, line);) {
      fmt::print("{}\n", cli::wrapped(line, cli::terminal_width(stdout), 0, 6));
    }
  }
}

/// From all names in the trace, so that every interval has the same columns.
std::size_t label_width(const Names& names) {
  std::size_t width = std::string_view("tracepoint").size() + records_width;
  for (std::size_t i = 0; i < names.tracepoints.size(); ++i)
    width = std::max(width, cli::width_of(cli::printable(names.tracepoints[i])) + records_width);
  for (std::size_t i = 0; i < names.counters.size(); ++i)
    width = std::max(width, cli::width_of(label_of(names.counters[i])));
  return std::min(width, widest_label);
}

}  // namespace

std::string date_text(std::int64_t nanoseconds_since_1970) {
  const std::chrono::nanoseconds time(nanoseconds_since_1970);
  const auto whole = std::chrono::floor<std::chrono::seconds>(time);
  const std::time_t count = whole.count();
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", gmtime_r(&count, &parts));
  return fmt::format("{}.{:09}Z", text.data(), (time - whole).count());
}

void print_text(const Names& names, const Interval& interval, std::span<const std::vector<StageMetric>> metrics) {
  const std::size_t width = label_width(names);
  if (interval.is_first) fmt::print("The trace began at {}.\n", date_text(names.origin));
  fmt::print("\n");
  if (interval.length) {
    fmt::print("From {:.3f} s to {:.3f} s{}:\n", seconds(interval.start), seconds(interval.start + *interval.length),
               interval.lost_records != 0 ? fmt::format(" (records lost: {})", interval.lost_records) : "");
  }
  for (std::size_t i = 0; i < interval.stages.size(); ++i) {
    const Stage& stage = interval.stages[i];
    if (i == 0 || stage.thread != interval.stages[i - 1].thread) {
      if (i != 0) fmt::print("\n");
      if (const Thread* thread = stage.thread) {
        cli::print_wrapped(stdout, "",
                           fmt::format("Thread {} ({}) of process {} on {}:", thread->tid, thread->name,
                                       thread->process->pid, thread->process->host));
      }
      fmt::print(fmt::runtime(row_format), fmt::format("{:<{}} records", "tracepoint", width - records_width), width,
                 "total", "share", "median", "99%", "max", "max at");
    }
    print_tracepoint(cli::printable(names.tracepoints[stage.tracepoint]), stage.records, width);
    if (stage.failed_reads != 0) fmt::print("  (failed reads: {})\n", stage.failed_reads);
    print_figures({.event = "time", .unit = "ns"}, stage.time, width);
    for (std::size_t counter = 0; counter < stage.counters.size(); ++counter) {
      print_figures(names.counters[counter], stage.counters[counter], width);
    }
    print_metrics(names, metrics[i]);
  }
}

}  // namespace pmucat::report_tool
