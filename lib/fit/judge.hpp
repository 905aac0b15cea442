// Whether some of the written events fit as one group, or as the groups of one run, on every PMU that they count on.
#pragma once

#include <pmucat/fit.hpp>

#include <span>
#include <string>
#include <vector>

#include "lib/fit/placing.hpp"
#include "lib/fit/written_event.hpp"

namespace pmucat::fitting {

struct RunVerdict {
  Fits fits = Fits::yes;
  std::string reason;
  std::vector<Members> in_doubt;  ///< For each PMU where it cannot be told, the events that count there
};

/// Works out each event's demands once, so that many groups of the events can be tried quickly.
class GroupJudge {
 public:
  /// What the events need of one PMU in one case.
  struct PmuDemands {
    std::vector<std::optional<Demand>> of_event;     ///< Empty for an event that is not there
    std::vector<std::vector<Demand>> more_of_event;  ///< Of the aliases after the first that its wildcard matches
    std::optional<Demand> watchdog;
    std::uint64_t general = 0;

    /// Of those members that are there.
    [[nodiscard]] Placing place(std::span<const Members> groups) const;
  };
  struct OnPmu {
    const machine::Pmu* pmu;  ///< It stands for all instances of its kind
    PmuDemands best;
    PmuDemands worst;
    /// Those that some event is on alone. If there are none, one null stands for all.
    std::vector<const machine::Pmu*> instances;
  };

  GroupJudge(std::span<const WrittenEvent> events, const Conditions& conditions);

  [[nodiscard]] std::span<const WrittenEvent> events() const { return events_; }
  [[nodiscard]] std::span<const OnPmu> pmus() const { return pmus_; }

  /// The verdicts, reasons and placements, and notes on the events.
  [[nodiscard]] Fit verdict(const Members& members) const;

  /// Whether the groups all count at once. Some PMU must have all the events of each.
  [[nodiscard]] RunVerdict run_verdict(std::span<const Members> groups) const;

  /// Whether the event opens only after another in its group, and whether it is such another for one of the events.
  [[nodiscard]] bool follows(std::size_t event) const;
  [[nodiscard]] bool is_followed(std::size_t event) const;
  /// Whether it has a mask of the events that reload it.
  [[nodiscard]] bool reloads(std::size_t event) const;

 private:
  [[nodiscard]] PmuDemands demands_on(const machine::Pmu& pmu, const Conditions& conditions,
                                      catalog::Case in_case) const;
  [[nodiscard]] std::string spanning_obstacle(const Members& members) const;
  [[nodiscard]] PmuFit verdict_on(const OnPmu& on, const Members& members, std::vector<Note>& notes) const;
  /// Of the groups, those events that count on the PMU; with an `instance`, on that one.
  [[nodiscard]] std::vector<Members> parts_on(const OnPmu& on, const machine::Pmu* instance,
                                              std::span<const Members> groups) const;
  void judge_parts(const OnPmu& on, std::span<const Members> parts, RunVerdict& result) const;

  std::span<const WrittenEvent> events_;
  std::vector<OnPmu> pmus_;
};

}  // namespace pmucat::fitting
