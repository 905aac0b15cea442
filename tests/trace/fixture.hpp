// What the tests of tracing share.
#pragma once

#include <pmucat/trace.hpp>

#include "tests/read/events.hpp"
#include "tests/support/temp_dir.hpp"
#include "tests/trace/read_back.hpp"

namespace pmucat::test {

/// Of `number`'s records with no counter: the id, the time and the value.
inline constexpr std::size_t number_bytes = 4 + 8 + 8;

inline void number(std::uint64_t value) { PMUCAT_TRACE_VALUE("number", value); }

inline void numbers(std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) number(i);
}

inline std::ptrdiff_t trace_mappings(const std::filesystem::path& dir) {
  std::istringstream maps(run({"cat", "/proc/" + std::to_string(getpid()) + "/maps"}).out);
  std::ptrdiff_t count = 0;
  for (std::string line; std::getline(maps, line);) count += line.find(dir) != std::string::npos ? 1 : 0;
  return count;
}

class Tracing : public NeedsPerfEvents {
 protected:
  /// Starts a trace in `dir`, of `number` unless another pattern is given.
  void start(trace::Options options = {}) const {
    options.dir = dir;
    if (options.points.empty()) options.points = "^number$";
    trace::start(options).value();
  }

  [[nodiscard]] ReadBack stop() const {
    trace::stop().value();
    return read_back(dir);
  }

  void TearDown() override {
    while (trace::stop()) {
    }
  }

  TempDir temp;
  std::filesystem::path dir = temp.path() / "trace";
};

}  // namespace pmucat::test
