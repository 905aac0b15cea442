// Which events are counted in which run of the command, and whether those runs were alike.
#pragma once

#include <limits>

#include "tools/stat/options.hpp"
#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

/// An event that is added to every pass, to show whether the command did the same each time.
class DriftCheck {
 public:
  /// Runs differ if its count does by more than `share` and by more than `amount`.
  DriftCheck(std::string event, std::size_t index, double share, double amount)
      : event_(std::move(event)), index_(index), share_(share), amount_(amount) {}

  /// Takes its rows out of a run's, and keeps their sum if they have values.
  void take_from(std::vector<Row>& rows);

  /// Says so if the runs differed.
  [[nodiscard]] std::optional<Note> verdict() const;

 private:
  std::string event_;
  std::size_t index_;
  double share_;
  double amount_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = 0;
};

struct Passes {
  std::vector<Events> runs;
  std::optional<DriftCheck> drift_check;
  std::vector<PlacedNote> notes;
  std::vector<Row> unplanned;  ///< The events that no run can count
};

/// Indices of events that --passes is to keep in one run.
using Sets = std::vector<std::vector<std::size_t>>;

/// Without --passes there is one, which has every event.
Result<Passes> plan_passes(const Events& events, const Sets& sets, const Options& options);

}  // namespace pmucat::stat_tool
