#pragma once

#include <cstdio>
#include <span>

#include "tools/stat/counters.hpp"

namespace pmucat::stat_tool {

struct Report {
  std::FILE* file = stderr;
  bool json = false;
  bool intervals = false;

  /// Prints what was counted up to `seconds` after the start. A failure to write shows in `ferror(file)`.
  void print(std::span<const Row> rows, double seconds) const;
};

}  // namespace pmucat::stat_tool
