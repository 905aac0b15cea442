// How event names are compared.
#pragma once

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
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

/// A bit of its own for a word of one letter, and 0 for any other word.
[[nodiscard]] constexpr std::uint32_t letter_bit(std::string_view word) {
  const char letter = word.size() == 1 ? fold(word[0]) : '\0';
  return letter >= 'a' && letter <= 'z' ? std::uint32_t{1} << (letter - 'a') : 0;
}

/// Loads eight bytes so that `A` and `a`, and `:` and `.`, hash alike. Other letters may collide.
[[nodiscard]] inline std::uint64_t load_for_hash(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  const std::uint64_t upper_half = word & 0x1010'1010'1010'1010;
  return le64toh((word | 0x2020'2020'2020'2020) ^ upper_half ^ upper_half >> 2);
}
static_assert((':' ^ 0x10 ^ 0x10 >> 2) == '.');

/// Every spelling of a name has one hash, on every byte order, since the generator may run on another machine.
[[nodiscard, gnu::always_inline]] inline std::uint32_t hash_name(std::string_view name) {
  const auto mix = [](std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
    return hash ^ (hash >> 29);
  };
  std::uint64_t hash = name.size();
  if (name.size() < sizeof hash) {
    for (const char c : name) hash = hash << 8 | static_cast<unsigned char>(fold(c));
  } else {
    const std::size_t last = name.size() - sizeof hash;
    for (std::size_t i = 0; i < last; i += sizeof hash) hash = mix(hash, load_for_hash(&name[i]));
    hash = mix(hash, load_for_hash(&name[last]));
  }
  return static_cast<std::uint32_t>(mix(hash, 0) >> 32);
}

/// Whether `size` bytes of each fold to the same.
[[nodiscard]] bool same_folded(const char* left, const char* right, std::size_t size);

/// All the bits that `fold` may change.
inline constexpr int folded_bits = ('A' ^ 'a') | (':' ^ '.');

/// Whether two spellings fold to the same name.
[[nodiscard, gnu::always_inline]] inline bool same_name(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  if (!left.empty() && ((left[0] ^ right[0]) & ~folded_bits) != 0) return false;
  return same_folded(left.data(), right.data(), left.size());
}

}  // namespace pmucat::catalog
