#include "lib/trace/clock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>
#include <string_view>
#include "lib/os/files.hpp"

namespace pmucat::trace {
namespace {

constexpr double longest_span_ns = 10e6;

std::int64_t time_of(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

struct Pair {
  std::uint64_t outer = 0;
  std::uint64_t inner = 0;
};

/// Reads two clocks at as nearly one instant as three tries allow: one of them may be interrupted.
template <typename Outer, typename Inner>
Pair read_together(Outer outer, Inner inner) {
  Pair best;
  std::uint64_t narrowest = std::numeric_limits<std::uint64_t>::max();
  for (int attempt = 0; attempt < 3; ++attempt) {
    const std::uint64_t before = outer();
    const std::uint64_t middle = inner();
    const std::uint64_t width = outer() - before;
    if (width > narrowest) continue;
    narrowest = width;
    best = {before + width / 2, middle};
  }
  return best;
}

}  // namespace

std::uint64_t boot_time() { return time_of(CLOCK_BOOTTIME); }

std::int64_t boot_time_to_epoch() {
  const Pair pair = read_together(boot_time, [] { return time_of(CLOCK_REALTIME); });
  return static_cast<std::int64_t>(pair.inner - pair.outer);
}

std::uint64_t time_namespace() {
  struct stat link{};
  return stat("/proc/self/ns/time", &link) == 0 ? link.st_ino : 0;
}

// The kernel tests the counter, and keeps its own time by it only while it passes.
bool ticks_are_steady() {
  const auto source = os::read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource");
  return source && (*source == "tsc" || *source == "arch_sys_counter");
}

Clock::Sample Clock::sample() {
  const Pair pair = read_together(read_ticks, boot_time);
  return {.ticks = pair.outer, .time = pair.inner};
}

std::uint64_t Clock::synchronise() {
  if (!use_ticks_) return boot_time();
  const Sample last = anchor_;
  anchor_ = sample();
  span_ = 0;
  if (anchor_.ticks > last.ticks && anchor_.time > last.time) {
    const auto ticks = static_cast<double>(anchor_.ticks - last.ticks);
    const double slope = static_cast<double>(anchor_.time - last.time) / ticks;
    slope_ = static_cast<std::uint64_t>(slope * static_cast<double>(std::uint64_t{1} << slope_shift));
    // A rate is trusted for no longer than twice the time that it was measured over.
    span_ = static_cast<std::uint64_t>(std::min(2 * ticks, longest_span_ns / slope));
  }
  return anchor_.time;
}

}  // namespace pmucat::trace
