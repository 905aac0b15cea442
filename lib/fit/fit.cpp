#include <pmucat/fit.hpp>

#include <algorithm>
#include <numeric>

#include "lib/fit/conditions.hpp"
#include "lib/fit/schedule.hpp"
#include "lib/os/files.hpp"

namespace pmucat {
namespace fitting {
namespace {

std::string_view verdict_text(Fits fits) {
  return fits == Fits::yes ? "they fit" : fits == Fits::no ? "they do not fit" : "it cannot be told";
}

/// The groups of a plan that pays no heed to braces and adds no event.
void add_split(const GroupJudge& judge, Fit& result) {
  const Schedule made = schedule(judge, {.braces = Braces::ignore});
  if (!made.left_out.empty()) return;
  std::vector<Members> groups;
  for (const std::vector<Members>& run : made.runs) groups.insert(groups.end(), run.begin(), run.end());
  std::ranges::sort(groups);
  for (const Members& group : groups) {
    result.split.push_back(in_braces(judge.events(), group));
    result.split_indices.push_back(indices_of(judge.events(), group));
  }
}

bool opens_only_sampled(const WrittenEvent& event) {
  const Encoding& encoding = *event.encodings.front();
  return encoding.core && encoding.precise_ip != 0 && encoding.sample_period == 0 &&
         encoding.source.system->arch() == catalog::Arch::x86;
}

Fit judge_events(std::span<const WrittenEvent> events, const Settled& settled) {
  const Conditions& conditions = settled.conditions;
  std::vector<Note> notes = settled.notes;
  Members all(events.size());
  std::iota(all.begin(), all.end(), 0);
  const GroupJudge judge(events, conditions);
  Fit result = judge.verdict(all);
  result.smt = conditions.smt;
  result.watchdog = conditions.watchdog;
  if (result.fits == Fits::no) add_split(judge, result);
  for (const Switch& setting : settled.switches) {
    // The other state matters if it may be the true one, or if it would help.
    if (!setting.assumed && result.fits == Fits::yes) continue;
    Conditions other = conditions;
    other.*setting.member = !(conditions.*setting.member);
    const Fits then = GroupJudge(events, other).verdict(all).fits;
    if (then == result.fits || (!setting.assumed && then != Fits::yes)) continue;
    notes.push_back({"setting_matters", "with " + setting.name + (other.*setting.member ? " on, " : " off, ") +
                                            std::string(verdict_text(then))});
  }
  if (std::ranges::any_of(events, [](const WrittenEvent& event) { return event.encodings.front()->assumed; })) {
    notes.push_back({"no_core_pmu",
                     "this kernel shows no core PMU, so the answer is for the CPU model and nothing will count here"});
  }
  if (result.fits == Fits::yes && std::ranges::any_of(events, opens_only_sampled)) {
    notes.push_back(
        {"assumed_sampling", "a precise event is assumed to be sampled: on x86 it opens only with a period"});
  }
  result.notes.insert(result.notes.begin(), notes.begin(), notes.end());
  return result;
}

}  // namespace
}  // namespace fitting

Result<Fit> fit(const Events& events, const FitOptions& options) {
  return os::catch_read_failure([&]() -> Result<Fit> {
    const auto written = fitting::written_events(events, max_fit_events);
    if (!written) return written.error();
    const auto settled = fitting::settle_conditions(*events.machine(), options, false);
    if (!settled) return settled.error();
    return fitting::judge_events(*written, *settled);
  });
}

Result<Fit> fit(const Machine& machine, std::string_view events, const FitOptions& options) {
  const auto parsed = Events::parse(machine, events);
  if (!parsed) return parsed.error();
  return fit(*parsed, options);
}

}  // namespace pmucat
