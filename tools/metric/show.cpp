#include "tools/metric/show.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/cli/columns.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"

namespace pmucat::metric_tool {
namespace {

std::string joined(std::span<const std::string> words) { return fmt::format("{}", fmt::join(words, " ")); }

void print_detail(std::string_view label, const std::string& text) {
  if (!text.empty()) cli::print_wrapped(stdout, fmt::format("  {:<9}  ", label), text);
}

}  // namespace

void print_list(std::span<const Metric> metrics) {
  cli::Columns columns({"METRIC", "PMU", "UNIT", "DESCRIPTION"});
  for (const Metric& metric : metrics) columns.add({metric.name, metric.pmu, metric.unit, metric.description});
  columns.print();
}

void print_details(std::span<const Metric> metrics, std::span<const metric::Sampling> to_sample) {
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const Metric& metric = metrics[i];
    if (metric.error) continue;
    fmt::print("{}\n", cli::printable(label_of(metric)));
    print_detail("means", metric.description);
    print_detail("formula", metric.formula);
    print_detail("unit", metric.scale == 1 ? metric.unit : fmt::format("{} (times {})", metric.unit, metric.scale));
    print_detail("threshold", metric.threshold);
    print_detail("groups", joined(metric.groups));
    print_detail("events", joined(metric.events));
    print_detail("no locate", to_sample[i].reason);
    if (to_sample[i].events.empty()) continue;
    const std::string_view label = "  locate     ";
    const std::string command = fmt::format("perf record -e {} -- ./program", cli::printable(to_sample[i].events));
    fmt::print("{}{}\n", label, cli::wrapped_command(command, cli::terminal_width(stdout), label.size()));
  }
}

void print_json(const Metric& metric, const metric::Sampling& to_sample) {
  cli::JsonLine json;
  add_metric(json, metric);
  json.text("formula", metric.formula).number("scale", metric.scale).text("threshold", metric.threshold);
  json.text("description", metric.description).integer("level", metric.level).text("parent", metric.parent);
  json.text("sample_with", to_sample.events).text("no_sample_reason", to_sample.reason).begin_array("groups");
  for (const std::string& group : metric.groups) json.text({}, group);
  json.end_array().print();
}

void print_refusal(const Metric& metric) {
  Error error = *metric.error;
  if (error.code != Code::unknown_metric) error.message = label_of(metric) + ": " + error.message;
  cli::print_error(tool, error, error.span == Span() ? "" : metric.formula);
}

}  // namespace pmucat::metric_tool
