// Errors and notes for people, on standard error.
#pragma once

#include <pmucat/error.hpp>

#include <string>
#include <string_view>

namespace pmucat::cli {

/// Prints the cause, then `input` with the offending part marked (if there is an input), then the suggestions.
void print_error(std::string_view tool, const Error& error, std::string_view input = {});

void print_note(std::string_view tool, std::string_view note);

/// `text` with a `?` for each control character, so that it cannot steer a terminal or break a line.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace pmucat::cli
