// The mean of several runs, which may each have counted other events.
#pragma once

#include <map>

#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

/// A running mean and variance, by Welford's method.
class Mean {
 public:
  void add(long double value);
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] long double value() const { return mean_; }
  /// The standard error of the mean, in percent of it.
  [[nodiscard]] double spread() const;

 private:
  std::size_t size_ = 0;
  long double mean_ = 0;  // Wide enough for one count to keep its 64 bits
  long double squares_ = 0;
};

[[nodiscard]] double median_of(std::vector<double> values);

class Summary {
 public:
  void add(const Results& run);
  [[nodiscard]] bool empty() const { return elapsed_.size() == 0; }

  /// Rows to show as they are, if no run brings them.
  void expect(const std::vector<Row>& rows);

  /// An event that was not counted in one of its runs has no mean.
  [[nodiscard]] Results results() const;

 private:
  struct Entry {
    Row row;
    Mean value, count, enabled, running;
    std::vector<double> runs;
  };

  Entry& entry_of(const Row& row);

  std::map<std::tuple<std::size_t, std::string, decltype(place_of(Row()))>, Entry> entries_;
  Mean elapsed_, user_, system_;
};

}  // namespace pmucat::stat_tool
