// The tables of <pmucat/models/*.hpp> and the look-up in them. Not for direct use: the layout may change.
// <string_view> and <optional> would double the time that a model's header takes to compile, so neither is used.
#pragma once

#include <pmucat/detail/field.hpp>

#include <cstddef>
#include <cstdint>

namespace pmucat::detail {

/// A string literal as a template argument.
template <std::size_t size>
struct Literal {
  constexpr Literal(const char (&literal)[size]) {
    for (std::size_t i = 0; i < size; ++i) text[i] = literal[i];
  }
  char text[size]{};
};

struct ConstantField {
  const char* name;
  Field field;
};

struct ConstantUnit {
  const char* name;
  double scale;
};

/// The events of one core PMU. One string literal compiles many times faster than an array of rows.
struct ConstantTable {
  const char* pmu;
  bool raw_type;
  bool accepts_raw;
  const ConstantField* fields;  ///< Closed by one with no name
  const ConstantUnit* units;
  /// Sorted lines: a name in lower case, then the numbers of a ConstantRow in hex, each after a space.
  const char* lines;
  std::size_t size;
};

struct ConstantRow {
  Config config{};
  std::uint64_t period = 0;
  std::uint64_t unit = 0;
  std::uint64_t deprecated = 0;
  std::uint64_t vendors = 0;  ///< The vendor gave the name, not the driver
  std::uint64_t needs_config1 = 0;
  std::uint64_t refused = 0;
};

/// Each model's header specialises this with its own `name` and an array `tables`.
template <Literal model>
struct ConstantModel {
  static_assert(sizeof model == 0, "include <pmucat/models/MODEL.hpp>, and spell the model as its header does");
};

/// Orders `name`, in any case, against the lower-case word at `word`.
[[nodiscard]] constexpr int compare_to_word(const char* name, const char* word) {
  for (;; ++name, ++word) {
    const int left = *name >= 'A' && *name <= 'Z' ? *name + ('a' - 'A') : static_cast<unsigned char>(*name);
    const int right = *word == ' ' ? 0 : static_cast<unsigned char>(*word);
    if (left != right || left == 0) return left - right;
  }
}

/// What follows `portable::`, in any case; null if the name does not start so.
[[nodiscard]] constexpr const char* after_portable_prefix(const char* name) {
  for (const char* prefix = "portable::"; *prefix != '\0'; ++prefix, ++name) {
    if (*name != *prefix && (*prefix == ':' || *name != *prefix - ('a' - 'A'))) return nullptr;
  }
  return name;
}

/// The line of the event `name`; null if there is none.
[[nodiscard]] constexpr const char* find_line(const ConstantTable& table, const char* name) {
  for (std::size_t begin = 0, end = table.size; begin < end;) {
    std::size_t line = begin + (end - begin) / 2;
    while (line > begin && table.lines[line - 1] != '\n') --line;
    const int order = compare_to_word(name, table.lines + line);
    if (order == 0) return table.lines + line;
    if (order < 0) {
      end = line;
    } else {
      for (begin = line + 1; table.lines[begin - 1] != '\n';) ++begin;
    }
  }
  return nullptr;
}

[[nodiscard]] constexpr ConstantRow read_row(const char* line) {
  while (*line != ' ') ++line;
  const auto next = [&line] {
    std::uint64_t value = 0;
    while (*++line > ' ') value = value * 16 + static_cast<std::uint64_t>(*line - (*line <= '9' ? '0' : 'a' - 10));
    return value;
  };
  return {{next(), next(), next(), next()}, next(), next(), next(), next(), next(), next()};
}

/// The PERF_COUNT_HW_* number of one of the kernel's generic events; -1 for any other name.
[[nodiscard]] constexpr int find_generic_number(const char* name) {
  constexpr const char* names[][2] = {{"cycles", "cpu-cycles"},
                                      {"instructions"},
                                      {"cache-references"},
                                      {"cache-misses"},
                                      {"branches", "branch-instructions"},
                                      {"branch-misses"},
                                      {"bus-cycles"},
                                      {"stalled-cycles-frontend", "idle-cycles-frontend"},
                                      {"stalled-cycles-backend", "idle-cycles-backend"},
                                      {"ref-cycles"}};
  int number = 0;
  for (const auto& spellings : names) {
    for (const char* spelling : spellings) {
      if (spelling != nullptr && compare_to_word(name, spelling) == 0) return number;
    }
    ++number;
  }
  return -1;
}

}  // namespace pmucat::detail
