#include "tools/metric/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/cli/diagnostic.hpp"

namespace pmucat::metric_tool {
namespace {

constexpr int bar_width = 20;

struct Line {
  std::size_t metric;
  std::string label;
};

class Tree {
 public:
  explicit Tree(std::span<const Metric> metrics) : metrics_(metrics) {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> by_name;
    for (std::size_t i = 0; i < metrics.size(); ++i) by_name[{metrics[i].pmu, metrics[i].name}] = i;
    std::vector<std::size_t> roots;
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      const auto parent = by_name.find({metrics[i].pmu, metrics[i].parent});
      (metrics[i].level > 1 && parent != by_name.end() ? children_[parent->second] : roots).push_back(i);
    }
    const auto order = [&](std::size_t i) {
      return std::pair(metrics[i].level == 0, metrics[i].level == 0 ? "" : metrics[i].pmu);
    };
    std::ranges::stable_sort(roots, {}, order);
    for (const std::size_t root : roots) add(root, label_of(metrics[root]), "");
  }

  std::vector<Line> lines;

 private:
  void add(std::size_t node, std::string label, const std::string& indent) {
    lines.push_back({node, std::move(label)});
    const std::vector<std::size_t>& children = children_[node];
    for (const std::size_t child : children) {
      const bool last = child == children.back();
      add(child, indent + (last ? "`- " : "|- ") + metrics_[child].name, indent + (last ? "   " : "|  "));
    }
  }

  std::span<const Metric> metrics_;
  std::map<std::size_t, std::vector<std::size_t>> children_;
};

bool is_percentage(const Metric& metric) { return metric.unit.starts_with('%') || metric.unit.starts_with("percent"); }

std::string number_text(const Metric& metric, double value) {
  if (is_percentage(metric)) return fmt::format("{:.1f}", value);
  if (std::abs(value) >= 1e15 || (value != 0 && std::abs(value) < 0.1)) return fmt::format("{:.3g}", value);
  return fmt::format("{:.{}f}", value, std::abs(value) < 1000 ? 2 : 0);
}

std::string value_text(const Metric& metric, const MetricValue& value, bool with_bar) {
  if (!value.value) return fmt::format("{:>10}  ({})", "unknown", value.reason);
  std::string text = fmt::format("{:>10} {}", number_text(metric, *value.value), metric.unit);
  if (with_bar && metric.level != 0 && is_percentage(metric) && !value.impossible) {
    const auto filled = std::lround(std::clamp(*value.value, 0.0, 100.0) * bar_width / 100);
    text += "  " + std::string(filled, '#') + std::string(bar_width - filled, '.');
  }
  text.erase(text.find_last_not_of(' ') + 1);
  if (value.over_threshold == true && !value.impossible) text += "  <- look here";
  const std::string marks = marks_of(value);
  return marks.empty() ? text : text + " " + marks;
}

}  // namespace

std::string label_of(const Metric& metric) {
  return metric.pmu.empty() ? metric.name : fmt::format("{} ({})", metric.name, metric.pmu);
}

std::string values_text(std::span<const Metric> metrics, std::span<const MetricValue> values, std::string_view prefix,
                        std::size_t page_width) {
  const Tree tree(metrics);
  std::size_t width = 0;
  for (const Line& line : tree.lines) width = std::max(width, line.label.size());
  const auto line_of = [&](const Line& line, bool with_bar) {
    const std::string value = value_text(metrics[line.metric], values[line.metric], with_bar);
    return cli::printable(fmt::format("{}{:<{}} {}", prefix, line.label, width, value));
  };
  // The bars are the first thing to go when a deep tree is too wide.
  const bool with_bars = page_width == 0 || std::ranges::all_of(tree.lines, [&](const Line& line) {
                           return metrics[line.metric].level == 0 || !values[line.metric].value ||
                                  line_of(line, true).size() <= page_width;
                         });
  std::string text;
  for (const Line& line : tree.lines) {
    const std::size_t indent = std::min(prefix.size() + width + 4, page_width / 2);
    text += cli::wrapped(line_of(line, with_bars), page_width, 0, indent) + '\n';
  }
  return text;
}

std::string marks_of(const MetricValue& value) {
  std::string marks;
  if (value.impossible) marks += " (impossible)";
  if (value.user_mode) marks += " (user mode)";
  if (value.multiplexed) marks += " (multiplexed)";
  return marks;
}

void add_metric(cli::JsonLine& json, const Metric& metric) {
  json.text("metric", metric.name).text("pmu", metric.pmu);
  if (metric.error) {
    json.refusal(*metric.error);
    return;
  }
  json.boolean("ok", true).begin_array("events");
  for (const std::string& event : metric.events) json.text({}, event);
  json.end_array().text("unit", metric.unit).notes(metric.notes);
}

void add_value(cli::JsonLine& json, const MetricValue& value) {
  value.value ? json.number("value", *value.value) : json.null("value").text("reason", value.reason);
  value.over_threshold ? json.boolean("over_threshold", *value.over_threshold) : json.null("over_threshold");
  json.boolean("multiplexed", value.multiplexed).boolean("impossible", value.impossible);
  json.boolean("user_mode", value.user_mode);
}

void print_metric_notes(std::string_view tool, std::span<const Metric> metrics) {
  for (const Metric& metric : metrics) cli::print_notes(tool, metric.notes);
}

}  // namespace pmucat::metric_tool
