#include <fmt/format.h>
#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/cli/refusal.hpp"
#include "tools/encode/formats.hpp"
#include "tools/encode/header.hpp"

namespace pmucat::tools {
namespace {

constexpr const char* tool = "pmu-encode";
constexpr int refused = 1;

constexpr const char* examples = R"(Examples:
  pmu-encode --cpu skylakex l2_rqsts.all_demand_miss:u
  pmu-encode --format json '{cycles,instructions}:u' msr/tsc/
  pmu-encode --explain skx::L2_RQSTS:MISS:c=1:i
  pmu-encode --cpu amdzen4 --format raw - < events.txt
  pmu-encode --format header l2_rqsts.all_demand_miss:u > events.h

Exit status: 0, or 1 if any string was refused (the others are still answered), or 2 for a wrong call.)";

Result<void> print_raw(const Answer& answer) {
  const auto codes = raw_codes(answer.encodings);
  if (!codes) return Error{codes.error().code, codes.error().message + "; use --format perf", codes.error().span};
  fmt::print("{}\n", cli::printable(*codes));
  return {};
}

struct Responder {
  Machine machine;
  std::string format;
  bool explain = false;
  bool printed = false;
  int status = 0;
  std::vector<Note> machine_notes = notes(machine);

  void answer(std::string_view event) {
    const auto encodings = cli::machine_for(machine, event).encode_all(event);
    if (!encodings) return refuse(event, encodings.error());
    std::vector<Note> all_notes = notes(*encodings);
    for (const Note& note : machine_notes) {
      if (std::ranges::count(all_notes, note.message, &Note::message) == 0) all_notes.push_back(note);
    }
    const auto done = print({event, *encodings, all_notes, explain, !printed});
    if (!done) return refuse(event, done.error());
    printed = true;
    cli::print_notes(tool, all_notes);
  }

  Result<void> print(const Answer& answer) const {
    if (format == "raw") return print_raw(answer);
    if (format == "text") print_text(answer);
    if (format == "json") print_json(answer);
    if (format == "c") print_c(answer);
    if (format == "perf") fmt::print("{}\n", cli::printable(canonical(answer.encodings)));
    return {};
  }

  void refuse(std::string_view event, const Error& error) {
    status = refused;
    cli::print_refusal(tool, format == "json", "event", event, error);
  }
};

int run(int argc, char** argv) {
  cli::CommandLine command_line(tool, "Turns event names into the perf_event_attr that counts them.", examples);
  std::vector<std::string> events;
  std::string format = "text";
  std::string prefix;
  bool explain = false;
  cli::MachineFlags machine_flags;
  command_line.arguments("EVENT", events, "In perf's, libpfm's or Intel's spelling; - reads one a line");
  std::vector<std::string> cpus;
  machine_flags.add_to(command_line, &cpus);
  command_line.choice("--format", {"text", "json", "raw", "perf", "c", "header"}, format,
                      "Text, JSON Lines, a raw code, a string for perf, a C initialiser, or a C header for all models");
  command_line.option("--prefix", "NAME", prefix, "Start the events' names in a header with NAME, not pmu_event_");
  command_line.flag("--explain", explain, "Show which field fills which bits, and the table that they came from");
  if (const auto status = command_line.parse(argc, argv)) return *status;
  if (cli::no_inputs(events)) return command_line.refuse("give an event, or - to read them from standard input");
  if (explain && format != "text" && format != "json")
    return command_line.refuse("--explain goes with text or JSON output");
  if (format == "header") return print_header({tool, machine_flags, cpus, prefix, events});
  if (cpus.size() > 1 || !prefix.empty())
    return command_line.refuse("--prefix, and more than one --cpu, go with --format header");

  if (!cpus.empty()) machine_flags.cpu = cpus.front();
  auto machine = machine_flags.open(format);
  if (!machine) {
    cli::print_error(tool, machine.error());
    return cli::wrong_call;
  }
  Responder responder{*std::move(machine), format, explain};
  cli::for_each_input(events, [&](std::string_view event) { responder.answer(event); });
  return responder.status;
}

}  // namespace
}  // namespace pmucat::tools

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(tools::tool, tools::refused, [&] { return tools::run(argc, argv); });
}
