// Loops of which it is known what each round does.
#pragma once

#include <cstdint>

namespace pmucat::stat_tool {

/// What one round of `run_fixed_loop` retires. The numbers differ, so that an event which counts another of them shows.
namespace each_round {
inline constexpr int instructions = 20;
inline constexpr int branches = 4;
inline constexpr int conditional_branches = 3;
inline constexpr int taken_branches = 2;
inline constexpr int loads = 7;
inline constexpr int stores = 5;
}  // namespace each_round

/// Elsewhere `run_fixed_loop` has loads, stores and branches too, but as many as the compiler likes.
#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__riscv))
#define PMUCAT_FIXED_LOOP_IS_KNOWN 1
#else
#define PMUCAT_FIXED_LOOP_IS_KNOWN 0
#endif

/// `rounds` must not be 0.
void run_fixed_loop(std::uint64_t rounds);

/// Each round branches on a random bit, so any CPU that predicts branches is wrong in half of them.
void run_random_branches(std::uint64_t rounds);

}  // namespace pmucat::stat_tool
