// Text on its way to a terminal: made harmless, and broken into lines.
#pragma once

#include <cstdio>
#include <initializer_list>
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
/// it. A word that is too wide for the indented line is indented less.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t width, std::size_t start, std::size_t indent);

/// A row of printable cells, each with its own padding. A cell that would pass `width`, unless that is 0, starts a new
/// line after `indent` spaces, and is wrapped there.
[[nodiscard]] std::string wrapped_cells(std::initializer_list<std::string_view> cells, std::size_t width,
                                        std::size_t indent);

/// A shell's command that starts in the column `start`. Lines end with a backslash, so that it can still be pasted.
[[nodiscard]] std::string wrapped_command(std::string_view command, std::size_t width, std::size_t start);

/// Prints `lead` and `text` as one printable line. A terminal gets it wrapped, with later lines under `text`.
void print_wrapped(std::FILE* file, std::string_view lead, std::string_view text);

}  // namespace pmucat::cli
