#include "lib/count/stopwatch.hpp"

namespace pmucat::count {

Elapsed operator-(const Elapsed& later, const Elapsed& earlier) {
  Elapsed difference{later.duration - earlier.duration, std::nullopt};
  if (later.used && earlier.used) {
    difference.used = {later.used->user - earlier.used->user, later.used->system - earlier.used->system};
  }
  return difference;
}

void Stopwatch::start() { started_ = clocks(); }

void Stopwatch::pause() {
  before_ = total();
  started_.reset();
}

// The clocks are set back by what was counted before, as if there had been no pause.
Elapsed Stopwatch::total() const { return started_ ? clocks() - (*started_ - before_) : before_; }

Elapsed Stopwatch::clocks() const {
  const std::chrono::duration<double, std::nano> now = std::chrono::steady_clock::now().time_since_epoch();
  return {now.count(), whose_ != nullptr ? cpu_times_of(*whose_) : std::nullopt};
}

}  // namespace pmucat::count
