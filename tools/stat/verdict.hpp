// Judges one event by what it counts of a known loop. This links no event tables.
#pragma once

#include <pmucat/encoding.hpp>

#include <cstdint>
#include <optional>

#include "tools/stat/known_loops.hpp"

namespace pmucat::stat_tool {

struct Expectation {
  void (*loop)(std::uint64_t rounds) = run_fixed_loop;
  std::optional<double> each_round;  ///< Empty if it is only known that the event happens
  double tolerance = 0;              ///< As a share of `each_round`
};

/// For an event that happens `count` times in each round of the fixed loop.
[[nodiscard]] Expectation in_fixed_loop(int count);
[[nodiscard]] Expectation mispredictions();

enum class Verdict {
  right,
  off,
  dead,   ///< It opens and counts nothing
  alive,  ///< It counts, and the right number is not known
};

struct Judgement {
  Verdict verdict = Verdict::dead;
  double each_round = 0;
};

/// Counts the event in the calling thread, which it moves to the event's core type for that time.
Result<Judgement> judge(const Encoding& encoding, const Expectation& expectation);

/// Whether the core PMU refuses `:u`, as RISC-V cores without the Sscofpmf extension do.
[[nodiscard]] bool refuses_user_mode();

}  // namespace pmucat::stat_tool
