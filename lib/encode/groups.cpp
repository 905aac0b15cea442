#include "lib/encode/emit.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pmucat::encode {
namespace {

bool needs_own_pmu(const Encoding& encoding) { return encoding.core || encoding.cpu_wide; }

/// The part of a group that counts on one PMU.
struct Share {
  std::size_t events = 0;  ///< How many of the first events that need a PMU are all on this one
  std::size_t size = 0;    ///< Of its encodings, less those that every share gets
  std::size_t leader = 0;  ///< Its place in the output
  std::size_t next = 0;    ///< The place of its next member
  bool has_room = false;
};
using Shares = std::map<std::string_view, Share>;

Error on_another_pmu(const Encoding& member, std::string_view earlier) {
  return {Code::conflict,
          "a group counts on one PMU, and this event is on " + std::string(member.pmu) +
              " while those before it are on " + std::string(earlier) + "; give it a group of its own",
          member.span};
}

/// Counts the members of each PMU. At least one PMU must have every event that needs one.
Result<void> count_shares(std::span<const Encoding> members, Shares& shares) {
  std::string_view common;
  for (std::size_t i = 0, events = 0; i < members.size();) {
    const Encoding* first = nullptr;
    bool shared = false;
    for (const std::size_t event = members[i].event_index; i < members.size() && members[i].event_index == event; ++i) {
      if (!needs_own_pmu(members[i])) continue;
      if (first == nullptr) first = &members[i];
      Share& share = shares[members[i].pmu];
      ++share.size;
      if (share.events != events) continue;
      ++share.events;
      if (!std::exchange(shared, true)) common = members[i].pmu;
    }
    if (first != nullptr && !shared) return on_another_pmu(*first, common);
    events += shared ? 1 : 0;
  }
  return {};
}

Result<void> place(const Encoding& member, const Request& flags, Share& share, Encodings& out) {
  Encoding& placed = out[share.next] = member;
  placed.leader_index = share.leader;
  if (share.next++ == share.leader) {
    placed.pinned |= (flags.on & Flag::pinned) != 0;
    placed.exclusive |= (flags.on & Flag::exclusive) != 0;
  } else if (member.pinned || member.exclusive) {
    return Error{Code::conflict, "only a group's leader may be pinned or exclusive; put the modifier after the '}'",
                 member.span};
  }
  return {};
}

}  // namespace

Result<void> form_groups(std::span<const Encoding> all, const Request& flags, Encodings& out) {
  Shares shares;
  if (auto done = count_shares(all, shares); !done) return done;
  const std::size_t everywhere = all.size() - std::ranges::count_if(all, needs_own_pmu);
  // The groups come in the order in which the members name their PMUs.
  for (const Encoding& member : all) {
    if (!needs_own_pmu(member) && everywhere < all.size()) continue;
    Share& share = shares[needs_own_pmu(member) ? member.pmu : ""];
    if (std::exchange(share.has_room, true)) continue;
    share.next = share.leader = out.size();
    if (out.size() + share.size + everywhere > most_encodings) return too_many_encodings(member.span);
    for (std::size_t i = 0; i < share.size + everywhere; ++i) out.emplace_back(member);
  }
  for (const Encoding& member : all) {
    const auto first = needs_own_pmu(member) ? shares.find(member.pmu) : shares.begin();
    const auto last = needs_own_pmu(member) ? std::next(first) : shares.end();
    for (auto share = first; share != last; ++share) {
      if (auto done = place(member, flags, share->second, out); !done) return done;
    }
  }
  return {};
}

}  // namespace pmucat::encode
