#include "tools/stat/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "tools/cli/machine_flags.hpp"
#include "tools/stat/output.hpp"

namespace pmucat::stat_tool {
namespace {

using Words = std::vector<std::string>;

/// The options that need more than storing, as they were given. Of one that takes a single value, the last counts.
struct Given {
  Words events, metrics, processes, threads, cpus, interval, delay, repeat, separator, set, cgroup, fail_above;
  std::string format;
  bool all_cpus = false;
  bool per_cpu = false;
  bool per_socket = false;
  bool per_core = false;
  bool per_thread = false;
};

Error wrong(std::string message) { return {Code::invalid_argument, std::move(message)}; }

std::optional<std::uint32_t> number_from(std::string_view text, std::uint32_t least) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  std::uint32_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size() || number < least) return std::nullopt;
  return number;
}

/// Newlines divide ids too, as pgrep prints them.
bool read_ids(const Words& lists, std::vector<pid_t>& ids) {
  for (const std::string& list : lists) {
    const std::size_t before = ids.size();
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find_first_of(", \t\r\n", start), list.size());
      if (end == start) continue;
      const auto id = number_from(std::string_view(list).substr(start, end - start), 1);
      if (!id || *id > static_cast<std::uint32_t>(std::numeric_limits<pid_t>::max())) return false;
      ids.push_back(static_cast<pid_t>(*id));
    }
    if (ids.size() == before) return false;
  }
  return true;
}

Result<void> take_target(const Given& given, Options& options) {
  CountersOptions& counters = options.counters;
  if (!read_ids(given.processes, counters.processes) || !read_ids(given.threads, counters.threads)) {
    return wrong("-p and -t take ids, as in -p 1200,1300");
  }
  if (!given.cgroup.empty()) counters.cgroup = given.cgroup.back();
  if (given.cgroup.size() > 1 || (!given.cgroup.empty() && counters.cgroup.empty())) {
    return wrong("-G takes one cgroup, as in -G system.slice/a.service");
  }
  if (given.all_cpus || !counters.cgroup.empty()) counters.cpus = "all";
  if (!given.cpus.empty()) counters.cpus = fmt::to_string(fmt::join(given.cpus, ","));
  if (!given.cpus.empty() && counters.cpus.empty()) return wrong("-C takes a list of CPUs, as in -C 0-3,8");
  if (options.names_threads() && !counters.cpus.empty()) return wrong("give -p and -t, or -a, -C and -G, but not both");
  if (options.counts_command() && options.command.empty()) {
    return wrong("give a command to count, as in -- sleep 1, or one of -p, -t, -a, -C and -G");
  }
  for (const auto& [is_given, per] : {std::pair{given.per_cpu, Per::cpu},
                                      {given.per_socket, Per::socket},
                                      {given.per_core, Per::core},
                                      {given.per_thread, Per::thread}}) {
    if (is_given && options.per != Per::event)
      return wrong("give only one of -A, --per-core, --per-socket and --per-thread");
    if (is_given) options.per = per;
  }
  if (options.per == Per::thread && !options.names_threads()) return wrong("--per-thread needs -p or -t");
  if (is_file_of_command(options.output, options.command)) {
    return wrong("-o would replace " + options.output + ", which is the command's own file; name another");
  }
  return {};
}

Result<void> take_baseline(const Given& given, Options& options) {
  if (!options.baseline.empty() && (options.interval || options.repeat == 0)) {
    return wrong("--baseline compares one report, so it cannot go with -I or -r 0");
  }
  if (given.fail_above.empty()) {
    if (options.baseline.empty() || options.format != Format::csv) return {};
    return wrong("perf's CSV has no column for --baseline; use --format json");
  }
  if (options.baseline.empty()) return wrong("--fail-above needs --baseline");
  const std::string& text = given.fail_above.back();
  char* end = nullptr;
  options.fail_above = std::strtod(text.c_str(), &end);
  std::string unit = end;
  std::erase(unit, ' ');
  // Without the sign, 0.02 could be meant as a share.
  if (end == text.c_str() || unit != "%" || !std::isfinite(*options.fail_above) || *options.fail_above < 0) {
    return wrong("--fail-above takes a percentage, as in --fail-above 2% or 0.5%");
  }
  return {};
}

Result<void> take_schedule(const Given& given, Options& options) {
  if (!given.interval.empty()) {
    const auto interval = number_from(given.interval.back(), 1);
    if (!interval) return wrong("-I takes a whole number of milliseconds, from 1 to 4294967295");
    options.interval.emplace(*interval);
  }
  if (!given.delay.empty()) {
    const auto delay = number_from(given.delay.back(), 0);
    if (!delay) return wrong("-D takes a whole number of milliseconds, from 0 to 4294967295");
    if (*delay != 0) options.delay.emplace(*delay);
  }
  if (!given.repeat.empty()) {
    const auto repeat = number_from(given.repeat.back(), 0);
    if (!repeat) return wrong("-r takes a number of runs up to 4294967295, or 0 to repeat until Ctrl-C");
    options.repeat = *repeat;
  }
  if ((options.passes || options.repeat != 1) && options.command.empty()) {
    return wrong("-r and --passes need a command to run again");
  }
  if (options.passes && options.interval) return wrong("-I shows one run as it goes, so it cannot go with --passes");
  return {};
}

