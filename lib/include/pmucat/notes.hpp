// What to know about events that encode, but may not count what was meant. It costs nothing until it is asked for.
#pragma once

#include <pmucat/machine.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

struct Note {
  std::string_view code;  ///< NUL-terminated, such as "guessed_table". Codes are only ever added
  std::string message;
  std::size_t index = 0;  ///< From `notes`: the first of the encodings that it is about
};

/// The notes on all encodings of one string, each once. The Machine that made them must still exist.
[[nodiscard]] PMUCAT_API std::vector<Note> notes(std::span<const Encoding> encodings);

/// The notes on one encoding that is opened alone.
[[nodiscard]] inline std::vector<Note> notes(const Encoding& encoding) { return notes({&encoding, 1}); }

/// What to know about a machine's tables, whichever events are asked for.
[[nodiscard]] PMUCAT_API std::vector<Note> notes(const Machine& machine);

}  // namespace pmucat
