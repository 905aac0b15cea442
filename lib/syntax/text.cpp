#include "lib/syntax/text.hpp"

#include <algorithm>

namespace pmucat::syntax {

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

}  // namespace pmucat::syntax
