// Quantiles of any number of values, in bounded memory.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace pmucat::report_tool {

/// With a `count` of 0, the others mean nothing.
struct Figures {
  std::uint64_t count = 0;
  std::uint64_t total = 0;
  std::uint64_t median = 0;
  std::uint64_t p99 = 0;
  std::uint64_t max = 0;
  std::uint64_t max_time = 0;   ///< When the maximum first came
  std::optional<double> share;  ///< Of the totals of all tracepoints, in percent; empty if they are 0
};

/// Each power of two has 128 buckets, so a quantile is exact below 256, and otherwise off by at most 1/256 of itself.
/// The other figures are exact. It takes 1 KiB for each power of two that has a value.
class Histogram {
 public:
  void add(std::uint64_t value, std::uint64_t time);
  [[nodiscard]] Figures figures() const;

 private:
  /// The least value that at least `percent` of all values do not exceed.
  [[nodiscard]] std::uint64_t percentile(unsigned percent) const;

  std::vector<std::vector<std::uint64_t>> octaves_;
  std::uint64_t count_ = 0;
  std::uint64_t total_ = 0;
  std::uint64_t min_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t max_ = 0;
  std::uint64_t max_time_ = 0;
};

}  // namespace pmucat::report_tool
