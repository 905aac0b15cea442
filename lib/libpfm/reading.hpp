// A client's string as libpfm would read it.
#pragma once

#include <optional>
#include <vector>

#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {

struct Reading {
  const EventSpelling* event = nullptr;
  std::vector<const Spelling*> umasks;    ///< With the defaults, in libpfm's order
  std::vector<std::string_view> numbers;  ///< Written in a umask's place
  std::vector<syntax::Word> modifiers;    ///< As written
  const Form* form = nullptr;
};

/// Whether a umask that libpfm defines by others is replaced by those.
enum class Synonyms { replace, keep };

/// For a string that encodes. Empty if it has a name that libpfm lacks.
[[nodiscard]] std::optional<Reading> read_as_libpfm(const Answer& answer, Synonyms synonyms);

}  // namespace pmucat::libpfm
