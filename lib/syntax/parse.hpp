// Slices an event string. Which words are names, umasks or modifiers is for the encoder to say.
#pragma once

#include <boost/container/small_vector.hpp>
#include <pmucat/error.hpp>

#include <cstdint>
#include <span>
#include <string_view>

#include "lib/syntax/letters.hpp"

namespace pmucat::syntax {

/// `key` or `key=value`. Both point into the string that was parsed.
struct Word {
  std::string_view key;    ///< Empty after a trailing `.` or `:`
  std::string_view value;  ///< Without any quotes
  std::uint32_t offset = 0;
  char separator = '\0';  ///< The `.`, `:` or `/` before it, if it continues a chain
  bool has_value = false;

  [[nodiscard]] std::string_view text() const { return has_value ? std::string_view(key.begin(), value.end()) : key; }
  [[nodiscard]] Span span() const { return {offset, text().size()}; }
  [[nodiscard]] Span key_span() const { return {offset, key.size()}; }
  [[nodiscard]] Span value_span() const { return {offset + std::size_t(value.data() - key.data()), value.size()}; }
};

using Words = std::span<const Word>;

/// The text from the first to the last of some consecutive words, and its place.
[[nodiscard]] inline std::string_view text_of(Words words) {
  return {words.front().key.begin(), words.back().text().end()};
}
[[nodiscard]] inline Span span_of(Words words) { return {words.front().offset, text_of(words).size()}; }

/// `[prefix::]chain[/terms/suffix]`, where a chain is words with `.` or `:` between them.
struct Event {
  Words prefix;  ///< One word or none
  Words chain;
  Words terms;
  Words suffix;
  Span span;
  std::size_t index = 0;  ///< Among the events of the string
  bool has_terms = false;
  bool breakpoint = false;  ///< The chain starts with `mem:`, and may have a `/length` in it
};

/// A lone event, or `{events}:modifiers`.
struct Item {
  std::size_t first_event = 0;
  std::size_t event_count = 0;
  Words modifiers;
  bool group = false;
};

/// A parsed string. One event of ordinary length needs no allocation.
class EventList {
 public:
  Result<void> parse(std::string_view text);

  /// Takes what stands between the slashes of `pmu/terms/`, which is also what a sysfs alias holds.
  Result<void> parse_terms(std::string_view text);

  /// Takes terms with no PMU before them, which may also stand apart by blanks, then modifiers: `0x1b7 0x10001:u`.
  /// They become one event with no chain.
  Result<void> parse_bare(std::string_view text);

  [[nodiscard]] Words words() const { return {words_.data(), words_.size()}; }
  [[nodiscard]] std::size_t item_count() const { return items_.size(); }
  [[nodiscard]] Item item(std::size_t index) const;
  [[nodiscard]] Event event(std::size_t index) const;

 private:
  friend struct Recorder;

  // Indices into `words_`, which moves as it grows.
  struct EventMarks {
    std::uint32_t prefix, chain, terms, suffix, end;
    std::uint32_t offset, length;
    bool has_terms, breakpoint;
  };
  struct ItemMarks {
    std::uint32_t first_event, end_event, modifiers, end;
    bool group;
  };

  [[nodiscard]] Words slice(std::uint32_t begin, std::uint32_t end) const {
    return {words_.data() + begin, end - begin};
  }

  boost::container::small_vector<Word, 24> words_;
  boost::container::small_vector<EventMarks, 8> events_;
  boost::container::small_vector<ItemMarks, 8> items_;
};

inline Item EventList::item(std::size_t index) const {
  const ItemMarks& marks = items_[index];
  return {marks.first_event, marks.end_event - marks.first_event, slice(marks.modifiers, marks.end), marks.group};
}

inline Event EventList::event(std::size_t index) const {
  const EventMarks& marks = events_[index];
  return {slice(marks.prefix, marks.chain),
          slice(marks.chain, marks.terms),
          slice(marks.terms, marks.suffix),
          slice(marks.suffix, marks.end),
          {marks.offset, marks.length},
          index,
          marks.has_terms,
          marks.breakpoint};
}

}  // namespace pmucat::syntax
