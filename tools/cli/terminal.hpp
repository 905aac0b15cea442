// Text on its way to a terminal: made harmless, and broken into lines.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace pmucat::cli {

/// `text` with a `?` for each control character and each byte that is not UTF-8, so that it cannot steer a terminal or
/// break a line. All that comes from a user, a file or a table goes through this.
[[nodiscard]] std::string printable(std::string_view text);

/// The columns that printable text takes.
[[nodiscard]] std::size_t width_of(std::string_view text);

/// 0 if the file is no terminal.
[[nodiscard]] std::size_t terminal_width(std::FILE* file);

/// 0 if the file is no terminal, or does not say; else at least 10.
[[nodiscard]] std::size_t terminal_height(std::FILE* file);

/// Printable `text`, broken between words so that no line passes `width`, unless that is 0. It starts in the column
/// `start`, and each later line after `indent` spaces. A word is broken only after a comma, and only if no line holds
/// it.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t width, std::size_t start, std::size_t indent);

/// Prints `lead` and `text` as one printable line. A terminal gets it wrapped, with later lines under `text`.
void print_wrapped(std::FILE* file, std::string_view lead, std::string_view text);

}  // namespace pmucat::cli
