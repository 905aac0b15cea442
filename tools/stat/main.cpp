#include <fmt/format.h>
#include <sys/resource.h>
#include <boost/algorithm/string/trim.hpp>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <system_error>

#include "tools/cli/child.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/stat/check.hpp"
#include "tools/stat/group_failure.hpp"
#include "tools/stat/report.hpp"

namespace pmucat::stat_tool {
namespace {

constexpr const char* tool = "pmu-stat";
constexpr int counting_failed = 125;
constexpr std::chrono::seconds longest_exec{2};

struct Options {
  std::string events;
  std::vector<std::string> command;
  std::string output;
  std::string format = "text";
  std::optional<std::chrono::milliseconds> interval;
  bool all_cpus = false;
  bool check = false;
};

std::optional<std::chrono::milliseconds> parse_interval(std::string text) {
  boost::algorithm::trim(text);
  std::uint32_t count = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (failure != std::errc() || *end != '\0' || count == 0) return std::nullopt;
  return std::chrono::milliseconds(count);
}

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_options(int argc, char** argv, Options& options) {
  cli::CommandLine line(tool, "Count performance events in a command and its children.",
                        "Examples:\n"
                        "  pmu-stat -e cycles,instructions -- make\n"
                        "  pmu-stat -I 1000 -e power/energy-pkg/ -- sleep 10\n"
                        "  pmu-stat --check\n\n"
                        "Exit status: the command's; 125 if counting failed, 126 or 127 if the command cannot be run\n"
                        "or found, 2 for a wrong call.");
  std::vector<std::string> events;
  std::vector<std::string> intervals;
  line.option("-e,--events", "EVENTS", events, "What to count; may be given more than once");
  line.flag("-a,--all-cpus", options.all_cpus, "Count everything on every CPU while the command runs");
  line.option("-I,--interval", "MS", intervals, "Report the counts of every MS milliseconds");
  line.option("-o,--output", "FILE", options.output, "Write the report to FILE, not to standard error");
  line.choice("--format", {"text", "json"}, options.format, "json prints an object a line");
  line.flag("--check", options.check, "Say what this machine can count, and what to change");
  line.command("COMMAND", options.command, "The command and its arguments");
  if (const auto status = line.parse(argc, argv)) return status;

  if (options.check) {
    if (events.empty() && options.command.empty() && intervals.empty() && !options.all_cpus) return std::nullopt;
    return line.refuse("--check takes only --format and -o");
  }
  if (events.empty()) return line.refuse("say what to count, as in -e cycles,instructions");
  if (options.command.empty()) return line.refuse("give a command to count, as in -- sleep 1");
  options.events = fmt::to_string(fmt::join(events, ","));
  if (intervals.empty()) return std::nullopt;
  options.interval = parse_interval(intervals.back());
  if (!options.interval) return line.refuse("-I takes a whole number of milliseconds, from 1 to 4294967295");
  return std::nullopt;
}

/// Runs `write` with the file of -o, or else with `standard`, and gives its status. Throws if the file fails.
template <typename Write>
int with_output(const Options& options, std::FILE* standard, Write write) {
  const auto fail = [&] {
    const int number = errno;
    const std::string name = options.output.empty() ? "the report" : cli::printable(options.output);
    throw std::system_error(number, std::generic_category(), "cannot write " + name);
  };
  std::FILE* file = options.output.empty() ? standard : std::fopen(options.output.c_str(), "we");
  if (file == nullptr) fail();
  const int status = write(file);
  if (std::ferror(file) != 0 || (file != standard && std::fclose(file) != 0)) fail();
  return status;
}

int failed(const Error& error, std::string_view events = {}) {
  cli::print_error(tool, error, events);
  return counting_failed;
}

int run_and_report(const Options& options, cli::Child& command, Counters& counters, const Report& report) {
  using Clock = cli::Child::Clock;
  const auto start = Clock::now();
  if (const auto status = command.release(tool)) return *status;
  for (;;) {
    std::optional<Clock::time_point> next;
    if (const auto step = options.interval) next = start + ((Clock::now() - start) / *step + 1) * *step;
    const std::optional<int> status = command.wait(next);
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    const auto rows = counters.take(status || elapsed > longest_exec);
    if (!rows) return failed(rows.error());
    report.print(*rows, elapsed.count());
    if (status) return *status;
  }
}

/// Each event takes a descriptor on each CPU.
void allow_all_descriptors() {
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

int count(const Machine& machine, const Options& options) {
  auto encodings = machine.encode_all(options.events);
  if (!encodings) return failed(encodings.error(), options.events);

  cli::Child command(options.command);
  allow_all_descriptors();  // After the fork, so that the command keeps its limit
  Counters counters({options.events, *std::move(encodings), command.pid(), options.all_cpus,
                     [&](std::span<const Encoding> members, Failure failure) {
                       return explain_group_failure(machine, options.events, members, failure);
                     }});
  if (const auto opened = counters.open(); !opened) return failed(opened.error(), options.events);
  // Only now, so that a bad event does not cost an earlier report.
  const int status = with_output(options, stderr, [&](std::FILE* file) {
    if (const auto started = counters.start(); !started) return failed(started.error());
    return run_and_report(options, command, counters, {file, options.format == "json", options.interval.has_value()});
  });
  command.pass_on_interrupt();
  return status;
}

int run_stat(int argc, char** argv) {
  Options options;
  if (const auto status = parse_options(argc, argv, options)) return *status;
  const auto machine = Machine::open();
  if (!machine) return failed(machine.error());
  if (!options.check) return count(*machine, options);
  return with_output(options, stdout, [&](std::FILE* file) {
    print_checks(*machine, options.format == "json", file);
    return 0;
  });
}

}  // namespace
}  // namespace pmucat::stat_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(stat_tool::tool, stat_tool::counting_failed, [&] { return stat_tool::run_stat(argc, argv); });
}
