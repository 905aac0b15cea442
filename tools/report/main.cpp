#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/trim.hpp>

#include <charconv>

#include "lib/encode/levels.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/report/failure.hpp"
#include "tools/report/messages.hpp"
#include "tools/report/metrics.hpp"
#include "tools/report/perfetto.hpp"

namespace pmucat::report_tool {
namespace {

constexpr int report_failed = 1;

struct Options {
  std::vector<std::string> dirs;
  std::string format = "text";
  std::optional<std::uint64_t> interval;  ///< In nanoseconds
  bool per_thread = false;
  std::vector<std::string> metrics;
  std::vector<std::string> settings;
  cli::MachineFlags machine;
};

std::optional<std::uint64_t> parse_milliseconds(const std::string& given) {
  const std::string text = boost::algorithm::trim_copy(given);
  std::uint32_t count = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (failure != std::errc() || *end != '\0' || count == 0) return std::nullopt;
  return std::uint64_t{count} * 1'000'000;
}

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_options(int argc, char** argv, Options& options) {
  cli::CommandLine line(tool,
                        "Show the time and the counters that each tracepoint took since its thread's last record.",
                        "Examples:\n"
                        "  pmu-report trace\n"
                        "  pmu-report -I 100 -M ipc host1/trace host2/trace\n"
                        "  pmu-report --format perfetto trace > trace.json\n\n"
                        "Exit status: 0 for a report, 1 if a trace or a metric is refused, 2 for a wrong call.");
  std::vector<std::string> intervals;
  line.option("-I,--interval", "MS", intervals, "Report on every MS milliseconds of the trace");
  line.option("-M,--metrics", "METRICS", options.metrics, "Work out these metrics or groups; see pmu-metric");
  line.flag("--per-thread", options.per_thread, "Report on each thread apart");
  line.choice("--format", {"text", "json", "perfetto"}, options.format,
              "A table, a line of JSON for each tracepoint, or every record for Perfetto");
  line.option("--cpu", "MODEL|CPUID", options.machine.cpu,
              "The traced CPU, for -M, in place of the one that the trace names");
  line.option("--set", "NAME=VALUE", options.settings, "A fact about the traced machine, for -M, as in smt_on=0");
  cli::add_tables_option(line, options.machine.tables);
  line.arguments("DIR", options.dirs, "Folders that hold traces, of any hosts");
  if (const auto status = line.parse(argc, argv)) return status;

  if (options.dirs.empty()) return line.refuse("give the folder of a trace, as in pmu-report trace");
  if (options.format == "perfetto" && (!intervals.empty() || !options.metrics.empty() || options.per_thread)) {
    return line.refuse("--format perfetto exports every record, so it cannot go with -I, -M or --per-thread");
  }
  if (intervals.empty()) return std::nullopt;
  options.interval = parse_milliseconds(intervals.back());
  if (options.interval) return std::nullopt;
  return line.refuse("-I takes a whole number of milliseconds, from 1 to 4294967295");
}

/// A clock runs on in the kernel, though it was asked for in user mode.
void add_notes_on_clocks(const Names& names, std::vector<std::string>& notes) {
  const auto host = Machine::open();
  for (std::size_t i = 0; host && i < names.counters.size(); ++i) {
    const Counter& counter = names.counters[i];
    if (counter.repeat != 0 || counter.event.find("clock") == std::string::npos) continue;
    const auto encoding = host->encode(counter.event);
    if (encoding && encode::is_clock(*encoding) && encoding->exclude_kernel) {
      notes.push_back(counter.event + " includes the time in the kernel");
    }
  }
}

std::vector<std::string> export_steps(std::span<const std::string> folders) {
  Names names;
  PerfettoExport listener(names);
  std::vector<std::string> notes = read_steps(folders, names, listener);
  add_notes_on_clocks(names, notes);
  return notes;
}

std::vector<std::string> summarise_steps(std::span<const std::string> folders, const Options& options) {
  Names names;
  Metrics metrics(names, fmt::to_string(fmt::join(options.metrics, ",")), value_or_fail(options.machine.options()),
                  {.set = fmt::to_string(fmt::join(options.settings, ",")), .with_parents = options.format == "text"});
  const auto print = options.format == "json" ? print_json : print_text;
  Summary listener(names, options.interval, options.per_thread, [&](std::span<const Interval> intervals) {
    const auto values = metrics.evaluate(intervals);
    std::size_t done = 0;
    for (const Interval& interval : intervals) {
      print(names, interval, std::span(values).subspan(done, interval.stages.size()));
      done += interval.stages.size();
    }
  });
  std::vector<std::string> notes = read_steps(folders, names, listener);
  add_notes_on_clocks(names, notes);
  if (!options.metrics.empty() && !metrics.has_evaluated()) {
    notes.emplace_back(
        "there are no metrics: they need a trace made with -e, and two records in a row with every counter");
  }
  return notes;
}

int run_report(int argc, char** argv) {
  Options options;
  if (const auto status = parse_options(argc, argv, options)) return *status;
  try {
    const std::vector<std::string> folders = find_process_folders(options.dirs);
    const auto notes = options.format == "perfetto" ? export_steps(folders) : summarise_steps(folders, options);
    for (const std::string& note : notes) cli::print_note(tool, note);
    return 0;
  } catch (const Failure& failure) {
    cli::print_error(tool, failure.error);
    return failure.error.code == Code::invalid_argument ? cli::wrong_call : report_failed;
  }
}

}  // namespace
}  // namespace pmucat::report_tool

int main(int argc, char** argv) {
  using namespace pmucat::report_tool;
  return pmucat::cli::run_tool(tool, report_failed, [&] { return run_report(argc, argv); });
}
