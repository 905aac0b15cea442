// From numbers back to names. Views and encodings in the answers live as long as the Machine.
#pragma once

#include <pmucat/machine.hpp>
#include <pmucat/notes.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

enum class Match {
  exact,     ///< A name has just these config words
  modified,  ///< The nearest name, with the terms that make up the difference
  fields,    ///< No name is near
};

[[nodiscard]] constexpr std::string_view to_string(Match match) {
  return match == Match::exact ? "exact" : match == Match::modified ? "modified" : "fields";
}

/// One way to write the bits on one PMU.
struct Decoded {
  std::string event;  ///< Encodes to `encoding` on the same Machine
  Match match = Match::fields;
  std::string_view model = "";  ///< NUL-terminated; empty if the PMU has no table
  std::vector<Note> notes;
  Encoding encoding;
};

/// `raw` is `r2724`, `0x2724`, a config and a config1 (`0x1b7,0x10001`), terms (`event=0x24,umask=0x27`) or any string
/// for one event. It may be a whole event-select register, whose privilege bits become modifiers. What names no PMU
/// is tried on each core type and, if no name there has it and it is no `r` code, on the other PMUs.
/// Each core type gives its exact names, or else its nearest, or else its fields; so the answer is never empty.
///
/// `raw` may also be one `perf_event_attr` as strace or perf prints it, or a list of up to 1,024 events, with or
/// without groups. Each answer's `encoding.event_index` and `encoding.span` say which event of a list it is for.
/// An attr that has commas between its fields may be wrapped over several lines.
PMUCAT_API Result<std::vector<Decoded>> decode(const Machine& machine, std::string_view raw);

/// The best matches among all models, whichever CPU the machine has. Empty if none has a name for it; in a
/// list, such an event has one answer of `Match::fields`, with no model and no bits.
PMUCAT_API Result<std::vector<Decoded>> decode_across(const Machine& machine, std::string_view raw);

}  // namespace pmucat
