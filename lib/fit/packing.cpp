// The method is Culberson's iterated greedy. Packing the bundles again, one run's after another's, needs no more runs
// than before, and with the runs in another order it often needs fewer.
#include "lib/fit/pools.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

namespace pmucat::fitting {
namespace {

// The search ends after this much work with no gain, where looking at one piece for one run is 1.
constexpr std::size_t patience = 400'000;
constexpr std::size_t work_of_judging = 600;
constexpr std::size_t rounds_for_each_bundle = 20;

struct Packed {
  std::vector<std::size_t> bundles;
  PieceSet pieces;
  std::vector<char> has;   ///< For each piece
  std::vector<int> taken;  ///< From each pool
  int weight = 0;          ///< Of its pieces
};

class Packer {
 public:
  Packer(std::span<const PieceSet> bundles, const Pools& pools, const std::function<bool(const PieceSet&)>& fits)
      : bundles_(bundles), pools_(pools), fits_(fits), weights_(pools.shares.size()), wanted_(pools.room.size()) {
    for (std::size_t piece = 0; piece < weights_.size(); ++piece) {
      for (const auto [pool, amount] : pools.shares[piece]) weights_[piece] += amount * 1000 / pools.room[pool];
    }
  }

  std::vector<Packed> search() {
    std::vector<std::size_t> order(bundles_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t bundle) { return weight_of(bundles_[bundle]); });
    std::vector<Packed> latest = pack_in_order(order);
    std::vector<Packed> best = latest;
    const std::size_t enough = lower_bound();
    const std::size_t rounds = rounds_for_each_bundle * bundles_.size();
    for (std::size_t round = 0; round < rounds && best.size() > enough && work_ < patience; ++round) {
      latest = pack_in_order(next_order(latest, round));
      if (latest.size() >= best.size()) continue;
      best = latest;
      work_ = 0;
    }
    return best;
  }

 private:
  [[nodiscard]] int weight_of(const PieceSet& pieces) const {
    int weight = 0;
    for (const std::size_t piece : pieces) weight += weights_[piece];
    return weight;
  }

  /// The runs that the scarcest pool calls for.
  [[nodiscard]] std::size_t lower_bound() const {
    PieceSet all;
    for (const PieceSet& bundle : bundles_) all = united(all, bundle);
    std::vector<int> totals(pools_.room.size());
    int runs = 1;
    for (const std::size_t piece : all) {
      for (const auto [pool, amount] : pools_.shares[piece]) {
        const int room = pools_.room[pool];
        totals[pool] += std::min(amount, room);
        runs = std::max(runs, (totals[pool] + room - 1) / room);
      }
    }
    return static_cast<std::size_t>(runs);
  }

  /// Unlike std::shuffle, it gives the same order with every standard library.
  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[random_() % size]);
  }

  std::vector<std::size_t> next_order(std::vector<Packed>& runs, std::size_t round) {
    std::vector<Packed*> turns;
    turns.reserve(runs.size());
    for (Packed& run : runs) turns.push_back(&run);
    shuffle(turns);
    if (round % 2 == 0) std::ranges::stable_sort(turns, std::greater(), &Packed::weight);
    if (round % 4 == 2) std::ranges::reverse(turns);
    std::vector<std::size_t> order;
    order.reserve(bundles_.size());
    for (Packed* run : turns) {
      shuffle(run->bundles);
      order.insert(order.end(), run->bundles.begin(), run->bundles.end());
    }
    return order;
  }

  /// The weight of the pieces that the run lacks; empty if a pool has no room for them.
  std::optional<int> cost_of(const PieceSet& bundle, const Packed& run) {
    work_ += bundle.size();
    int cost = 0;
    std::ranges::copy(run.taken, wanted_.begin());
    for (const std::size_t piece : bundle) {
      if (run.has[piece] != 0) continue;
      cost += weights_[piece];
      for (const auto [pool, amount] : pools_.shares[piece]) {
        wanted_[pool] += amount;
        // A piece that fits only in the best case needs more than the room, and may still have the pool to itself.
        if (run.taken[pool] != 0 && wanted_[pool] > pools_.room[pool]) return std::nullopt;
      }
    }
    return cost;
  }

  bool fits(const PieceSet& pieces) {
    const auto [known, is_new] = verdicts_.try_emplace(pieces);
    work_ += is_new ? work_of_judging : pieces.size();
    if (is_new) known->second = fits_(pieces);
    return known->second;
  }

  /// The first of the runs that have most of the bundle already; null if it fits none.
  Packed* run_for(const PieceSet& bundle, std::vector<Packed>& runs) {
    std::vector<std::pair<int, Packed*>> choices;
    choices.reserve(runs.size());
    for (Packed& run : runs) {
      if (const auto cost = cost_of(bundle, run)) choices.emplace_back(*cost, &run);
    }
    std::ranges::sort(choices);
    for (const auto& choice : choices) {
      const PieceSet& pieces = choice.second->pieces;
      if (std::ranges::includes(pieces, bundle) || fits(united(pieces, bundle))) return choice.second;
    }
    return nullptr;
  }

  std::vector<Packed> pack_in_order(const std::vector<std::size_t>& order) {
    std::vector<Packed> runs;
    runs.reserve(order.size());
    for (const std::size_t bundle : order) {
      Packed* run = run_for(bundles_[bundle], runs);
      if (run == nullptr) {
        run = &runs.emplace_back();
        run->has.resize(pools_.shares.size());
        run->taken.resize(pools_.room.size());
      }
      run->bundles.push_back(bundle);
      for (const std::size_t piece : bundles_[bundle]) {
        if (run->has[piece] != 0) continue;
        run->has[piece] = 1;
        run->weight += weights_[piece];
        run->pieces.insert(std::ranges::lower_bound(run->pieces, piece), piece);
        for (const auto [pool, amount] : pools_.shares[piece]) run->taken[pool] += amount;
      }
    }
    return runs;
  }

  std::span<const PieceSet> bundles_;
  const Pools& pools_;
  const std::function<bool(const PieceSet&)>& fits_;
  std::vector<int> weights_;  ///< Of each piece: the thousandths of pools that it takes
  std::vector<int> wanted_;   ///< Of each pool; `cost_of` keeps it to save an allocation
  std::map<PieceSet, bool> verdicts_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same input must give the same plan
  std::size_t work_ = 0;
};

}  // namespace

PieceSet united(const PieceSet& one, const PieceSet& other) {
  PieceSet both;
  both.reserve(one.size() + other.size());
  std::ranges::set_union(one, other, std::back_inserter(both));
  return both;
}

std::vector<PieceSet> pack(std::span<const PieceSet> bundles, const Pools& pools,
                           const std::function<bool(const PieceSet&)>& fits) {
  std::vector<PieceSet> runs;
  for (Packed& run : Packer(bundles, pools, fits).search()) runs.push_back(std::move(run.pieces));
  std::ranges::sort(runs);
  return runs;
}

}  // namespace pmucat::fitting
