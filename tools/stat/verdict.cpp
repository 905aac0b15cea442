#include "tools/stat/verdict.hpp"

#include <sched.h>
#include <pmucat/group.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <sstream>

namespace pmucat::stat_tool {
namespace {

// The difference of two lengths leaves out the reads and the loop's start and end. A run is much shorter than a timer
// tick, and an interrupt only adds to a count, so the least of a few runs is one that nothing disturbed.
constexpr std::uint64_t short_rounds = 2'000;
constexpr std::uint64_t long_rounds = 12'000;
constexpr int runs_of_each_length = 7;

/// From a list such as "0-3,8".
cpu_set_t cpu_set_of(std::string_view list) {
  cpu_set_t cpus{};
  std::istringstream text{std::string(list)};
  for (int first = 0; text >> first; text.ignore()) {
    int last = first;
    if (text.peek() == '-') text.ignore() >> last;
    for (int cpu = first; cpu <= std::min(last, CPU_SETSIZE - 1); ++cpu) CPU_SET(cpu, &cpus);
  }
  return cpus;
}

struct CountRange {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
};

Result<CountRange> count_runs(const Group& group, const Expectation& expectation, std::uint64_t rounds) {
  CountRange range;
  for (int run = 0; run < runs_of_each_length; ++run) {
    const Count start = group.read_serialized(0);
    expectation.loop(rounds);
    const Count count = group.read_serialized(0) - start;
    if (!count) return count.error();
    range = {std::min(range.least, *count), std::max(range.most, *count)};
  }
  return range;
}

Result<Judgement> judge_here(const Encoding& encoding, const Expectation& expectation) {
  const auto group = Group::open({encoding});
  if (!group) return group.error();
  const auto brief = count_runs(*group, expectation, short_rounds);
  if (!brief) return brief.error();
  const auto longer = count_runs(*group, expectation, long_rounds);
  if (!longer) return longer.error();
  if (longer->most == 0) return Judgement{Verdict::dead, 0};

  const double counted =
      (static_cast<double>(longer->least) - static_cast<double>(brief->least)) / (long_rounds - short_rounds);
  if (!expectation.each_round) return Judgement{counted > 0 ? Verdict::alive : Verdict::off, counted};
  const bool close = std::abs(counted / *expectation.each_round - 1) <= expectation.tolerance;
  return Judgement{close ? Verdict::right : Verdict::off, counted};
}

}  // namespace

// An event that counts speculative work runs on past the loop's end, by at most the CPU's window of some hundred
// instructions. 1% is 100 rounds, or 2,000 instructions; one instruction too many in each round would be 5%.
Expectation in_fixed_loop(int count) {
  if (PMUCAT_FIXED_LOOP_IS_KNOWN == 0) return {};
  return {run_fixed_loop, count, 0.01};
}

// Chance moves the count by about 1%. The rest is for the loop's own branch, which shares the predictor.
Expectation mispredictions() { return {run_random_branches, 0.5, 0.2}; }

Result<Judgement> judge(const Encoding& encoding, const Expectation& expectation) {
  if (encoding.cpus.empty()) return judge_here(encoding, expectation);
  cpu_set_t before{};
  const cpu_set_t core_type = cpu_set_of(encoding.cpus);
  if (sched_getaffinity(0, sizeof before, &before) != 0 || sched_setaffinity(0, sizeof core_type, &core_type) != 0) {
    return Error{Code::permission, "this process may not run on its CPUs, " + std::string(encoding.cpus)};
  }
  auto judgement = judge_here(encoding, expectation);
  sched_setaffinity(0, sizeof before, &before);
  return judgement;
}

bool refuses_user_mode() {
  const auto is_invalid = [](const Encoding& encoding) {
    const auto group = Group::open({encoding});
    return !group && group.error().system_error == EINVAL;
  };
  const Encoding everywhere{.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_INSTRUCTIONS}};
  Encoding user_mode = everywhere;
  user_mode.exclude_kernel = user_mode.exclude_hv = true;
  return is_invalid(user_mode) && !is_invalid(everywhere);
}

}  // namespace pmucat::stat_tool
