#pragma once

#include <pmucat/error.hpp>

#include <cstdint>
#include <string_view>

namespace pmucat::syntax {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

[[nodiscard]] constexpr bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

/// Hexadecimal after `0x`, and otherwise in `base`: leading zeros do not make it octal. `span` is for the error.
Result<std::uint64_t> parse_number(std::string_view text, Span span, int base = 10);

/// Whether `text` is `r` and hexadecimal digits, however many.
[[nodiscard]] bool is_raw_code(std::string_view text);

}  // namespace pmucat::syntax
