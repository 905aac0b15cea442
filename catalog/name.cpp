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
  return le64toh(word + within('A', 'Z') * ('a' - 'A') - within(':', ':') * (':' - '.'));
}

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
    for (std::size_t i = 0; i < last; i += word_size) hash = mix(hash, folded_word(&name[i]));
    hash = mix(hash, folded_word(&name[last]));
  }
  return static_cast<std::uint32_t>(mix(hash, 0) >> 32);
}

bool same_name(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  if (left.size() < word_size) return std::ranges::equal(left, right, {}, fold, fold);
  const std::size_t last = left.size() - word_size;
  for (std::size_t i = 0; i < last; i += word_size) {
    if (folded_word(&left[i]) != folded_word(&right[i])) return false;
  }
  return folded_word(&left[last]) == folded_word(&right[last]);
}

}  // namespace pmucat::catalog
