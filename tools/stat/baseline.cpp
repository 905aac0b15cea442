#include "tools/stat/baseline.hpp"

#include <fmt/format.h>
#include <rapidjson/reader.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <set>

#include "tools/cli/diagnostic.hpp"
#include "tools/metric/values.hpp"

namespace pmucat::stat_tool {
namespace {

/// The strings and numbers at the top of one line's object.
struct Members : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Members> {
  // NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these
  bool StartObject() { return ++depth > 0; }
  bool StartArray() { return ++depth > 0; }
  bool EndObject(rapidjson::SizeType /*size*/) { return --depth >= 0; }
  bool EndArray(rapidjson::SizeType /*size*/) { return --depth >= 0; }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key.assign(text, size);
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (depth == 1) texts[key].assign(text, size);
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

  [[nodiscard]] std::optional<double> number(const std::string& name) const {
    const auto found = texts.find(name);
    return found != texts.end() ? std::optional(std::strtod(found->second.c_str(), nullptr)) : std::nullopt;
  }

  [[nodiscard]] std::string place() {
    if (texts.contains("place")) return texts["place"];
    return texts.contains("cpu") ? "CPU" + texts["cpu"] : texts.contains("socket") ? "S" + texts["socket"] : "";
  }

  int depth = 0;
  std::string key;
  std::map<std::string, std::string> texts;
};

/// A metric and an event may have one name.
std::string metric_key(const std::string& name, const std::string& pmu) { return name + '\n' + pmu; }

std::string figure_text(std::optional<double> value) {
  if (!value) return "none";
  if (std::abs(*value) < 1000) return fmt::format("{:.4g}", *value);
  return *value > 0 && *value < 1e19
             ? fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::round(*value))))
             : fmt::format("{:.0f}", *value);
}

std::string change_text(const Change& change, std::optional<double> now) {
  if (!change.before) return "the baseline has no value for it";
  if (!now) return "it has no value now";
  if (!change.percent) return "up from 0";
  return fmt::format("{:+.2f}%{}", *change.percent, change.within_spread ? "  (within the spread)" : "");
}

std::string label_of(const Row& row) {
  const std::string place = place_name(row);
  return place.empty() ? row.name : place + ' ' + row.name;
}

}  // namespace

Result<Baseline> Baseline::read(const std::string& path) {
  const auto refusal = [&](const std::string& why) {
    return Error{Code::bad_file, "the baseline " + path + " " + why};
  };
  std::ifstream file(path);
  if (!file) return refusal(std::string("cannot be read: ") + std::strerror(errno));
  Baseline baseline;
  std::set<std::string> times;
  std::size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    // The command's own output may be among the lines, and an editor's byte-order mark before the first.
    const std::size_t start = line.find_first_not_of(" \t\xef\xbb\xbf");
    if (start == std::string::npos || line[start] != '{') continue;
    Members members;
    rapidjson::StringStream stream(&line[start]);
    constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseIterativeFlag;
    if (!rapidjson::Reader().Parse<flags>(stream, members))
      return refusal(fmt::format("has no JSON in line {}", number));
    auto& texts = members.texts;
    if (!texts.contains("time") || (!texts.contains("event") && !texts.contains("metric"))) continue;
    times.insert(texts["time"]);
    const std::string name = texts.contains("event") ? texts["event"] : metric_key(texts["metric"], texts["pmu"]);
    baseline.figures_[{name, members.place()}].push_back({members.number("value"), members.number("spread")});
    if (texts.contains("target")) {
      baseline.target_ = texts["target"];
      baseline.status_ = members.number("status");
      baseline.signal_ = members.number("signal");
    }
    if (texts.contains("cpu_id"))
      std::tie(baseline.cpu_id_, baseline.model_) = std::tie(texts["cpu_id"], texts["model"]);
  }
  if (times.empty()) return refusal("holds no report; write one with --format json -o FILE");
  if (times.size() > 1) return refusal("holds several reports or intervals; keep one, or use -r for several runs");
  return baseline;
}

bool Baseline::is_of_other_model(const Machine& machine) const {
  if (cpu_id_.empty()) return false;
  return model_.empty() || machine.model().empty() ? cpu_id_ != machine.cpu() : model_ != machine.model();
}

std::optional<Note> Baseline::note_on_cpu(const Machine& machine) const {
  if (cpu_id_.empty()) return Note{"baseline_cpu", "the baseline does not say which CPU it is from"};
  if (!is_of_other_model(machine)) return std::nullopt;
  return Note{"baseline_cpu", fmt::format("the baseline is from {} and this is {}, whose events may count other things",
                                          model_.empty() ? cpu_id_ : model_,
                                          machine.model().empty() ? machine.cpu() : machine.model())};
}

std::optional<Note> Baseline::note_on_run(const Options& options) const {
  if (!target_.empty() && target_ != target_of(options)) {
    return Note{"baseline_target",
                fmt::format("the baseline counted {}, and this run counts {}", target_, target_of(options))};
  }
  if (!signal_) return std::nullopt;
  return Note{"baseline_status", fmt::format("the baseline's command died of signal {}", *signal_)};
}

