#include "lib/fit/pools.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace pmucat::fitting {
namespace {

std::uint64_t reach_of(const Demand& demand) {
  std::uint64_t counters = demand.counters;
  for (const Demand& alternative : demand.alternatives) counters |= alternative.counters;
  return counters;
}

int taken_from(std::uint64_t counters, const Demand& demand) {
  // An event that is in doubt shares its PMU with no other.
  if (demand.doubt != nullptr) return std::popcount(counters);
  if (demand.needs_no_counter || (reach_of(demand) & ~counters) != 0) return 0;
  return demand.pair && (demand.counters & ~all_general) == 0 ? 2 : 1;
}

class PoolMaker {
 public:
  PoolMaker(const GroupJudge& judge, std::span<const Piece> pieces, const PieceSet& repeated)
      : judge_(judge), pieces_(pieces), repeated_(repeated) {
    pools.shares.resize(pieces.size());
  }

  /// For one instance of the PMU.
  void add_pools_of(const GroupJudge::PmuDemands& demands, const machine::Pmu* instance) {
    std::set<std::uint64_t> masks;
    std::uint64_t all = 0;
    std::map<std::string_view, std::uint64_t> registers;
    for (const std::optional<Demand>& demand : demands.of_event) {
      if (!demand || demand->needs_no_counter) continue;
      masks.insert(reach_of(*demand));
      all |= reach_of(*demand);
      for (const RegisterNeed& need : demand->registers) registers[need.kind] |= need.registers;
    }
    masks.insert(all);
    masks.erase(0);
    for (const std::uint64_t mask : masks) {
      const int room = std::popcount(mask) - (demands.watchdog ? taken_from(mask, *demands.watchdog) : 0);
      add_pool(demands, instance, room, [&](const Demand& demand) { return taken_from(mask, demand); });
    }
    for (const auto& entry : registers) {
      // Events with one value share a register, so only the first of them is charged.
      std::set<std::uint64_t> values;
      add_pool(demands, instance, std::popcount(entry.second), [&](const Demand& demand) {
        const auto need = std::ranges::find(demand.registers, entry.first, &RegisterNeed::kind);
        return need != demand.registers.end() && values.insert(need->value).second ? 1 : 0;
      });
    }
  }

  Pools pools;

 private:
  template <typename Taken>
  void add_pool(const GroupJudge::PmuDemands& demands, const machine::Pmu* instance, int room, Taken taken_by) {
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      int amount = 0;
      for (const std::size_t event : pieces_[piece].events) {
        if (demands.of_event[event] && judge_.events()[event].reaches(instance))
          amount += taken_by(*demands.of_event[event]);
      }
      if (std::ranges::binary_search(repeated_, piece)) {
        room -= amount;
      } else if (amount != 0) {
        pools.shares[piece].push_back({pools.room.size(), amount});
      }
    }
    pools.room.push_back(std::max(room, 1));
  }

  const GroupJudge& judge_;
  std::span<const Piece> pieces_;
  const PieceSet& repeated_;
};

}  // namespace

Pools pools_of(const GroupJudge& judge, std::span<const Piece> pieces, const PieceSet& repeated) {
  PoolMaker maker(judge, pieces, repeated);
  for (const GroupJudge::OnPmu& on : judge.pmus()) {
    for (const machine::Pmu* instance : on.instances) maker.add_pools_of(on.worst, instance);
  }
  return std::move(maker.pools);
}

}  // namespace pmucat::fitting
