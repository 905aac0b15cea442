// The strings that a tool is to answer: its arguments, where `-` stands for the lines of standard input.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace pmucat::cli {

/// Calls `answer` with each input that is not blank, less any byte-order mark and surrounding spaces.
/// Memory is bounded: a line comes as soon as it is a byte past `max_event_length`, and the rest of it is skipped.
/// Standard output is flushed before each wait for more input. Throws if standard input cannot be read.
void for_each_input(std::span<const std::string> arguments, const std::function<void(std::string_view)>& answer);

/// Whether every argument is blank, or there is none.
[[nodiscard]] bool no_inputs(std::span<const std::string> arguments);

}  // namespace pmucat::cli
