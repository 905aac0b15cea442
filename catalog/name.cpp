#include "catalog/name.hpp"

#include <endian.h>

#include <algorithm>
#include <cstring>

namespace pmucat::catalog {
namespace {

constexpr std::size_t word_size = sizeof(std::uint64_t);

constexpr std::uint64_t repeated(std::uint64_t byte) { return 0x0101'0101'0101'0101 * byte; }

/// `fold` on the eight bytes at `text`.
std::uint64_t folded_word(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, word_size);
  const std::uint64_t ascii = word & repeated(0x7f);
  const auto within = [&](char low, char high) {  // 1 in each byte that is in the range
    return ((ascii + repeated(0x80 - low)) & ~(ascii + repeated(0x7f - high)) & ~word & repeated(0x80)) >> 7;
  };
  return word + within('A', 'Z') * ('a' - 'A') - within(':', ':') * (':' - '.');
}

/// A cheaper stand-in for `fold` on eight bytes: it joins what `fold` joins, and some pairs of letters besides.
std::uint64_t blurred_word(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, word_size);
  const std::uint64_t upper_half = word & repeated(0x10);
  return le64toh((word | repeated('a' - 'A')) ^ upper_half ^ upper_half >> 2);
}
static_assert((':' ^ 0x10 ^ 0x10 >> 2) == '.');

std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
  return hash ^ (hash >> 29);
}

}  // namespace

std::uint32_t hash_name(std::string_view name) {
  std::uint64_t hash = name.size();
  if (name.size() < word_size) {
    for (const char c : name) hash = hash << 8 | static_cast<unsigned char>(fold(c));
  } else {
    const std::size_t last = name.size() - word_size;
    for (std::size_t i = 0; i < last; i += word_size) hash = mix(hash, blurred_word(&name[i]));
    hash = mix(hash, blurred_word(&name[last]));
  }
  return static_cast<std::uint32_t>(mix(hash, 0) >> 32);
}

bool same_folded(const char* left, const char* right, std::size_t size) {
  if (size < word_size) {
    return std::equal(left, left + size, right, [](char a, char b) { return a == b || fold(a) == fold(b); });
  }
  const auto same_word = [&](std::size_t i) {
    return std::memcmp(left + i, right + i, word_size) == 0 || folded_word(left + i) == folded_word(right + i);
  };
  for (std::size_t i = 0; i < size - word_size; i += word_size) {
    if (!same_word(i)) return false;
  }
  return same_word(size - word_size);
}

}  // namespace pmucat::catalog
