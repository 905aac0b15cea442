#pragma once

#include <pmucat/machine.hpp>

#include <string_view>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"

namespace pmucat::cli {

/// Reports an input that was refused: on standard error, or as a line of JSON that has the input under `key`.
inline void print_refusal(std::string_view tool, bool json, std::string_view key, std::string_view input,
                          const Error& error) {
  constexpr std::size_t shown_of_overlong = 200;
  const bool overlong = input.size() > max_event_length;
  if (!json) return print_error(tool, error, overlong ? "" : input);
  JsonLine().text(key, overlong ? input.substr(0, shown_of_overlong) : input).refusal(error).print();
}

}  // namespace pmucat::cli
