#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace pmucat::test {

/// The number under `key` in each line of pmu-stat's JSON about `event`. Throws if it is null.
inline std::vector<double> numbers_of(const std::string& report, const std::string& event,
                                      const std::string& key = "value") {
  std::vector<double> numbers;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(R"({"event":")" + event + '"')) continue;
    numbers.push_back(std::stod(line.substr(line.find('"' + key + "\":") + key.size() + 3)));
  }
  return numbers;
}

}  // namespace pmucat::test
