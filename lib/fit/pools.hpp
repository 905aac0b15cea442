// A rough account of what pieces need. It rules out most runs without placing a single event.
#pragma once

#include <vector>

#include "lib/fit/pieces.hpp"

#include <functional>

namespace pmucat::fitting {

/// A pool is a set of counters or shared registers on one PMU. An event that can use no others takes from it.
struct Pools {
  struct Share {
    std::size_t pool;
    int amount;
  };

  std::vector<int> room;                   ///< In each pool, after the watchdog and the repeated pieces; at least 1
  std::vector<std::vector<Share>> shares;  ///< Of each piece. A repeated one has none
};

/// In the worst case.
[[nodiscard]] Pools pools_of(const GroupJudge& judge, std::span<const Piece> pieces, const PieceSet& repeated);

// The search for few runs: bin packing in which the items may overlap.

[[nodiscard]] PieceSet united(const PieceSet& one, const PieceSet& other);

/// Gives runs such that each bundle lies wholly in one, and `fits` holds for each. It must hold for every bundle.
/// The search does a bounded amount of work, so fewer runs may do.
[[nodiscard]] std::vector<PieceSet> pack(std::span<const PieceSet> bundles, const Pools& pools,
                                         const std::function<bool(const PieceSet&)>& fits);

}  // namespace pmucat::fitting
