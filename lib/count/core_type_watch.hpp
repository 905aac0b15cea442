// On a hybrid CPU, whether a thread has been on a core type that lacks one of its Group's events.
#pragma once

#include <pmucat/group.hpp>

#include <vector>

#include "lib/read/state.hpp"

namespace pmucat::count {

class CoreTypeWatch {
 public:
  /// `group` has `events` open, and must outlive this.
  CoreTypeWatch(Group& group, const Events& events);

  /// False if each event counts on every CPU.
  [[nodiscard]] bool is_needed() const { return !limited_.empty(); }

  /// Notes the core types that the thread has been away from since the last look, which it dates `now`. It makes a
  /// system call only where a read of the counters does.
  void look(std::uint64_t now) noexcept;

  /// A bit for each counter that may lack some of the thread's work from `start` to the last look.
  [[nodiscard]] std::uint64_t missed_since(std::uint64_t start) const noexcept;

 private:
  struct CoreType {
    const reading::KernelGroup* group = nullptr;
    std::uint64_t counters = 0;   ///< A bit for each that has an event here
    std::uint64_t time_away = 0;  ///< For how long the thread has run elsewhere
    std::uint64_t seen_away = 0;  ///< When that last grew
  };

  std::vector<CoreType> limited_;  ///< Those that have an event which another lacks
  std::uint64_t counters_ = 0;     ///< A bit for each such event
};

}  // namespace pmucat::count
