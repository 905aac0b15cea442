#include "lib/syntax/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace pmucat::syntax {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; (begin = text.find_first_not_of(separators, begin)) != std::string_view::npos;) {
    begin += parts.emplace_back(text.substr(begin, text.find_first_of(separators, begin) - begin)).size();
  }
  return parts;
}

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 120;
  return '\'' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  const std::size_t shown = std::min(items.size(), most);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return shown < items.size() ? text + " and " + std::to_string(items.size() - shown) + " more" : text;
}

std::string hex(std::uint64_t value) {
  std::array<char, 18> digits{'0', 'x'};
  return {digits.data(), std::to_chars(digits.begin() + 2, digits.end(), value, 16).ptr};
}

}  // namespace pmucat::syntax
