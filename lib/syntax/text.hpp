// Pieces of text in messages and files.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "catalog/text.hpp"

namespace pmucat::syntax {

using catalog::hex;
using catalog::split;
using catalog::trimmed;

// These are cold so that the branches that make messages are compiled for size.

/// In single quotes, and cut short if it is longer than any name.
[[nodiscard, gnu::cold]] std::string quoted(std::string_view text);

/// "a, b and c", or "a, b and 7 more" past `most` items.
[[nodiscard, gnu::cold]] std::string listed(std::span<const std::string> items, std::size_t most = 12);

}  // namespace pmucat::syntax
