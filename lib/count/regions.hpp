// What is behind Regions: for each thread a Group, and the totals of each name.
#pragma once

#include <atomic>
#include <mutex>

#include "lib/count/core_type_watch.hpp"
#include "lib/count/region_columns.hpp"
#include "lib/trace/clock.hpp"

namespace pmucat::count {

/// A sum that one thread adds to, and that any may read.
class SharedSum {
 public:
  void add(std::uint64_t more) { sum_.store(get() + more, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t get() const { return sum_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> sum_ = 0;
};

struct RegionThread;

/// One name in one thread.
struct Region {
  Region(RegionThread& owner, std::string_view text, std::size_t counters)
      : thread(owner), name(text), counts(counters) {}

  RegionThread& thread;
  std::string name;
  SharedSum calls;
  SharedSum elements;
  SharedSum time;
  std::vector<SharedSum> counts;
  std::atomic<std::uint64_t> partial = 0;  ///< As `RegionSums::partial`
  std::atomic<int> failure = PMUCAT_OK;    ///< Of the last read that failed
};

/// When its thread ends, a later thread takes it over and adds to its totals.
struct RegionThread {
  explicit RegionThread(bool use_ticks) : clock(use_ticks) {}

  std::mutex mutex;       ///< For changing `group` and `regions`, and for reading those from another thread
  std::uintptr_t id = 0;  ///< 0 while no thread has it
  std::optional<Group> group;
  std::optional<CoreTypeWatch> watch;  ///< Empty unless it is needed
  std::string open_failure;
  trace::Clock clock;
  std::vector<std::unique_ptr<Region>> regions;
};

struct RegionsState {
  explicit RegionsState(RegionColumns made);

  [[nodiscard]] static RegionsState& of(const Regions& regions) { return *regions.state_; }

  /// Throws std::bad_alloc.
  void enter(std::string_view name, std::uint64_t elements, pmucat_region_scope& scope);
  static void leave(pmucat_region_scope& scope) noexcept;

  RegionThread& calling_thread();
  Region& add_region(RegionThread& thread, std::string_view name);
  [[nodiscard]] std::vector<RegionSums> sums();

  const std::uint64_t serial;  ///< Unlike its address, this never comes round again
  const RegionColumns columns;
  RegionSums empty_region;
  std::mutex mutex;  ///< For `threads` and `names`
  std::vector<std::shared_ptr<RegionThread>> threads;
  std::vector<std::string> names;
};

}  // namespace pmucat::count