Result<void> take_format(const Given& given, Options& options) {
  if (given.format == "json") options.format = Format::json;
  if (given.separator.empty()) return {};
  if (!given.format.empty()) return wrong("give -x or --format, but not both");
  options.format = Format::csv;
  options.separator = given.separator.back() == "\\t" ? "\t" : given.separator.back();
  if (options.separator.empty()) return wrong("-x takes a separator, as in -x,");
  return {};
}

Result<void> take_all(const Given& given, Options& options) {
  if (auto taken = take_format(given, options); !taken) return taken;
  if (options.check) {
    const auto lists = {given.events, given.processes, given.threads,   given.cpus,     given.interval,
                        given.delay,  given.repeat,    given.separator, options.command};
    if (!std::ranges::all_of(lists, &Words::empty) || given.all_cpus || given.per_cpu || given.per_socket ||
        options.passes || !given.metrics.empty() || !given.cgroup.empty() || !options.baseline.empty()) {
      return wrong("--check takes only --format, -o, --model and --tables");
    }
    return {};
  }
  options.events = fmt::to_string(fmt::join(given.events, ","));
  for (const std::string& names : given.metrics) options.metrics += names + ",";
  options.set = fmt::to_string(fmt::join(given.set, ","));
  options.skip_other_metrics = options.counters.skip_unsupported;
  if (given.events.empty()) options.counters.skip_unsupported = true;
  if (!given.events.empty() && options.events.empty()) options.events = " ";  // For the encoder to refuse
  if (auto taken = take_target(given, options); !taken) return taken;
  if (auto taken = take_schedule(given, options); !taken) return taken;
  return take_baseline(given, options);
}

}  // namespace

std::optional<int> parse_options(int argc, char** argv, Options& options) {
  cli::CommandLine line(tool, "Count performance events in a command, in running processes or on CPUs.",
                        "Examples:\n"
                        "  pmu-stat -- make\n"
                        "  pmu-stat -r 5 -e cycles,instructions -- ./bench\n"
                        "  pmu-stat --passes -e \"$MANY_EVENTS\" -- ./bench\n"
                        "  pmu-stat -I 1000 -e power/energy-pkg/ -a\n"
                        "  pmu-stat --check\n\n"
                        "Exit status: the command's; 125 if counting failed, 126 or 127 if the command cannot be run\n"
                        "or found, 2 for a wrong call, 3 for --fail-above.");
  Given given;
  line.option("-e,--events,--event", "EVENTS", given.events, "What to count; may be given more than once");
  line.option("-M,--metrics", "METRICS", given.metrics, "Count and work out these metrics or groups; see pmu-metric");
  line.option("--set", "NAME=VALUE", given.set, "A fact about the machine, for the metrics, as in smt_on=0");
  line.flag("--skip-unsupported", options.counters.skip_unsupported,
            "Mark events that this machine lacks or forbids, and count the rest");
  cli::add_tables_option(line, options.tables);
  cli::add_model_option(line, options.model);
  line.option("-p,--pid", "PIDS", given.processes, "Count these running processes, with all their threads");
  line.option("-t,--tid", "TIDS", given.threads, "Count these running threads");
  line.flag("-a,--all-cpus", given.all_cpus, "Count everything on every CPU");
  line.option("-C,--cpu", "CPUS", given.cpus, "Count everything on these CPUs, as in 0-3,8");
  line.option("-G,--cgroup", "PATH", given.cgroup, "Count everything in this cgroup");
  line.flag("-i,--no-inherit", options.counters.no_inherit, "Leave out new threads and child processes");
  line.flag("--passes", options.passes, "Run the command as often as it takes to multiplex nothing");
  line.option("-r,--repeat", "N", given.repeat, "Run the command N times, and report the mean and its spread");
  line.option("-D,--delay", "MS", given.delay, "Start counting after MS milliseconds");
  line.option("-I,--interval,--interval-print", "MS", given.interval, "Report the counts of every MS milliseconds");
  line.flag("-A,--no-aggr", given.per_cpu, "Report each CPU apart");
  line.flag("--per-core", given.per_core, "Report each core apart");
  line.flag("--per-socket", given.per_socket, "Report each socket apart");
  line.flag("--per-thread", given.per_thread, "Report each thread of -p or -t apart");
  line.option("--baseline", "FILE", options.baseline, "Show the change from this earlier JSON report");
  line.option("--fail-above", "N%", given.fail_above, "Exit with 3 if a count grew by more than this");
  line.option("-o,--output", "FILE", options.output, "Write to FILE, or for - to standard output, not standard error");
  line.option("-x,--field-separator", "SEP", given.separator, "Print perf's CSV, with SEP between the columns");
  line.choice("--format", {"text", "json"}, given.format, "json prints an object a line");
  line.flag("--check", options.check, "Say what this machine can count, and if it counts right");
  line.command("COMMAND", options.command, "The command and its arguments");
  if (const auto status = line.parse(argc, argv)) return status;
  if (const auto taken = take_all(given, options); !taken) return line.refuse(taken.error().message);
  return std::nullopt;
}

}  // namespace pmucat::stat_tool
