#include "lib/fit/assign.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace pmucat::test {
namespace {

/// Hall's theorem: there is a matching unless some wishes have fewer places than their number.
bool has_matching(const std::vector<std::uint64_t>& wishes) {
  for (unsigned subset = 1; subset < 1U << wishes.size(); ++subset) {
    std::uint64_t places = 0;
    for (std::size_t i = 0; i < wishes.size(); ++i) places |= (subset >> i & 1) != 0 ? wishes[i] : 0;
    if (std::popcount(places) < std::popcount(subset)) return false;
  }
  return true;
}

TEST(Assign, FindsAMatchingOrProvesThatThereIsNone) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::uint64_t> wishes(1 + random() % 7);
    for (std::uint64_t& wish : wishes) wish = random() & 0x3'0000'000f;
    const auto [places, rivals, contested] = fitting::assign(wishes);
    ASSERT_EQ(rivals.empty(), has_matching(wishes));
    std::uint64_t used = 0;
    for (std::size_t i = 0; i < places.size(); ++i) used |= places[i] & wishes[i];
    for (const std::size_t rival : rivals) used |= wishes[rival];
    EXPECT_EQ(std::popcount(used), rivals.empty() ? wishes.size() : rivals.size() - 1);
    EXPECT_EQ(contested, rivals.empty() ? 0 : used);
  }
}

}  // namespace
}  // namespace pmucat::test
