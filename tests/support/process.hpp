#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmucat::test {

struct Outcome {
  int status = 0;  ///< 128 + N if signal N ended the program
  std::string out;
  std::string err;
};

/// Runs a program, found on PATH, to its end.
Outcome run(const std::vector<std::string>& command, std::string_view input = {});

/// The same for one of the project's tools: `run_tool("pmu-encode", {"cycles"})`.
Outcome run_tool(const std::string& tool, std::vector<std::string> arguments, std::string_view input = {});

}  // namespace pmucat::test
