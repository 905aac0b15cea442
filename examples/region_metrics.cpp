// Works out metrics for a region of code: region_metrics [METRICS]
#include <pmucat/group.hpp>
#include <pmucat/metrics.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv) try {
  const auto machine = pmucat::Machine::open().value();
  const auto plan = pmucat::MetricPlan::make(machine, argc > 1 ? argv[1] : "ipc", {.user_only = true}).value();
  const auto group = pmucat::Group::open(plan.encodings()).value();

  std::vector<std::uint64_t> counts(group.size());
  if (!group.read_all(counts)) return 1;
  for (volatile int i = 0; i < 1'000'000;) i = i + 1;  // The region
  if (!group.read_since(counts, counts)) return 1;

  for (std::size_t i = 0; i < plan.metrics().size(); ++i) {
    const pmucat::MetricValue result = plan.evaluate(i, counts);
    std::cout << plan.metrics()[i].name << ": ";
    result.value ? std::cout << *result.value << '\n' : std::cout << result.reason << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
