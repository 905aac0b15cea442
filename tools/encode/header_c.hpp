// Writing C in the kernel's style. Users' text reaches a header only through these functions, so it stays text.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pmucat::tools {

inline constexpr std::size_t c_line_width = 100;
inline constexpr std::size_t c_tab_width = 8;

[[nodiscard]] std::string c_string(std::string_view text);

/// The lines of a block comment that hold `text`. Each starts with " * " and `indent`, and those after the first with
/// `hang` too.
[[nodiscard]] std::string c_comment_lines(std::string_view text, std::string_view hang = "",
                                          std::string_view indent = "");

/// Lines that start with a tab and hold as many items as fit. Those after the first start with `hang` too.
/// An item that ends with a quote ends its line, and one that is too long has a line to itself.
[[nodiscard]] std::string c_lines(std::span<const std::string> items, std::string_view hang = "");

[[nodiscard]] std::string lower_case(std::string_view text);

/// In upper case, with `_` for each character that is no letter or digit.
[[nodiscard]] std::string macro_name(std::string_view text);

/// `text` as one word of a shell command. Empty quotes split what would start or end a comment: `'cas*''/'`.
[[nodiscard]] std::string shell_word(std::string_view text);

/// ASCII that can neither start nor end a comment, form a trigraph, or join two lines.
[[nodiscard]] std::string comment_text(std::string_view text);

}  // namespace pmucat::tools
