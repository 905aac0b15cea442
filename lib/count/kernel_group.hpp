// One group as the kernel has it: on one CPU, or copied to each thread that is counted.
#pragma once

#include <pmucat/group.hpp>

#include "lib/count/estimate.hpp"
#include "lib/count/layout.hpp"
#include "lib/count/target.hpp"
#include "lib/count/topology.hpp"

#include <pmucat/events.hpp>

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
  /// Opens the folder of a cgroup.
  Result<void> add_folder(const std::string& path);
  [[nodiscard]] int leader() const { return fds_.empty() ? -1 : fds_.front(); }

 private:
  std::vector<int> fds_;
};

struct Totals {
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  std::uint64_t waited = 0;  ///< As `Sample::waited`
  std::vector<std::uint64_t> counts;
};

/// A group on one thread and those that inherit from it, or on one CPU.
struct Copy {
  Descriptors descriptors;
  Totals now;
  Totals at_reset;
};

/// In the place of a thread's id: a copy that counts a CPU, or the sum of all copies.
inline constexpr pid_t all_threads = -1;

struct KernelGroup {
  Members members;
  bool follows_threads = false;
  bool in_cgroup = false;
  int cpu = -1;
  std::optional<Location> location;  ///< Of `cpu`, once that is needed
  CpuSet reach;                      ///< Where it counts
  std::map<pid_t, Copy> copies;      ///< By thread
  bool lost = false;                 ///< It stopped counting, and its totals fall short from then on

  /// Opens a copy for the target's thread. After a failure, `culprit` is the member that did not open.
  Result<void> add_copy(const CounterTarget& target, const Member*& culprit);

  [[nodiscard]] bool pinned() const { return members.front().encoding.pinned; }
  [[nodiscard]] bool may_be_multiplexed() const;

  Result<void> set_enabled(bool enabled) const;

  /// Reads `now`. A new child with only a part of the group fails it with ECHILD; `wait` tries for a second.
  Result<void> update(bool wait = true);

  /// One of the times of the last update, since the open.
  [[nodiscard]] std::uint64_t time(std::uint64_t Totals::* which, pid_t thread = all_threads) const;

  /// What a member counted from the reset to the last update.
  [[nodiscard]] Sample sample(std::size_t member, pid_t thread) const;

 private:
  [[nodiscard]] auto copies_of(pid_t thread) const {
    return thread == all_threads ? std::pair(copies.begin(), copies.end()) : copies.equal_range(thread);
  }
};

/// How a group failed to run.
enum class Failure { too_large, never_ran, lost };

/// Why a group did not run, and what to change.
[[nodiscard]] std::string explain_group_failure(const Events& group, Failure failure);

}  // namespace pmucat::count
