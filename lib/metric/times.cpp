#include "lib/metric/times.hpp"

#include "lib/metric/plan.hpp"

namespace pmucat::metric {

std::vector<std::string_view> needed_times(const MetricPlan& plan) {
  std::vector<std::string_view> times;
  for (const Input& input : PlanState::of(plan).program.inputs) {
    if (input.is_time() && !input.fallback) times.emplace_back(input.text);
  }
  return times;
}

}  // namespace pmucat::metric
