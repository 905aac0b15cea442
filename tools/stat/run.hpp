// One run of the workload, with one pass's counters.
#pragma once

#include <functional>

#include "tools/stat/workload.hpp"

namespace pmucat::stat_tool {

struct Run {
  const Options& options;
  const Events& events;
};

struct RunHooks {
  /// The counters are open, with these rows, and the command starts unless this fails.
  std::function<Result<void>(const std::vector<Row>&)> opened;
  /// At the end of each interval, and with its Ending at that of the run.
  std::function<void(Results, const std::optional<Ending>&)> counted;
};

Result<Ending> count_run(const Run& run, const RunHooks& hooks);

/// Opens the counters and runs nothing, to find a failure early. Gives the rows that it would have, as not counted.
Result<std::vector<Row>> try_open(const Run& run);

}  // namespace pmucat::stat_tool
