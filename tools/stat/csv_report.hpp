// The report in the columns of `perf stat -x`.
#pragma once

#include "tools/stat/options.hpp"
#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

[[nodiscard]] std::string csv_report(const Results& results, const Options& options);

}  // namespace pmucat::stat_tool
