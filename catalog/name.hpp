// How event names are compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace pmucat::catalog {

inline constexpr std::size_t max_name_length = 160;

/// Names are stored and compared in lower case, with `.` for `:`.
[[nodiscard]] constexpr char fold(char c) {
  if (c == ':') return '.';
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

[[nodiscard]] inline std::string folded(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = fold(c);
  return result;
}

/// The same for every spelling of a name, and on every byte order, since the generator may run on another machine.
[[nodiscard]] std::uint32_t hash_name(std::string_view name);

/// Whether `size` bytes of each fold to the same.
[[nodiscard]] bool same_folded(const char* left, const char* right, std::size_t size);

/// Whether two spellings fold to the same name.
[[nodiscard, gnu::always_inline]] inline bool same_name(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  return same_folded(left.data(), right.data(), left.size());
}

}  // namespace pmucat::catalog
