#include <pmucat/notes.hpp>
#include <pmucat/plan.hpp>

#include <algorithm>
#include <charconv>

#include "tools/cli/inputs.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/cli/refusal.hpp"
#include "tools/fit/report.hpp"

namespace pmucat::fit_tool {
namespace {

constexpr const char* examples = R"(Examples:
  pmu-fit cycles instructions branches branch-misses
  pmu-fit --cpu haswell l1d_pend_miss.pending cycle_activity.stalls_l1d_pending
  pmu-fit --cpu skylakex --smt off --watchdog on - < events.txt
  pmu-fit --format perf --repeat instructions - < events.txt

Exit status: 0 if they fit, 1 if not, 3 if it cannot be told, 2 for a wrong call or a refused event.
With --format perf: 0 if there is a plan, 1 if not.)";

int exit_status_of(Fits fits) { return fits == Fits::yes ? 0 : fits == Fits::no ? 1 : 3; }

/// The inputs as one string. Each that is refused is reported on its own, and then there is no string.
std::optional<std::string> joined(const Machine& machine, std::span<const std::string> inputs, bool json) {
  std::string events;
  bool refused = false;
  cli::for_each_input(inputs, [&](std::string_view input) {
    if (const auto encodings = cli::machine_for(machine, input).encode_all(input); !encodings) {
      cli::print_refusal(tool, json, "event", input, encodings.error());
      refused = true;
    }
    // Past the limit it is refused anyway.
    if (events.size() <= max_event_length) events.append(events.empty() ? "" : ",").append(input);
  });
  return refused ? std::nullopt : std::optional(events);
}

std::optional<bool> state_of(const std::string& choice) {
  return choice.empty() ? std::nullopt : std::optional(choice == "on");
}

/// 0 if the text is not a number.
unsigned count_in(std::string_view text) {
  unsigned count = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end ? count : 0;
}

/// The library's notes on the events as they are planned, which have the leaders that the planner added.
std::vector<Note> notes_on(const Plan& planned) {
  std::vector<Note> all;
  for (const PlannedRun& run : planned.runs) {
    for (Note& note : notes(run.encodings)) {
      if (std::ranges::count(all, note.message, &Note::message) == 0) all.push_back(std::move(note));
    }
  }
  return all;
}

/// The events that start at or after `offset` in their string.
std::vector<std::size_t> events_from(std::size_t offset, std::span<const Encoding> encodings) {
  std::vector<std::size_t> indices;
  for (const Encoding& encoding : encodings) {
    if (encoding.span.offset >= offset) indices.push_back(encoding.event_index);
  }
  return indices;
}

/// The events from `repeated_at` on are for every run.
Result<int> answer(const Machine& machine, const std::string& events, std::size_t repeated_at,
                   const FitOptions& options, std::string_view format) {
  const auto encodings = machine.encode_all(events);
  if (!encodings) return encodings.error();
  const auto planned = plan(machine, *encodings, events, {options, events_from(repeated_at, *encodings)});
  if (!planned) return planned.error();
  std::vector<Note> event_notes = notes_on(*planned);
  if (format == "perf") {
    print_for_perf(*planned);
    cli::print_notes(tool, event_notes);
    return planned->fits == Fits::no ? 1 : 0;
  }

  auto result = fit(machine, *encodings, events, options);
  if (!result) return result.error();
  std::erase_if(event_notes, [](const Note& note) { return note.code == "no_core_pmu"; });  // `fit` says so too.
  if (format == "json") {
    for (const Note& note : event_notes) result->notes.push_back(note.message);
    print_json(events, *result, *planned);
  } else {
    print_text(*result, *planned);
    cli::print_notes(tool, event_notes);
  }
  return exit_status_of(result->fits);
}

int run(int argc, char** argv) {
  cli::CommandLine command_line(tool, "Says whether events can count together, and plans runs for those that cannot.",
                                examples);
  std::vector<std::string> inputs;
  std::vector<std::string> repeat;
  std::string smt;
  std::string watchdog;
  std::string counters;
  std::string format = "text";
  cli::MachineFlags machine_flags;
  command_line.arguments("EVENT", inputs, "As for pmu-encode; the first leads the group; - reads one a line");
  machine_flags.add_to(command_line);
  command_line.choice("--smt", {"on", "off"}, smt, "Hyper-Threading; by default the machine's state, or else on");
  command_line.choice("--watchdog", {"on", "off"}, watchdog,
                      "The NMI watchdog; by default this host's state, or else off");
  command_line.option("--counters", "N", counters, "The number of general counters, if it is not the model's");
  command_line.option("--repeat", "EVENT", repeat, "A further event, to count in every run of the plan");
  command_line.choice("--format", {"text", "json", "perf"}, format,
                      "Text, a line of JSON, or the plan with a line for each 'perf stat -e'");
  if (const auto status = command_line.parse(argc, argv)) return *status;
  if (!counters.empty() && count_in(counters) == 0)
    return command_line.refuse("--counters takes a number from 1 to 32");

  const auto machine = machine_flags.open(format);
  if (!machine) {
    cli::print_error(tool, machine.error());
    return cli::wrong_call;
  }
  const bool json = format == "json";
  const auto events = joined(*machine, inputs, json);
  const auto repeated = joined(*machine, repeat, json);
  if (!events || !repeated) return cli::wrong_call;
  if (events->empty()) return command_line.refuse("give events, or - to read them from standard input");
  const std::string all = repeated->empty() ? *events : *events + ',' + *repeated;
  const auto status = answer(cli::machine_for(*machine, all), all, events->size(),
                             {state_of(smt), state_of(watchdog), count_in(counters)}, format);
  if (status) return *status;
  cli::print_refusal(tool, json, "event", status.error().span.length != 0 ? all : "", status.error());
  return cli::wrong_call;
}

}  // namespace
}  // namespace pmucat::fit_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(fit_tool::tool, cli::wrong_call, [&] { return fit_tool::run(argc, argv); });
}
