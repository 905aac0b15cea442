// One event's text in perf's form, for code that has to compare spellings or to write an event in another way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/syntax/parse.hpp"

namespace pmucat::syntax {

/// `head/terms/letters` or `head:letters`. The head is a PMU or an event; of text that is no event, it is the whole.
/// The members point into the text.
struct EventText {
  PMUCAT_API explicit EventText(std::string_view event);

  /// `pmu/head,terms/letters`: the event on one PMU.
  [[nodiscard]] std::string on_pmu(std::string_view pmu) const;
  /// `head/terms/letters` with another head.
  [[nodiscard]] std::string with_head(std::string_view other) const;
  /// With one more of perf's modifiers.
  [[nodiscard]] std::string with_letter(char letter) const;
  /// With `name` in the place of the wildcard that matched it: a tracepoint's in the head, or an alias's in the terms.
  [[nodiscard]] std::string with_match(std::string_view name) const;

  /// What follows one of the parts.
  [[nodiscard]] std::string_view after(std::string_view part) const { return {part.end(), whole.end()}; }
  [[nodiscard]] bool has_letter(char letter) const { return letters.find(letter) != std::string_view::npos; }

  std::string_view whole;
  std::string_view head;
  std::string_view stem;  ///< The head up to its first colon
  std::vector<Word> terms;
  std::string_view all_terms;  ///< What stands between the slashes
  std::string_view letters;    ///< After a closing slash, this is all that follows
  bool has_slashes = false;
  bool head_has_colon = false;  ///< It has a prefix, a umask or a modifier of libpfm's or Intel's, or is a tracepoint
  bool head_has_wildcard = false;
  bool has_blanks = false;
};

/// Equal for every way to write one event's case, numbers and order of terms.
[[nodiscard]] std::string spelling_key(std::string_view event);

}  // namespace pmucat::syntax
