// Runs one client of libpfm on the system's library and on ours.
#pragma once

#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace pmucat::test {

using Strings = std::vector<std::string>;

enum class Side { system, ours };

[[nodiscard]] inline Strings split_at(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// `command` may start with settings of the environment.
[[nodiscard]] inline Outcome run_on(Side side, Strings command, std::string_view input = {}) {
  command.insert(command.begin(), {"env", side == Side::ours ? "LD_LIBRARY_PATH=" LAYER_FOLDER : "LD_LIBRARY_PATH="});
  const Outcome outcome = run(command, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

/// The PMU's number and type, then for each event its name and umasks.
[[nodiscard]] inline Strings listing(Side side, const std::string& pmu) {
  return split_at(run_on(side, {"LIBPFM_ENCODE_INACTIVE=1", CLIENT, pmu}).out, '\n');
}

[[nodiscard]] inline Strings answers(Side side, const Strings& events) {
  std::string input;
  for (const std::string& event : events) input += event + '\n';
  Strings lines = split_at(run_on(side, {"LIBPFM_ENCODE_INACTIVE=1", CLIENT}, input).out, '\n');
  lines.resize(events.size(), "missing");
  return lines;
}

}  // namespace pmucat::test
