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

/// The arguments, with the lines of standard input for `-`. One past the limit is enough to be refused.
std::vector<std::string> lines_of(std::span<const std::string> inputs) {
  std::vector<std::string> lines;
  cli::for_each_input(inputs, [&](std::string_view line) {
    if (lines.size() <= max_plan_events) lines.emplace_back(line);
  });
  return lines;
}

/// The lines as one list. Each that is refused is reported on its own, and then there is no list.
std::optional<Events> joined(const Machine& machine, std::span<const std::string> lines, bool json) {
  std::vector<Events> parts;
  for (const std::string& line : lines) {
    const auto part = Events::parse(machine, line);
    if (!part) cli::print_refusal(tool, json, "event", line, part.error());
    if (part) parts.push_back(*part);
  }
  return parts.size() < lines.size() ? std::nullopt : std::optional(Events::join(parts).value());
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

/// The last `repeated` events are for every run.
Result<int> answer(const Events& events, std::size_t repeated, const FitOptions& options, std::string_view format) {
  PlanOptions wanted{options};
  for (const Event& event : events.list().last(repeated)) {
    if (event.kind == Event::Kind::counter) wanted.repeat.push_back(event.index);
  }
  auto result = fit(events, options);
  // Beside a yes, the plan is for the same state of the watchdog.
  if (format != "perf" && result && result->fits == Fits::yes) wanted.fit.watchdog = result->watchdog;
  const auto planned = plan(events, wanted);
  if (!planned) return planned.error();
  std::vector<Note> event_notes = notes_on(*planned);
  if (format == "perf") {
    print_for_perf(*planned);
    cli::print_notes(tool, event_notes);
    return planned->fits == Fits::no ? 1 : 0;
  }

  if (!result) return result.error();
  std::erase_if(event_notes, [](const Note& note) { return note.code == "no_core_pmu"; });  // `fit` says so too.
  if (format == "json") {
    result->notes.insert(result->notes.end(), event_notes.begin(), event_notes.end());
    print_json(events.text(), *result, *planned);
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
                      "The NMI watchdog; by default this host's state. For another, plans leave room for it");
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
  inputs = lines_of(inputs);
  Machine chosen = *machine;
  for (const std::string& line : inputs) chosen = cli::machine_for(chosen, line);
  auto events = joined(chosen, inputs, json);
  const auto repeated = joined(chosen, lines_of(repeat), json);
  if (!events || !repeated) return cli::wrong_call;
  if (events->list().empty()) return command_line.refuse("give events, or - to read them from standard input");
  events->append(*repeated).value();
  const auto status =
      answer(*events, repeated->list().size(), {state_of(smt), state_of(watchdog), count_in(counters)}, format);
  if (status) return *status;
  cli::print_refusal(tool, json, "event", status.error().span.length != 0 ? events->text() : "", status.error());
  return cli::wrong_call;
}

}  // namespace
}  // namespace pmucat::fit_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(fit_tool::tool, cli::wrong_call, [&] { return fit_tool::run(argc, argv); });
}
