// What `fit` says against what the kernel does, on a Neoverse N1's PMU: six counters of 32 bits, and one for cycles.
#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <pmucat/fit.hpp>

#include <random>

namespace pmucat::test {
namespace {

/// Opens the events as a pinned group, and says whether it is on the PMU.
bool kernel_runs(const Machine& machine, const std::string& events) {
  std::vector<int> fds;
  for (const Encoding& encoding : machine.encode_all(events).value()) {
    perf_event_attr attr = to_attr(encoding).value();
    attr.pinned = fds.empty();
    fds.push_back(static_cast<int>(syscall(SYS_perf_event_open, &attr, 0, -1, fds.empty() ? -1 : fds.front(), 0)));
  }
  std::uint64_t count = 0;
  const bool runs = std::ranges::count(fds, -1) == 0 && read(fds.front(), &count, sizeof count) == sizeof count;
  for (const int fd : fds) close(fd);
  return runs;
}

TEST(FitOnAPmu, AgreesWithTheKernelOnRandomGroups) {
  const Machine machine = Machine::open().value();
  const char* pool[] = {
      "cycles", "CPU_CYCLES", "CPU_CYCLES/long/", "instructions", "INST_RETIRED", "INST_RETIRED/long/", "r3", "r4"};
  std::mt19937 random(5);
  int ran = 0;
  constexpr int rounds = 200;
  for (int round = 0; round < rounds; ++round) {
    std::string events = pool[random() % std::size(pool)];
    for (auto more = 2 + random() % 6; more > 0; --more) events.append(",").append(pool[random() % std::size(pool)]);
    const bool runs = kernel_runs(machine, events);
    const Fit result = fit(machine, events).value();
    EXPECT_EQ(result.fits, runs ? Fits::yes : Fits::no) << events << ": " << result.reason;
    for (const std::string& group : result.split) EXPECT_TRUE(kernel_runs(machine, group)) << group;
    ran += runs ? 1 : 0;
  }
  EXPECT_GT(ran, rounds / 5);
  EXPECT_LT(ran, rounds - rounds / 5);
}

}  // namespace
}  // namespace pmucat::test
