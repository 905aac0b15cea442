// What Regions count for a list of events and metrics, and the way back from the counts to its columns.
#pragma once

#include <pmucat/group.hpp>
#include <pmucat/metrics.hpp>
#include <pmucat/regions.hpp>

#include <map>

namespace pmucat::count {

/// What was measured under one name.
struct RegionSums {
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t elements = 0;
  std::uint64_t time = 0;
  std::vector<std::uint64_t> counts;  ///< Of each counter of the Group
  std::uint64_t partial = 0;          ///< A bit for each counter that lacks the time on some core type
  std::string failure;                ///< Why the counts lack some of the calls
};

class RegionColumns {
 public:
  static Result<RegionColumns> make(const Machine& machine, std::string_view text);

  /// The events that open here, for a Group.
  [[nodiscard]] const Events& counted() const { return counted_; }

  [[nodiscard]] RegionRow row_of(const RegionSums& sums) const;

 private:
  /// An event by its index in `all_`, or a metric by its index in `metrics_`.
  struct Column {
    bool is_metric = false;
    std::size_t index = 0;
  };
  /// The columns of each item of the list, by its offset in the text.
  using Order = std::multimap<std::size_t, Column>;

  Result<void> add_metrics(const Machine& machine, std::string_view text, std::span<const std::string_view> names,
                           bool user_only, Order& order);
  void add_events(const Events& written, bool user_only, Order& order);
  Result<void> leave_out_what_does_not_open();

  [[nodiscard]] std::vector<Reading> readings_of(const RegionSums& sums, double divisor) const;
  [[nodiscard]] RegionValue metric_value(std::size_t index, const RegionSums& sums) const;

  std::optional<MetricPlan> plan_;  ///< Empty if no metric can be counted
  std::vector<Metric> metrics_;
  Events all_;  ///< The plan's events, and then the others
  Events counted_;
  std::map<std::size_t, std::string> left_out_;  ///< Why an event of `all_` is not among those
  std::vector<Column> columns_;
};

/// Blocks of aligned columns: for each element, and in total.
[[nodiscard]] std::string table_of(std::vector<RegionRow> rows, const RegionRow& empty_region);

}  // namespace pmucat::count
