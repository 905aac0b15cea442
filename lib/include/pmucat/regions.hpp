// Events and metrics for named regions of code:
//
//   auto regions = pmucat::Regions::open("ipc,portable::l1d_load_misses").value();
//   { auto scope = regions.measure("find", keys.size()); find_all(keys); }
//   std::cout << regions.table();
#pragma once

#include <pmucat/regions.h>
#include <pmucat/machine.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

namespace count {
struct RegionsState;
}

/// The time, one event or one metric of a region.
struct RegionValue {
  std::string name;
  std::string unit;
  std::optional<double> total;
  /// For a metric, its formula over the counts of one element. So a ratio is the same as in `total`.
  std::optional<double> per_element;
  /// Why there is no value. Beside a value, what to know about it. Usually empty.
  std::string reason;
};

/// What all threads have measured under one name, including the regions nested in it.
struct RegionRow {
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t elements = 0;
  std::vector<RegionValue> values;  ///< "time" in nanoseconds, then the events and metrics in the order of the list
};

/// Any number of threads may measure and report at once. Each counts only itself, with a Group of its own.
class PMUCAT_API Regions {
 public:
  /// Counts from its making to its end. It must end in the same thread, and before the Regions do.
  class [[nodiscard]] Scope {
   public:
    Scope(const Regions& regions, std::string_view name, std::uint64_t elements);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    pmucat_region_scope scope_;
  };

  /// `text` is a list of events and metrics. Fails if they do not fit the counters at once. Those that the machine
  /// lacks or forbids are marked. For a user who may not count the kernel, `:u` is added.
  static Result<Regions> open(std::string_view text);
  static Result<Regions> open(const Machine& machine, std::string_view text);

  Regions(Regions&& other) noexcept;
  Regions& operator=(Regions&& other) noexcept;
  ~Regions();

  /// `elements` is how many things the region works on. Only a thread's first use of a name allocates.
  Scope measure(std::string_view name, std::uint64_t elements = 1) const { return {*this, name, elements}; }

  /// A row for each name, in the order of their first use.
  [[nodiscard]] std::vector<RegionRow> rows() const;
  /// What measuring adds to each call, from regions that `open` measured with nothing in them. It is not subtracted.
  [[nodiscard]] RegionRow empty_region() const;
  /// The rows for people, for each element and in total, with the empty region and the reasons.
  [[nodiscard]] std::string table() const;

 private:
  friend struct count::RegionsState;
  explicit Regions(std::unique_ptr<count::RegionsState> state);

  std::unique_ptr<count::RegionsState> state_;
};

}  // namespace pmucat
