// The words after an event: perf's cluster of letters, libpfm's modifiers and Intel's suffixes.
#pragma once

#include <vector>

#include "lib/encode/request.hpp"

namespace pmucat::encode {

/// perf and libpfm read these differently.
inline constexpr std::string_view colliding_letters = "eIH";

/// Whether perf takes the word as its modifiers, such as `upp`.
[[nodiscard]] bool is_perf_cluster(const syntax::Word& word);

/// Whether the word has a modifier's form in any of the three spellings. A field's bare name does not count.
[[nodiscard]] bool is_modifier(const syntax::Word& word);

/// Whose letters the words are, going by the words alone; `automatic` if they do not tell.
[[nodiscard]] Dialect dialect_of(const WordList& words);

/// Adds a word to `request`. One that is no modifier becomes a Setting, for the PMU to know or refuse.
Result<void> read_modifier(const syntax::Word& word, Dialect dialect, Request& request);
Result<void> read_modifiers(const WordList& words, Dialect dialect, Request& request);

/// The value that an encoding has for one of libpfm's modifiers; empty if that sets no field of this event.
[[nodiscard]] std::optional<std::uint64_t> modifier_value(std::string_view key, const Encoding& encoding);

/// The same, for the modifiers that data/libpfm/modifiers.json has for the event.
[[nodiscard]] std::optional<std::uint64_t> uncore_modifier_value(std::string_view key, const Encoding& encoding);

/// For suggestions.
[[nodiscard]] std::vector<std::string_view> modifier_names();

}  // namespace pmucat::encode
