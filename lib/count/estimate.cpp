#include "lib/count/estimate.hpp"

#include <algorithm>
#include <vector>

namespace pmucat::count {
namespace {

/// The samples, with those that follow threads as one: they were enabled together, and ran in turns.
std::vector<Sample> pooled(std::span<const Sample> samples) {
  std::vector<Sample> parts(1);
  for (const Sample& sample : samples) {
    Sample& part = sample.follows_threads ? parts.front() : parts.emplace_back();
    part.count += sample.count;
    part.enabled = std::max(part.enabled, sample.enabled);
    part.running += sample.running;
    part.waited += sample.waited;
    part.lost = part.lost || sample.lost;
  }
  return parts;
}

/// Descriptors are started and read one after another, so the times of those that ran in turns do not quite add up.
bool is_only_skew(std::uint64_t due, std::uint64_t running) {
  constexpr std::uint64_t most_nanoseconds = 100'000;
  return due - running <= std::min(most_nanoseconds, due / 100);
}

}  // namespace

Estimate estimate(std::span<const Sample> samples, bool some_cpus) {
  Estimate sum;
  double total = 0;
  bool missing = false;
  const bool has_skew = some_cpus || std::ranges::count(samples, true, &Sample::follows_threads) > 1;
  for (const Sample& part : pooled(samples)) {
    const std::uint64_t due = some_cpus ? part.running + part.waited : part.enabled;
    const bool scales = part.running < due && !(has_skew && is_only_skew(due, part.running));
    sum.count += part.count;
    sum.enabled += part.enabled;
    sum.running += std::min(part.running, part.enabled);
    sum.scaled = sum.scaled || scales;
    sum.lost = sum.lost || part.lost;
    if (part.lost || (part.running == 0 && part.enabled != 0)) {
      missing = true;
    } else {
      total +=
          static_cast<double>(part.count) * (scales ? static_cast<double>(due) / static_cast<double>(part.running) : 1);
    }
  }
  if (!missing) sum.total = total;
  sum.scaled = sum.scaled && !missing;
  return sum;
}

}  // namespace pmucat::count
