// Why a name was not found, and what to write instead. These run only on the way to an error.
#pragma once

#include "lib/encode/request.hpp"
#include "lib/machine/pmu_event.hpp"
#include "lib/machine/system.hpp"

#include <string>
#include <vector>

namespace pmucat::encode {

[[nodiscard, gnu::cold, gnu::noinline]] inline Error placed(const Error& cause, Span span) {
  Error error = cause;
  error.span = span;
  return error;
}

/// The failure of one of an event's steps, unless there is a likelier cause: the words at fault are a part of the name
/// of another model's event, or the event is in another tool's spelling.
[[gnu::cold]] Result<void> with_likeliest_cause(const Resolved& resolved, Result<void> failure);

/// The names on this machine that are nearest to `name`, best first.
[[nodiscard, gnu::cold]] std::vector<std::string> nearest_events(const machine::System& system, std::string_view name);

/// For a word after a family's name that may be meant as a umask, which this CPU lacks.
[[nodiscard, gnu::cold]] Error unknown_umask(const Resolved& resolved, const syntax::Word& word);

/// For an event that is nothing on any PMU, or on those that its prefix names.
[[nodiscard, gnu::cold]] Error unknown_event(const Resolved& resolved);

/// For a name between the slashes of `pmu`.
[[nodiscard, gnu::cold]] Error unknown_name_on(const machine::System& system, const machine::Pmu& pmu,
                                               std::string_view name, Span span);

/// Whether one of Linux's drivers gives that name to a PMU that only sysfs describes, such as `ibs_op`.
[[nodiscard, gnu::cold]] bool is_sysfs_only_pmu(std::string_view name);

/// For what stands before the slashes.
[[nodiscard, gnu::cold]] Error unknown_pmu(const machine::System& system, std::string_view name, Span span);

/// For what stands before `::`.
[[nodiscard, gnu::cold]] Error unknown_prefix(const machine::System& system, const syntax::Word& prefix);

/// For a setting that the PMU has no field for.
[[nodiscard, gnu::cold]] Error unknown_term(const Setting& setting, const machine::PmuEvent& event);

/// Says that this kernel does not show the table's PMU. `subject` is what needs it, or empty.
[[nodiscard, gnu::cold]] Error absent_pmu(const machine::System& system, const catalog::Table& table,
                                          std::string_view subject, Span span);

/// The names of the PMU's fields, less the whole words.
[[nodiscard]] std::vector<std::string> field_names(const machine::Pmu& pmu);

/// Whether perf has the term for recording, as it has `call-graph`.
[[nodiscard]] bool is_recording_term(std::string_view term);
[[nodiscard, gnu::cold]] Error recording_term(std::string_view term, Span span);

// Spellings of other tools that are not taken, and what to write for them. These run only on the way to an error.

/// The parser's failure, reworded if the string is spelled as in perf's metrics: `cpu@event\=0x3c@`.
[[gnu::cold]] Result<void> with_metric_spelling(std::string_view text, Result<void> failure);

/// Rewords an event's error if it is spelled as in likwid, `L2_RQSTS_MISS:PMC0`, or has VTune's ending `_PS`.
[[gnu::cold]] void explain_other_tools_event(const Resolved& resolved, Error& error);

/// A message for each PMU that only the `Unit` of a user's events speaks of, and that is therefore likely a typo.
[[nodiscard]] std::vector<std::string> doubts_about_units(const machine::System& system);

}  // namespace pmucat::encode
