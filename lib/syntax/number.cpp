#include "lib/syntax/number.hpp"

#include <charconv>

#include "lib/syntax/text.hpp"

namespace pmucat::syntax {

Result<std::uint64_t> parse_number(std::string_view text, Span span, int base) {
  const bool prefixed = has_hex_prefix(text);
  const std::string_view digits = text.substr(prefixed ? 2 : 0);
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value, prefixed ? 16 : base);
  if (failure == std::errc::invalid_argument || end != digits.end()) {
    return Error{Code::syntax, quoted(text) + " is not a whole number such as 36 or 0x24", span};
  }
  if (failure != std::errc{}) return Error{Code::out_of_range, quoted(text) + " does not fit in 64 bits", span};
  return value;
}

bool is_raw_code(std::string_view text) {
  if (!text.starts_with('r') && !text.starts_with('R')) return false;
  text.remove_prefix(has_hex_prefix(text.substr(1)) ? 3 : 1);
  return !text.empty() && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

}  // namespace pmucat::syntax
