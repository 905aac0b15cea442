// A client's string as libpfm would read it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>

#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {

struct Reading {
  const EventSpelling* event = nullptr;
  boost::container::small_vector<const Spelling*, 16> umasks;   ///< With the defaults, in libpfm's order
  boost::container::small_vector<std::string_view, 2> numbers;  ///< Written in a umask's place
  boost::container::small_vector<syntax::Word, 16> modifiers;   ///< As written
  const Form* form = nullptr;
  /// libpfm follows only the first of a chain of synonyms. Then this is what it writes for the event and its umasks.
  std::string_view synonym;
};

/// Whether a umask that libpfm defines by others is replaced by those.
enum class Synonyms { replace, keep };

/// For a string that encodes. Empty if it has a name that libpfm lacks.
[[nodiscard]] std::optional<Reading> read_as_libpfm(const Answer& answer, Synonyms synonyms);

}  // namespace pmucat::libpfm
