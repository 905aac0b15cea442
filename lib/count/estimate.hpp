// From what the kernel read to the number that is reported.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace pmucat::count {

/// What one encoding counted over some time, on one CPU or in all threads.
struct Sample {
  std::uint64_t count = 0;
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  bool follows_threads = false;  ///< Not bound to a CPU; a thread is on one core type at a time
  bool lost = false;             ///< It stopped counting: it was pinned and lost the PMU, or its CPU went offline
  std::uint64_t waited = 0;      ///< If it counts on some CPUs only: the time there for which it had no counter
};

struct Estimate {
  std::uint64_t count = 0;  ///< As counted
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  std::optional<double> total;  ///< For all of the time; empty if a part of it was never counted
  bool scaled = false;
  bool lost = false;
};

/// Sums one event's samples, scaling each that was multiplexed. `some_cpus` says that the event follows threads
/// on some CPUs only: it is then scaled to the time that they spent on those.
[[nodiscard]] Estimate estimate(std::span<const Sample> samples, bool some_cpus);

}  // namespace pmucat::count
