// Summing and scaling.
#include "lib/count/estimate.hpp"

#include <gtest/gtest.h>

namespace pmucat::count {
namespace {

TEST(Estimate, ScalesEachCpuByItsOwnShare) {
  const Sample samples[] = {{100, 1000, 500}, {30, 1000, 100}, {7, 1000, 1000}};
  const Estimate sum = estimate(samples, false);
  EXPECT_EQ(sum.total, 507);
  EXPECT_EQ(sum.count, 137);
  EXPECT_TRUE(sum.scaled);
}

TEST(Estimate, DoesNotTakeTimeOnAnotherCoreTypeForMultiplexing) {
  const Sample both[] = {{100, 1000, 300, true}, {50, 1000, 700, true}, {0, 1000, 0, true}};
  EXPECT_EQ(estimate(both, false).total, 150);
  EXPECT_FALSE(estimate(both, false).scaled);
  EXPECT_EQ(estimate(std::span(both, 1), true).total, 100);
}

TEST(Estimate, ScalesAnEventOfOneCoreTypeToTheTimeSpentThere) {
  const Sample half_of_it[] = {{.count = 100, .enabled = 1000, .running = 200, .follows_threads = true, .waited = 200}};
  EXPECT_EQ(estimate(half_of_it, true).total, 200);
  EXPECT_TRUE(estimate(half_of_it, true).scaled);
}

TEST(Estimate, DoesNotTakeTheTimeBetweenTwoReadsForMultiplexing) {
  const auto scaled = [](std::uint64_t enabled, std::uint64_t short_by) {
    const Sample both[] = {{100, enabled - short_by, enabled - short_by, true}, {0, enabled, 0, true}};
    return estimate(both, false).scaled;
  };
  EXPECT_FALSE(scaled(5'000'000, 14'000));
  EXPECT_TRUE(scaled(100'000, 14'000));
  EXPECT_TRUE(scaled(5'000'000'000, 1'000'000));
  const Sample alone[] = {{100, 5'000'000, 4'986'000, true}};
  EXPECT_TRUE(estimate(alone, false).scaled);
}

TEST(Estimate, HasNoTotalIfAnyPartNeverRanOrWasLost) {
  const Sample stalled[] = {{100, 1000, 1000}, {0, 1000, 0}};
  const Sample lost[] = {{100, 1000, 1000}, {.lost = true}};
  const Sample asleep[] = {{0, 0, 0, true}};
  EXPECT_FALSE(estimate(stalled, false).total);
  EXPECT_FALSE(estimate(lost, false).total);
  EXPECT_EQ(estimate(asleep, false).total, 0);
}

}  // namespace
}  // namespace pmucat::count
