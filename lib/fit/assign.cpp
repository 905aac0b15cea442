#include "lib/fit/assign.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace pmucat::fitting {
namespace {

int preferred_place(std::uint64_t places) { return std::countr_zero(places >> 32 != 0 ? places >> 32 << 32 : places); }

struct Matching {
  std::span<const std::uint64_t> wishes;
  std::array<std::size_t, 64> holders{};
  std::uint64_t taken = 0;
  std::uint64_t tried = 0;

  /// Takes a free place, or one whose holder can move.
  bool seat(std::size_t wish) {
    while (const std::uint64_t untried = wishes[wish] & ~tried) {
      const std::uint64_t vacant = untried & ~taken;
      const int place = preferred_place(vacant != 0 ? vacant : untried);
      tried |= std::uint64_t{1} << place;
      if (vacant == 0 && !seat(holders[place])) continue;
      holders[place] = wish;
      taken |= std::uint64_t{1} << place;
      return true;
    }
    return false;
  }
};

}  // namespace

Assignment assign(std::span<const std::uint64_t> wishes) {
  std::vector<std::size_t> order(wishes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t wish) { return std::pair(std::popcount(wishes[wish]), wish); });
  Matching matching{wishes};
  Assignment result;
  for (const std::size_t wish : order) {
    matching.tried = 0;
    if (matching.seat(wish)) continue;
    // The search has been to every place that these wishes could take, and found each held by one of them.
    result.contested = matching.tried;
    result.rivals.push_back(wish);
    for (auto rest = matching.tried; rest != 0; rest &= rest - 1)
      result.rivals.push_back(matching.holders[std::countr_zero(rest)]);
    std::ranges::sort(result.rivals);
    return result;
  }
  result.places.resize(wishes.size());
  for (auto rest = matching.taken; rest != 0; rest &= rest - 1) {
    result.places[matching.holders[std::countr_zero(rest)]] = rest & -rest;
  }
  return result;
}

}  // namespace pmucat::fitting
