#include "lib/count/stopwatch.hpp"

namespace pmucat::count {

Elapsed operator-(const Elapsed& later, const Elapsed& earlier) {
  return {later.duration - earlier.duration, used_between(earlier.used, later.used)};
}

void Stopwatch::start() { started_ = clocks(); }

void Stopwatch::pause() {
  before_ = total();
  started_.reset();
}

Elapsed Stopwatch::total() {
  if (!started_) return before_;
  const Elapsed now = clocks();
  // Once a read has failed, the later ones cannot be compared with that at the start.
  if (!now.used) started_->used.reset();
  const Elapsed since = now - *started_;
  Elapsed sum{before_.duration + since.duration, std::nullopt};
  if (before_.used && since.used) {
    sum.used = {before_.used->user + since.used->user, before_.used->system + since.used->system};
  }
  return sum;
}

Elapsed Stopwatch::clocks() {
  const std::chrono::duration<double, std::nano> now = std::chrono::steady_clock::now().time_since_epoch();
  return {now.count(), cpu_clock_ ? cpu_clock_->read() : std::nullopt};
}

}  // namespace pmucat::count
