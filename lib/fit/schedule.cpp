#include "lib/fit/schedule.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "lib/fit/leaders.hpp"
#include "lib/fit/pools.hpp"

namespace pmucat::fitting {
namespace {

class Scheduler {
 public:
  Scheduler(const GroupJudge& judge, Braces braces)
      : judge_(judge), pieces_(pieces_of(judge, braces)), piece_of_(judge.events().size()), needs_(pieces_.size()) {
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      for (const std::size_t event : pieces_[piece].events) piece_of_[event] = piece;
    }
  }

  Schedule make(const ScheduleOptions& options) && {
    for (const std::size_t event : options.repeat) {
      if (const PieceSet& need = need_of(piece_of_[event]); !need.empty()) repeated_ = need;
    }
    const auto surely_fit = [&](const PieceSet& run) { return fits(run); };
    for (const PieceSet& run : pack(bundles_for(options.sets), pools_of(judge_, pieces_, repeated_), surely_fit))
      result_.runs.push_back(groups_in(run));
    return std::move(result_);
  }

 private:
  [[nodiscard]] const WrittenEvent& first_event(std::size_t piece) const {
    return judge_.events()[pieces_[piece].events.front()];
  }

  /// Whether `braces` start with the same event as the lone leader `piece`. The PMU has one counter for both.
  [[nodiscard]] bool stands_in_for(std::size_t braces, std::size_t piece) const {
    const Encoding& own = *first_event(braces).encodings.front();
    const Encoding& repeated = *first_event(piece).encodings.front();
    return pieces_[braces].events.size() > 1 && pieces_[braces].role == Piece::Role::leads &&
           pieces_[braces].family == pieces_[piece].family && own.config == repeated.config &&
           same_levels(own, repeated);
  }

  [[nodiscard]] std::vector<Members> groups_in(const PieceSet& run) const {
    PieceSet needed = run;
    for (const std::size_t piece : repeated_) {
      if (pieces_[piece].role != Piece::Role::leads || pieces_[piece].events.size() > 1) continue;
      if (std::ranges::any_of(run, [&](std::size_t other) { return stands_in_for(other, piece); }))
        std::erase(needed, piece);
    }
    return groups_of(pieces_, needed);
  }

  [[nodiscard]] RunVerdict verdict(const PieceSet& run) const { return judge_.run_verdict(groups_in(run)); }

  /// It allows no doubt that another plan could avoid.
  [[nodiscard]] bool fits(const PieceSet& run) const {
    const RunVerdict found = verdict(run);
    return found.fits != Fits::no &&
           std::ranges::all_of(found.in_doubt, [&](const Members& events) { return unavoidable_.contains(events); });
  }

  /// The pieces that may lead `piece`: the user's own before an added one, and the smallest first.
  [[nodiscard]] std::vector<std::size_t> leaders_for(std::size_t piece) const {
    const auto follows = [&](std::size_t event) { return judge_.follows(event); };
    const WrittenEvent& follower = judge_.events()[*std::ranges::find_if(pieces_[piece].events, follows)];
    std::vector<std::size_t> leaders;
    for (std::size_t other = 0; other < pieces_.size(); ++other) {
      if (pieces_[other].role == Piece::Role::leads && pieces_[other].family == pieces_[piece].family)
        leaders.push_back(other);
    }
    const auto differs = [&](std::size_t leader) {
      return !same_levels(*first_event(leader).encodings.front(), *follower.encodings.front());
    };
    // Only topdown metrics get added leaders, and with another leader's levels they would count something else.
    if (!leaders.empty() && first_event(leaders.back()).is_added()) std::erase_if(leaders, differs);
    std::ranges::stable_sort(leaders, {}, [&](std::size_t leader) {
      return std::tuple(!std::ranges::binary_search(repeated_, leader), first_event(leader).is_added(),
                        pieces_[leader].events.size());
    });
    return leaders;
  }

  /// The least that a run with the piece must have: the repeated pieces, and a leader. Empty if no run can have it.
  const PieceSet& need_of(std::size_t piece) {
    std::optional<PieceSet>& need = needs_[piece];
    if (need) return *need;
    const PieceSet alone = united(repeated_, {piece});
    std::vector<PieceSet> choices;
    const bool follows = pieces_[piece].role == Piece::Role::follows;
    for (const std::size_t leader : follows ? leaders_for(piece) : PieceSet())
      choices.push_back(united(alone, {leader}));
    // The last choice gives the reason for a failure. An added leader always suits, so with one it says the most.
    if (choices.empty() || !first_event(choices.back().back()).is_added()) choices.push_back(alone);

    RunVerdict found;
    for (const PieceSet& choice : choices) {
      found = verdict(choice);
      if (found.fits == Fits::no) continue;
      if (result_.doubt.empty()) result_.doubt = found.reason;
      unavoidable_.insert(found.in_doubt.begin(), found.in_doubt.end());
      return need.emplace(choice);
    }
    result_.left_out.push_back({pieces_[piece].events, found.reason});
    return need.emplace();
  }

  /// Each set that fits, and each piece that is in no such set.
  std::vector<PieceSet> bundles_for(const std::vector<Members>& sets) {
    std::set<PieceSet> bundles;
    PieceSet covered;
    for (const Members& set : sets) {
      PieceSet bundle = repeated_;
      for (const std::size_t event : set) bundle = united(bundle, need_of(piece_of_[event]));
      if (bundle.empty() || !fits(bundle)) continue;
      covered = united(covered, bundle);
      bundles.insert(std::move(bundle));
    }
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      if (first_event(piece).is_added() || std::ranges::binary_search(covered, piece)) continue;
      if (const PieceSet& need = need_of(piece); !need.empty()) bundles.insert(united(repeated_, need));
    }
    return {bundles.begin(), bundles.end()};
  }

  const GroupJudge& judge_;
  std::vector<Piece> pieces_;
  std::vector<std::size_t> piece_of_;           ///< For each event
  std::vector<std::optional<PieceSet>> needs_;  ///< What `need_of` has found so far
  PieceSet repeated_;
  std::set<Members> unavoidable_;  ///< Events on one PMU that are in doubt, though no fewer would do
  Schedule result_;
};

}  // namespace

Schedule schedule(const GroupJudge& judge, const ScheduleOptions& options) {
  return Scheduler(judge, options.braces).make(options);
}

}  // namespace pmucat::fitting
