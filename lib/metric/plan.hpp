// What is behind a MetricPlan: the planner's runs, and which count each formula is to take.
#pragma once

#include <algorithm>

#include "lib/metric/program.hpp"

namespace pmucat::metric {

struct PlanState {
  Machine machine;  ///< The inputs' encodings refer to it
  Program program;
  Events encodings;
  std::string events;  ///< Their text
  std::vector<std::string> runs;
  std::vector<std::size_t> run_of_event;
  /// For each part, the position in `events` of each of its inputs; past the end if it is not counted.
  std::vector<std::vector<std::size_t>> positions;

  /// Whether a reading stands in the place of one of the plan's events, and has another name.
  [[nodiscard]] bool is_other_event(std::size_t position, std::string_view name) const;

  [[nodiscard]] static const PlanState& of(const MetricPlan& plan) { return *plan.state_; }

  /// `count_at` gives the optional Value for a position in `events`.
  template <typename CountAt>
  [[nodiscard]] MetricValue evaluate(std::size_t metric, const MetricTimes& times, const CountAt& count_at) const;
};

/// The sum of one event's readings, which is unknown if any of them is.
class Tally {
 public:
  void add(bool counted, double count, bool multiplexed) {
    whole_ = whole_ && counted;
    sum_ = {sum_.number + count, nullptr, sum_.multiplexed || multiplexed};
    empty_ = false;
  }
  [[nodiscard]] std::optional<Value> total() const { return whole_ && !empty_ ? std::optional(sum_) : std::nullopt; }

 private:
  Value sum_;
  bool empty_ = true;
  bool whole_ = true;
};

template <typename CountAt>
class PlannedCounts final : public Source {
 public:
  PlannedCounts(const PlanState& state, const MetricTimes& times, const CountAt& count_at)
      : state_(state), times_(times), count_at_(count_at) {}

  [[nodiscard]] Value value(Index part, Index input) const override {
    const Value absent = state_.program.absent(input);
    const auto seconds = [&](std::optional<double> time) { return time ? Value{*time} : absent; };
    const Input::Kind kind = state_.program.inputs[input].kind;
    if (kind == Input::Kind::duration) return seconds(times_.duration);
    if (kind == Input::Kind::user_time) return seconds(times_.user);
    if (kind == Input::Kind::system_time) return seconds(times_.system);
    const std::vector<Index>& inputs = state_.program.parts[part].inputs;
    const std::size_t position = state_.positions[part][std::ranges::find(inputs, input) - inputs.begin()];
    return position < state_.run_of_event.size() ? count_at_(position).value_or(absent) : absent;
  }

 private:
  const PlanState& state_;
  const MetricTimes& times_;
  const CountAt& count_at_;
};

template <typename CountAt>
MetricValue PlanState::evaluate(std::size_t metric, const MetricTimes& times, const CountAt& count_at) const {
  return program.evaluate(metric, PlannedCounts(*this, times, count_at));
}

}  // namespace pmucat::metric
