#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <pmucat/trace.hpp>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <tuple>

#include "tools/cli/child.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/trace/descendants.hpp"
#include "tools/trace/files.hpp"
#include "tools/trace/own_tables.hpp"

namespace pmucat::trace_tool {
namespace {

constexpr const char* tool = "pmu-trace";
constexpr int tracing_failed = 125;

/// "4096", "64K", "16 MiB" or "1gb", all in powers of 1024.
std::optional<std::size_t> parse_size(const std::string& given) {
  const std::string text = boost::algorithm::to_lower_copy(boost::algorithm::trim_copy(given));
  std::size_t count = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (failure != std::errc() || count == 0) return std::nullopt;
  const std::string unit = boost::algorithm::trim_copy(std::string(end));
  if (unit.empty() || unit == "b") return count;
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string rest = unit.substr(1);
  if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
  const std::size_t shift = 10 * (power + 1);
  if (count > std::numeric_limits<std::size_t>::max() >> shift) return std::nullopt;
  return count << shift;
}

/// Whether the pattern is in DPDK's form: one of its alternatives starts with `e=`.
bool gives_events(std::string points) {
  std::erase_if(points, boost::algorithm::is_space());
  return points.starts_with("e=") || points.find("\\|e=") != std::string::npos;
}

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_options(int argc, char** argv, trace::Options& options, cli::MachineFlags& machine,
                                 std::vector<std::string>& program) {
  cli::CommandLine line(tool, "Run a program with its pmucat tracepoints on, and record counters to a CTF trace.",
                        "Examples:\n"
                        "  pmu-trace -e instructions,cycles -o trace -- ./forwarder\n"
                        "  pmu-trace --points '.*pmu.read\\|e=cpu_cycles,l1d_cache' -o trace -- ./forwarder\n"
                        "  pmu-report trace\n\n"
                        "Exit status: the program's; 125 if tracing failed, 126 or 127 if the program cannot be run\n"
                        "or found, 2 for a wrong call.");
  std::vector<std::string> events;
  std::vector<std::string> points;
  std::vector<std::string> sizes;
  std::string mode;
  line.option("-e,--events", "EVENTS", events, "What to count beside the time; may be given more than once");
  cli::add_tables_option(line, machine.tables);
  cli::add_model_option(line, machine.model);
  line.option("-o,--output", "DIR", options.dir, "The folder for the trace; it must not hold one");
  line.option("--points", "REGEX", points, "Turn on only the tracepoints whose name has a match");
  line.choice("--mode", {"overwrite", "discard"}, mode,
              "Use a fixed buffer, which drops the oldest records or new ones");
  line.option("--buffer-size", "SIZE", sizes, "Use a fixed buffer of this size for each thread, as in 64K or 16M");
  line.command("PROGRAM", program, "The program and its arguments");
  if (const auto status = line.parse(argc, argv)) return status;

  options.events = fmt::to_string(fmt::join(events, ","));
  options.points = fmt::to_string(fmt::join(points, "\\|"));
  if (!mode.empty()) options.mode = mode == "discard" ? trace::Mode::discard : trace::Mode::overwrite;
  if ((!machine.tables.empty() || !machine.model.empty()) && gives_events(options.points))
    return line.refuse("with --tables or --model, give the events by -e");
  if (options.dir.empty()) return line.refuse("say where the trace goes, as in -o trace");
  if (program.empty()) return line.refuse("give a program to run, as in -- ./forwarder");
  if (sizes.empty()) return std::nullopt;
  options.buffer_size = parse_size(sizes.back()).value_or(0);
  if (options.buffer_size != 0) return std::nullopt;
  return line.refuse("--buffer-size takes a whole number of bytes, K, M or G, from 4K to 16G");
}

/// Prints the notes on the events, and gives them in a form that the program can encode.
Result<std::string> events_for_program(const cli::MachineFlags& flags, const std::string& events) {
  if (events.empty()) return events;
  const auto machine = flags.open("text");
  if (!machine) return machine.error();
  const auto encodings = machine->encode_all(events);
  if (!encodings) return encodings.error();
  std::vector<Note> found = notes(*encodings);
  // The failure to open says this better.
  std::erase_if(found, [](const Note& note) { return note.code == "no_core_pmu"; });
  cli::print_notes(tool, found);
  if (flags.tables.empty() && flags.model.empty()) return events;
  const auto builtin = Machine::open();
  if (!builtin) return builtin.error();
  return for_builtin_tables(*machine, *builtin, events);
}

int refuse_events(const Error& error, const std::string& events) {
  cli::print_error(tool, error, error.span == Span{} ? "" : events);
  return error.code == Code::invalid_argument ? cli::wrong_call : tracing_failed;
}

/// Nothing ran, and an empty trace would stand in the way of the next try.
void abandon(const std::filesystem::path& dir) {
  unsetenv(PMUCAT_TRACE_DIR_VARIABLE);
  std::ignore = trace::stop();
  for (const auto& folder : std::filesystem::directory_iterator(dir)) {
    if (!folder.path().string().ends_with(fmt::format("-{}", getpid()))) continue;
    unlink((folder.path() / "metadata").c_str());
    rmdir(folder.path().c_str());
  }
}

std::string records_were(std::uint64_t count) {
  return count == 1 ? "1 record was" : fmt::format("{} records were", count);
}

/// Gives whether records were lost that a fixed buffer does not account for.
bool report_losses(const trace::Options& options) {
  const Losses losses = count_losses(options.dir);
  const bool grows = options.mode == trace::Mode::automatic && options.buffer_size == 0;
  if (losses.buffer_full != 0 && grows) {
    cli::print_note(tool, records_were(losses.buffer_full) + " lost after the trace had stopped growing");
  } else if (losses.buffer_full != 0) {
    const std::uint64_t mib = (losses.bytes_needed >> 20) + 1;
    cli::print_note(
        tool, fmt::format("{} lost: a thread's buffer was full, and dropped the {}", records_were(losses.buffer_full),
                          options.mode == trace::Mode::discard ? "newest" : "oldest"));
    const std::string larger =
        mib <= 16 << 10 ? fmt::format("--buffer-size {}M keeps them all, as does ", mib) : "use ";
    cli::print_note(tool, larger + "a trace with no --buffer-size or --mode");
  }
  if (losses.elsewhere != 0) {
    cli::print_note(tool, records_were(losses.elsewhere) +
                              " lost in a signal handler that interrupted a record, or in a thread with no buffer");
  }
  return grows && losses.buffer_full + losses.elsewhere != 0;
}

/// Gives whether tracing went well.
bool finish(const trace::Options& options, const Descendants& descendants) {
  const bool outlived = Descendants::any_running();
  // While the variable is set, `stop` leaves the trace open for others to join.
  if (!outlived) unsetenv(PMUCAT_TRACE_DIR_VARIABLE);
  const Result<void> stopped = trace::stop();
  if (outlived) {
    cli::print_note(tool, "processes that the command started are still running, and go on recording to the trace");
  } else {
    shrink_files(options.dir);
  }
  const bool lost = report_losses(options);
  const bool failed = !stopped && stopped.error().code != Code::unknown_tracepoint;
  const std::optional<std::string> untraced = descendants.first_untraced();
  if (failed) cli::print_error(tool, stopped.error());
  if (untraced) cli::print_error(tool, {Code::system, *untraced});
  if (failed || untraced) return false;
  if (lost) cli::print_error(tool, {Code::system, "the trace is incomplete; --points can turn a tracepoint off"});
  if (!stopped && !outlived) {
    cli::print_note(tool, stopped.error().message + ", so the trace is empty");
    cli::print_note(tool, "a program is traced only if it has this release of pmucat, and its environment is kept");
  }
  return !lost;
}

int run_trace(int argc, char** argv) {
  trace::Options options;
  std::vector<std::string> program;
  cli::MachineFlags machine;
  if (const auto status = parse_options(argc, argv, options, machine, program)) return *status;
  const auto events = events_for_program(machine, options.events);
  if (!events) return refuse_events(events.error(), options.events);
  options.events = *events;
  const Descendants descendants;
  if (const auto started = trace::start(options); !started) return refuse_events(started.error(), options.events);
  const std::filesystem::path dir = std::filesystem::absolute(options.dir);
  setenv(PMUCAT_TRACE_DIR_VARIABLE, dir.c_str(), 1);
  cli::Child child(program);
  if (const auto status = child.release(tool)) {
    abandon(dir);
    return *status;
  }
  const int status = Descendants::wait_for(child);
  const bool traced = finish(options, descendants);
  if (child.interrupted()) cli::end_by_signal(SIGINT);
  return traced ? status : tracing_failed;
}

}  // namespace
}  // namespace pmucat::trace_tool

int main(int argc, char** argv) {
  using namespace pmucat::trace_tool;
  return pmucat::cli::run_tool(tool, tracing_failed, [&] { return run_trace(argc, argv); });
}
