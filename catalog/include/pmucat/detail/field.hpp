// Bit packing, shared by the generator, the run-time encoder and compile-time encoding. Not for direct use.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace pmucat::detail {

/// The words `config` to `config4` of a perf_event_attr.
using Config = std::array<std::uint64_t, 5>;

/// Some bits of one config word, as a file in a PMU's `format/` folder gives them.
struct Field {
  std::uint64_t mask = 0;
  std::uint8_t word = 0;

  friend constexpr bool operator==(const Field&, const Field&) = default;
};

[[nodiscard]] constexpr std::uint64_t max_value(Field field) {
  const int width = std::popcount(field.mask);
  return width == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

/// Spreads `value` over the mask's bit ranges, lowest first, replacing what they held. Fails if it does not fit.
[[nodiscard]] constexpr bool deposit(std::uint64_t mask, std::uint64_t value, std::uint64_t& word) {
  std::uint64_t bits = 0;
  for (std::uint64_t rest = mask; value != 0;) {
    if (rest == 0) return false;
    const int shift = std::countr_zero(rest);
    const std::uint64_t range = rest & ~(rest + (std::uint64_t{1} << shift));
    bits |= (value << shift) & range;
    if (value <= range >> shift) break;
    value >>= std::countr_one(rest >> shift);
    rest ^= range;
  }
  word = (word & ~mask) | bits;
  return true;
}

[[nodiscard]] constexpr bool deposit(Field field, std::uint64_t value, Config& config) {
  return deposit(field.mask, value, config[field.word]);
}

/// The inverse of `deposit`.
[[nodiscard]] constexpr std::uint64_t extract(std::uint64_t mask, std::uint64_t word) {
  std::uint64_t value = 0;
  int position = 0;
  for (std::uint64_t rest = mask; rest != 0; rest &= rest - 1)
    value |= ((word >> std::countr_zero(rest)) & 1) << position++;
  return value;
}

[[nodiscard]] constexpr std::uint64_t extract(Field field, const Config& config) {
  return extract(field.mask, config[field.word]);
}

}  // namespace pmucat::detail
