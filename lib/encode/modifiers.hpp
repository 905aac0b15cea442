// The words after an event: perf's cluster of letters, libpfm's modifiers and Intel's suffixes.
#pragma once

#include <pmucat/machine.hpp>

#include <span>
#include <string_view>
#include <vector>

#include "lib/encode/request.hpp"

namespace pmucat::encode {

using WordList = boost::container::small_vector<const syntax::Word*, 8>;

/// perf and libpfm read these differently.
inline constexpr std::string_view colliding_letters = "eIH";

/// Whether perf takes the word as its modifiers, such as `upp`.
[[nodiscard]] bool is_perf_cluster(const syntax::Word& word);

/// Whether the word has a modifier's form in any of the three spellings. A field's bare name does not count.
[[nodiscard]] bool is_modifier(const syntax::Word& word);

/// Adds the words to `request`. With `Dialect::automatic`, the words themselves say whose letters they are.
/// One that is no modifier becomes a Setting, for the PMU to know or refuse.
Result<void> read_modifiers(const WordList& words, Dialect dialect, Request& request);

/// The same for consecutive words.
Result<void> read_modifiers(syntax::Words words, Dialect dialect, Request& request);

/// The same for the words after a closing slash. Only perf has that form, so a lone cluster there is perf's.
Result<void> read_suffix(syntax::Words words, Dialect dialect, Request& request);

/// For suggestions.
[[nodiscard]] std::vector<std::string_view> modifier_names();

}  // namespace pmucat::encode
