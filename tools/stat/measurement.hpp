// All the runs of one call, and their report.
#pragma once

#include "tools/stat/baseline.hpp"
#include "tools/stat/metrics.hpp"
#include "tools/stat/report.hpp"
#include "tools/stat/run.hpp"
#include "tools/stat/shared_input.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {

class Measurement {
 public:
  /// `metrics` and `baseline` are null unless they were asked for.
  Measurement(const Options& options, Passes passes, const Metrics* metrics, Baseline* baseline, Output& output,
              Report& report)
      : options_(options),
        passes_(std::move(passes)),
        metrics_(metrics),
        baseline_(baseline),
        output_(output),
        report_(report) {}

  /// Gives how the last run ended.
  Result<Ending> make();

 private:
  Result<void> try_later_passes();
  Result<void> check_anything_counts(std::vector<Row> rows) const;
  Result<void> count_rounds(std::uint32_t rounds, Summary& summary);
  void take(Results results, const std::optional<Ending>& ending, Summary& summary);
  void conclude(Summary& summary);
  void present(Results results);

  const Options& options_;
  Passes passes_;
  const Metrics* metrics_;
  Baseline* baseline_;
  Output& output_;
  Report& report_;
  std::optional<SharedInput> input_;  ///< Empty if there is only one run
  std::vector<Row> later_rows_;
  std::optional<Ending> ending_;           ///< Of the last run
  std::optional<Ending> reported_ending_;  ///< Of the last run that was not left out
  bool has_noted_drift_ = false;
};

}  // namespace pmucat::stat_tool
