// Pieces of text in messages and files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat::syntax {

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The non-empty parts between any of the `separators`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators = " ");

// These are cold so that the branches that make messages are compiled for size.

/// In single quotes, and cut short if it is longer than any name.
[[nodiscard, gnu::cold]] std::string quoted(std::string_view text);

/// "a, b and c", or "a, b and 7 more" past `most` items.
[[nodiscard, gnu::cold]] std::string listed(std::span<const std::string> items, std::size_t most = 12);

/// "0x2724"
[[nodiscard, gnu::cold]] std::string hex(std::uint64_t value);

}  // namespace pmucat::syntax