std::optional<Note> Baseline::note_on_status(const Results& results) const {
  if (signal_ || !status_ || !results.status || *status_ == *results.status) return std::nullopt;
  return Note{"baseline_status", fmt::format("the baseline's command ended with status {}, and this one with {}",
                                             *status_, *results.status)};
}

std::string target_of(const Options& options) {
  const CountersOptions& counters = options.counters;
  std::string target = options.counts_command() ? "a command" : counters.processes.empty() ? "threads" : "processes";
  if (!counters.cpus.empty()) target = counters.cpus == "all" ? "all CPUs" : "CPU " + counters.cpus;
  if (!counters.cgroup.empty()) target = "the cgroup " + counters.cgroup + " on " + target;
  if (counters.no_inherit && counters.cpus.empty()) target += " without children";
  return options.delay ? fmt::format("{} after {} ms", target, options.delay->count()) : target;
}

void Baseline::compare(Results& results) {
  for (Row& row : results.rows) row.change = change_of(row.name, place_name(row), {row.value, row.spread});
  for (MetricLine& line : results.metrics) {
    line.change = change_of(metric_key(line.metric->name, line.metric->pmu), place_name(line.place),
                            {line.value.value, line.spread});
  }
}

Change Baseline::change_of(const std::string& name, const std::string& place, const Figure& now) {
  std::deque<Figure>& figures = figures_[{name, place}];
  if (figures.empty()) return {};
  const Figure before = figures.front();
  if (figures.size() > 1) figures.pop_front();
  Change change{before.value};
  if (!before.value || !now.value) return change;
  const double difference = *now.value - *before.value;
  if (*before.value != 0 || difference == 0)
    change.percent = difference == 0 ? 0 : 100 * difference / std::abs(*before.value);
  // Twice the standard error of the difference, which chance exceeds about one time in twenty.
  const auto error_of = [](const Figure& figure) { return *figure.value * figure.spread.value_or(0) / 100; };
  change.within_spread =
      (before.spread || now.spread) && std::abs(difference) <= 2 * std::hypot(error_of(before), error_of(now));
  return change;
}

std::string changes_text(const Results& results, const std::string& path, std::size_t page_width) {
  std::vector<std::tuple<std::string, std::optional<double>, Change>> lines;
  lines.reserve(results.rows.size() + results.metrics.size());
  for (const Row& row : results.rows) lines.emplace_back(label_of(row), row.value, row.change.value_or(Change()));
  for (const MetricLine& line : results.metrics) {
    Row named = line.place;
    named.name = metric_tool::label_of(*line.metric);
    lines.emplace_back(label_of(named), line.value.value, line.change.value_or(Change()));
  }
  std::size_t width = 0;
  for (const auto& line : lines) width = std::max(width, std::get<0>(line).size());
  constexpr std::size_t figures_width = 32;
  if (page_width != 0) width = std::min(width, page_width - figures_width);
  std::string text = cli::wrapped(cli::printable("Against " + path + ":"), page_width, 0, 2);
  text = fmt::format("\n{}\n\n{:<{}} {:>15} {:>15}\n", text, "", width, "before", "now");
  for (const auto& [label, now, change] : lines) {
    text += cli::wrapped_cells({cli::printable(fmt::format("{:<{}}", label, width)),
                                fmt::format(" {:>15} {:>15}", figure_text(change.before), figure_text(now)),
                                cli::printable("  " + change_text(change, now))},
                               page_width, 4);
    text += '\n';
  }
  return text;
}

void add_change(cli::JsonLine& json, const std::optional<Change>& change) {
  if (!change) return;
  change->before ? json.number("baseline", *change->before) : json.null("baseline");
  change->percent ? json.number("change", *change->percent) : json.null("change");
  json.boolean("within_spread", change->within_spread);
}

std::vector<std::string> gate_failures(const Results& results, double percent) {
  std::vector<std::string> failures;
  bool compared_any = false;
  for (const Row& row : results.rows) {
    const Change change = row.change.value_or(Change());
    // Neither machine can count it.
    if (!change.before && !row.supported) continue;
    compared_any = true;
    if (row.value && !row.scaled && row.running < row.enabled - (row.enabled / 100)) {
      failures.push_back(fmt::format(
          "{} does not pass: it counts on some CPUs only, and the run also used others; bind it with taskset",
          label_of(row)));
      continue;
    }
    if (change.percent && *change.percent <= percent) continue;
    failures.push_back(
        change.percent
            ? fmt::format("{} grew by {:.2f}%, which is more than {}%", label_of(row), *change.percent, percent)
            : fmt::format("{} does not pass: {}", label_of(row), change_text(change, row.value)));
  }
  if (!compared_any) failures.emplace_back("no count could be compared with the baseline");
  return failures;
}

}  // namespace pmucat::stat_tool
