#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "lib/metric/facts.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/metric/compare.hpp"
#include "tools/metric/show.hpp"
#include "tools/metric/values.hpp"

namespace pmucat::metric_tool {
namespace {

constexpr const char* examples = R"(Examples:
  pmu-metric --list cache                      search the metrics
  pmu-metric --cpu skylakex ipc                a metric's formula, events and plan
  pmu-metric --format perf topdown             an event string for each run
  pmu-metric --counts counts.txt topdown       the values, from what perf stat printed
  pmu-metric --cpu genoa --cpu graviton4       which portable metrics each CPU has

Exit status: 0 if every metric is answered or there is a plan, 1 if one is refused, 2 for a wrong call or a bad file.)";

struct Call {
  std::string names;
  std::string format = "text";
  MetricOptions options;

  [[nodiscard]] bool json() const { return format == "json"; }
};

int fail(const Error& error, int status = cli::wrong_call) {
  cli::print_error(tool, error);
  return status;
}

/// Prints the notes and refusals, unless the JSON has them. Returns the exit status.
int report_trouble(std::span<const Metric> metrics, const Call& request) {
  if (!request.json()) print_metric_notes(tool, metrics);
  int status = 0;
  for (const Metric& metric : metrics) {
    if (!metric.error) continue;
    if (!request.json()) print_refusal(metric);
    status = 1;
  }
  return status;
}

int print_json_lines(const Machine& machine, std::span<const Metric> metrics) {
  const auto to_sample = metric::events_to_sample(machine, metrics);
  if (!to_sample) return fail(to_sample.error());
  for (std::size_t i = 0; i < metrics.size(); ++i) print_json(metrics[i], (*to_sample)[i]);
  return 0;
}

int list(const Machine& machine, std::span<const std::string> words, const Call& request) {
  const auto metrics = list_metrics(machine, words);
  if (!metrics) return fail(metrics.error());
  if (metrics->empty()) return fail({Code::unknown_metric, "no metric matches"}, 1);
  if (request.json()) return print_json_lines(machine, *metrics);
  print_list(*metrics);
  return 0;
}

/// The events of each run, with the times that the formulas need. perf and pmu-stat take those as events.
std::vector<std::string> runs_with_times(const MetricPlan& plan) {
  const std::vector<std::string_view> times = metric::needed_times(plan);
  std::vector<std::string> runs(plan.runs().begin(), plan.runs().end());
  if (runs.empty() && !times.empty()) runs.emplace_back();
  for (std::string& run : runs) {
    for (const std::string_view time : times) run.append(run.empty() ? "" : ",").append(time);
  }
  return runs;
}

int show(const Machine& machine, const Call& request) {
  const auto metrics = find_metrics(machine, request.names, request.options);
  if (!metrics) return fail(metrics.error());
  if (request.json()) return std::max(print_json_lines(machine, *metrics), report_trouble(*metrics, request));
  const auto to_sample = metric::events_to_sample(machine, *metrics);
  if (!to_sample) return fail(to_sample.error());
  print_details(*metrics, *to_sample);
  std::fflush(stdout);
  const int status = report_trouble(*metrics, request);
  const auto plan = MetricPlan::make(machine, request.names, request.options);
  if (!plan) return status != 0 ? status : fail(plan.error(), 1);
  const std::vector<std::string> runs = runs_with_times(*plan);
  for (std::size_t i = 0; i < runs.size(); ++i) cli::print_wrapped(stdout, fmt::format("run {}: ", i + 1), runs[i]);
  return status != 0 ? status : report_trouble(plan->metrics(), request);
}

int print_plan(const Machine& machine, const Call& request) {
  const auto plan = MetricPlan::make(machine, request.names, request.options);
  if (!plan) {
    const Code code = plan.error().code;
    return fail(plan.error(), code == Code::invalid_argument || code == Code::bad_file ? cli::wrong_call : 1);
  }
  report_trouble(plan->metrics(), request);
  for (const std::string& run : runs_with_times(*plan)) fmt::print("{}\n", cli::printable(run));
  return 0;
}

/// The text of all the files. It stops just past the limit, so that the library refuses it.
Result<std::string> read_counts(std::span<const std::string> paths) {
  std::string text;
  for (const std::string& path : paths) {
    std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rbe");
    char chunk[65536];
    while (file != nullptr && text.size() <= max_counts_length && std::feof(file) == 0 && std::ferror(file) == 0) {
      text.append(chunk, std::fread(chunk, 1, sizeof chunk, file));
    }
    const int cause = file == nullptr || std::ferror(file) != 0 ? errno : 0;
    if (file != nullptr && file != stdin) std::fclose(file);
    if (cause != 0) {
      return Error{Code::bad_file, fmt::format("cannot read '{}': {}", path, std::generic_category().message(cause))};
    }
    text += "\n# started on the next file\n";  // Each file is a run of its own.
  }
  return text;
}

void print_row(const MetricReport& report, const MetricRow& row, bool json) {
  if (!json) {
    std::string prefix = row.run != 0 ? fmt::format("run {}  ", row.run) : "";
    if (row.time) prefix += fmt::format("{:10.3f}  ", *row.time);
    if (!row.place.empty()) prefix += row.place + "  ";
    fmt::print("{}", values_text(report.metrics, row.values, prefix));
    return;
  }
  for (std::size_t i = 0; i < report.metrics.size(); ++i) {
    cli::JsonLine line;
    add_metric(line, report.metrics[i]);
    if (!report.metrics[i].error) add_value(line, row.values[i]);
    if (row.run != 0) line.integer("run", row.run);
    if (row.time) line.number("time", *row.time);
    if (!row.place.empty()) line.text("place", row.place);
    line.print();
  }
}

int evaluate(const Machine& machine, std::span<const std::string> paths, const Call& request) {
  const auto counts = read_counts(paths);
  if (!counts) return fail(counts.error());
  const auto report = evaluate_metrics(machine, request.names, *counts, request.options);
  if (!report) return fail(report.error());
  const int status = report_trouble(report->metrics, request);
  for (const MetricRow& row : report->rows) print_row(*report, row, request.json());
  return status;
}

int run(int argc, char** argv) {
  cli::CommandLine command_line(tool, "Lists metrics, plans their events, and works out their values.", examples);
  Call request;
  std::vector<std::string> words;
  std::vector<std::string> counts;
  std::vector<std::string> settings;
  std::vector<std::string> cpus;
  std::string watchdog;
  std::string counters;
  bool listing = false;
  cli::MachineFlags machine_flags;
  command_line.arguments("METRIC", words, "A metric or a group of them; - reads one a line. With none, all are listed");
  command_line.flag("--list", listing, "List the metrics that have all the words in their name, groups or description");
  command_line.option(
      "--counts", "FILE", counts,
      "Evaluate what perf stat printed, or the CSV or JSON of pmu-stat; - is standard input; may be repeated");
  command_line.option("--set", "NAME=VALUE", settings, "A fact that formulas use, such as smt_on=0; may be repeated");
  machine_flags.add_to(command_line, &cpus);
  command_line.choice("--watchdog", {"on", "off"}, watchdog,
                      "The NMI watchdog; by default this host's state, or else on");
  command_line.option("--counters", "N", counters, "The number of general counters, if it is not the model's");
  command_line.choice("--format", {"text", "json", "perf"}, request.format,
                      "Text, a line of JSON for each metric, or an event string for each run");
  if (const auto status = command_line.parse(argc, argv)) return *status;
  const bool comparing = cpus.size() > 1;
  if (comparing && (listing || !counts.empty() || request.format == "perf")) {
    return command_line.refuse("--list, --counts and --format perf take one --cpu");
  }
  listing = listing || (words.empty() && counts.empty() && request.format != "perf" && !comparing);
  if (int{listing} + int{!counts.empty()} + int{request.format == "perf"} > 1) {
    return command_line.refuse("give only one of --list, --counts and --format perf");
  }
  if (std::ranges::count(words, "-") + std::ranges::count(counts, "-") > 1) {
    return command_line.refuse("standard input can be read only once");
  }

  std::vector<Machine> machines;
  for (std::size_t i = 0; i == 0 || i < cpus.size(); ++i) {
    if (!cpus.empty()) machine_flags.cpu = cpus[i];
    auto opened = machine_flags.open(request.format);
    if (!opened) return fail(opened.error());
    machines.push_back(*std::move(opened));
  }
  const Machine& machine = machines.front();
  if (listing) return list(machine, words, request);
  cli::for_each_input(words, [&](std::string_view name) {
    if (request.names.size() <= max_event_length) request.names.append(name).append(",");
  });
  if (request.names.empty() && !comparing) return command_line.refuse("name a metric or a group; --list shows them");
  request.options = {.set = fmt::format("{}", fmt::join(settings, ",")), .with_parents = !request.json() && !comparing};
  if (!watchdog.empty()) request.options.fit.watchdog = watchdog == "on";
  if (!counters.empty()) {
    const char* end = counters.data() + counters.size();
    unsigned& count = request.options.fit.counters;
    const bool is_number = std::from_chars(counters.data(), end, count).ptr == end;
    if (!is_number || count == 0 || count > 32) return command_line.refuse("--counters takes a number from 1 to 32");
  }
  if (comparing) return compare(machines, cpus, request.names, request.options, request.json());
  if (!counts.empty()) return evaluate(machine, counts, request);
  return request.format == "perf" ? print_plan(machine, request) : show(machine, request);
}

}  // namespace
}  // namespace pmucat::metric_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(metric_tool::tool, cli::wrong_call, [&] { return metric_tool::run(argc, argv); });
}
