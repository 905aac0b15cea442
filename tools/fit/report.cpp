#include "tools/fit/report.hpp"

#include <fmt/format.h>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_members.hpp"

namespace pmucat::fit_tool {
namespace {

void print_verdict(std::string_view pmu, Fits fits, std::string_view reason) {
  const std::string_view words = fits == Fits::yes ? "fits" : fits == Fits::no ? "does not fit" : "cannot be told";
  cli::print_wrapped(stdout, fmt::format("{}{}{}{}", pmu, pmu.empty() ? "" : ": ", words, reason.empty() ? "" : ": "),
                     reason);
}

/// Later lines are indented more, so that it shows where the next list starts.
void print_events(std::string_view events) {
  fmt::print("{}\n", cli::wrapped("  " + cli::printable(events), cli::terminal_width(stdout), 0, 4));
}

/// The plan; or the split, if only the user's braces or repeated events stand in the way of one.
void print_way_out(const Fit& result, const Plan& planned) {
  if (planned.fits == Fits::no) {
    for (const Unplanned& left : planned.unplanned) {
      if (!left.reason.ends_with(result.reason)) cli::print_wrapped(stdout, "no plan: ", left.reason);
    }
    if (!result.split.empty()) fmt::print("each of these groups fits:\n");
    for (const std::string& group : result.split) print_events(group);
    return;
  }
  fmt::print("a plan in {} {}:\n", planned.runs.size(), planned.runs.size() == 1 ? "run" : "runs");
  for (const PlannedRun& run : planned.runs) print_events(run.events);
  if (planned.fits == Fits::unknown && planned.reason != result.reason)
    cli::print_wrapped(stdout, "note: ", "it cannot be told whether every run counts: " + planned.reason);
}

void add_plan(cli::JsonLine& json, const Plan& planned) {
  json.begin_object("plan").text("fits", to_string(planned.fits)).text("reason", planned.reason);
  cli::add_member(json, "runs", planned.runs);
  cli::add_member(json, "unplanned", planned.unplanned);
  json.end_object();
}

}  // namespace

void print_text(const Fit& result, const Plan& planned) {
  if (result.pmus.empty()) print_verdict("", result.fits, result.reason);
  for (const PmuFit& pmu : result.pmus) {
    print_verdict(pmu.pmu, pmu.fits, pmu.reason);
    for (const Placement& placement : pmu.placements)
      cli::print_wrapped(stdout, fmt::format("  {:<11}  ", placement.counter), placement.event);
  }
  if (result.fits == Fits::no || planned.runs.size() > 1) print_way_out(result, planned);
  for (const Note& note : result.notes) cli::print_wrapped(stdout, "note: ", note.message);
}

void print_json(std::string_view events, const Fit& result, const Plan& planned) {
  cli::JsonLine json;
  json.text("events", events).boolean("ok", true).text("fits", to_string(result.fits)).text("reason", result.reason);
  json.boolean("smt", result.smt).boolean("watchdog", result.watchdog);
  cli::add_member(json, "pmus", result.pmus);
  cli::add_member(json, "split", result.split);
  json.begin_array("notes");
  for (const Note& note : result.notes) json.text({}, note.message);
  add_plan(json.end_array(), planned);
  json.print();
}

void print_for_perf(const Plan& planned) {
  for (const Unplanned& left : planned.unplanned)
    cli::print_error(tool, {Code::too_many_events, "there is no plan: " + left.reason});
  if (planned.fits == Fits::no) return;
  for (const PlannedRun& run : planned.runs) fmt::print("{}\n", cli::printable(run.events));
  cli::print_notes(tool, planned.notes);
  if (planned.fits == Fits::unknown)
    cli::print_note(tool, "it cannot be told whether every run counts: " + planned.reason);
}

}  // namespace pmucat::fit_tool
