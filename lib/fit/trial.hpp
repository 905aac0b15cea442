// Some events on the PMUs that can count them, under one set of conditions.
#pragma once

#include <pmucat/fit.hpp>

#include <span>
#include <string>
#include <vector>

#include "lib/fit/demand.hpp"

namespace pmucat::fitting {

/// One event as it was written, with an encoding for each kind of PMU that has it.
struct Event {
  std::string text;
  std::vector<Encoding> encodings;
  const machine::Pmu* instance = nullptr;  ///< Set if it is on just one of a kind's numbered PMUs
  std::string_view group_modifiers;        ///< After the braces that it stood in
};

/// Indices of events, the leader first.
using Members = std::vector<std::size_t>;

class Trial {
 public:
  Trial(std::span<const Event> events, const Conditions& conditions);

  /// Fills the verdicts, reasons and placements, and notes on the events.
  [[nodiscard]] Fit answer(const Members& members) const;

  /// Groups that hold all the events and that each fit; none if an event fits no group. The events of a group have the
  /// same `group_modifiers`.
  [[nodiscard]] std::vector<Members> split() const;

 private:
  /// What each event needs of one PMU; empty for an event that is not there.
  struct Side {
    std::vector<std::optional<Demand>> demands;
    std::optional<Demand> watchdog;
    std::uint64_t general = 0;

    [[nodiscard]] std::vector<const Demand*> of(const Members& members) const;
  };
  struct Place {
    const machine::Pmu* pmu;
    Side best;
    Side worst;
  };

  [[nodiscard]] Side side_of(const machine::Pmu& pmu, const Conditions& conditions, catalog::Outlook outlook) const;
  [[nodiscard]] std::string spanning_obstacle(const Members& members) const;
  [[nodiscard]] PmuFit answer_on(const Place& place, const Members& members, std::vector<std::string>& notes) const;
  [[nodiscard]] bool fits(const Members& members, Side Place::* side) const;
  [[nodiscard]] Members split_order() const;

  std::span<const Event> events_;
  std::vector<Place> places_;
};

}  // namespace pmucat::fitting
