// One group as the kernel has it: on one CPU, or copied to each thread that is counted.
#pragma once

#include <pmucat/group.hpp>

#include "lib/count/estimate.hpp"
#include "lib/count/layout.hpp"
#include "lib/count/target.hpp"

namespace pmucat::count {

/// A group of counters that are open. It closes them.
class Descriptors {
 public:
  Descriptors() = default;
  Descriptors(Descriptors&& other) noexcept { fds_.swap(other.fds_); }
  Descriptors& operator=(Descriptors&& other) noexcept;
  ~Descriptors();

  /// The first to be added leads.
  Result<void> add(const Encoding& encoding, CounterTarget target);
  [[nodiscard]] int leader() const { return fds_.empty() ? -1 : fds_.front(); }

 private:
  std::vector<int> fds_;
};

/// Sums over the copies of a group.
struct Totals {
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  std::uint64_t waited = 0;  ///< As `Sample::waited`
  std::vector<std::uint64_t> counts;
};

struct KernelGroup {
  Members members;
  bool follows_threads = false;
  int cpu = -1;
  std::optional<Package> package;  ///< Of `cpu`, once that is needed
  CpuSet reach;                    ///< Where it counts
  std::vector<Descriptors> copies;

  Totals now;
  Totals at_reset;
  bool lost = false;  ///< It stopped counting, and its totals fall short from then on

  [[nodiscard]] bool pinned() const { return members.front().encoding.pinned; }
  [[nodiscard]] bool may_be_multiplexed() const;

  Result<void> set_enabled(bool enabled) const;

  /// Reads `now`. A new child with only a part of the group fails it with ECHILD; `wait` tries for a second.
  Result<void> update(bool wait = true);

  /// What a member counted from the reset to the last update.
  [[nodiscard]] Sample sample(std::size_t member) const;
};

}  // namespace pmucat::count
