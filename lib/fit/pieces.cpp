#include "lib/fit/pieces.hpp"

#include <algorithm>

namespace pmucat::fitting {
namespace {

using Role = Piece::Role;

bool in_same_braces(const WrittenEvent& one, const WrittenEvent& other) {
  return !one.is_added() && !other.is_added() && one.group == other.group;
}

/// The kernel wants one CPU for a group and one PMU, and a string has one set of modifiers after its braces.
std::string family_of(const WrittenEvent& event) {
  const Encoding& first = *event.encodings.front();
  std::string family(event.group_modifiers);
  family.append("/").append(first.cpu ? std::to_string(*first.cpu) : std::string(first.cpu_list));
  for (const Encoding* encoding : event.encodings) {
    if (!encoding->core) family.append("/").append(encoding->pmu);
  }
  return family;
}

std::uint64_t core_types_of(const GroupJudge& judge, const Members& members) {
  std::uint64_t types = 0;
  std::uint64_t bit = 1;
  for (const GroupJudge::OnPmu& on : judge.pmus()) {
    if (!on.pmu->core) continue;
    const auto is_elsewhere = [&](std::size_t member) {
      return judge.events()[member].encodings.front()->core && !on.best.of_event[member];
    };
    if (std::ranges::none_of(members, is_elsewhere)) types |= bit;
    bit <<= 1;
  }
  const bool no_core_pmu = bit == 1;
  return no_core_pmu ? 1 : types;
}

/// Only a leader may be written with `:D` or `:e`, and `acr_mask` names events by their places in the group.
bool order_is_fixed(const GroupJudge& judge, const Members& members) {
  const WrittenEvent& first = judge.events()[members.front()];
  const bool marked = first.encodings.front()->pinned || first.encodings.front()->exclusive;
  if (marked && first.group_modifiers.find_first_of("De") == std::string_view::npos) return true;
  return std::ranges::any_of(members, [&](std::size_t member) { return judge.reloads(member); });
}

bool asks_for_own_group(const WrittenEvent& event) {
  return std::ranges::any_of(event.encodings, [](const Encoding* encoding) {
    return encoding->pinned || encoding->exclusive || encoding->dont_regroup || encoding->sample_read;
  });
}

Piece piece_of(const GroupJudge& judge, Members members) {
  const std::span<const WrittenEvent> events = judge.events();
  const auto any = [&](auto has) { return std::ranges::any_of(members, has); };
  const auto leads = [&](std::size_t member) { return judge.is_followed(member); };
  const bool fixed = order_is_fixed(judge, members);
  Piece piece{.core_types = core_types_of(judge, members)};
  if (!fixed && any([&](std::size_t member) { return judge.follows(member); })) {
    piece.role = Role::follows;
    std::ranges::stable_partition(members, leads);
  }
  if (leads(members.front())) piece.role = Role::leads;

  // A software event in a group would count only while the group is on its core type.
  const auto hardware = std::ranges::find_if(members, [&](std::size_t at) { return !events[at].joins_any_group(); });
  if (hardware != members.end()) piece.family = family_of(events[*hardware]);
  piece.closed = fixed || hardware == members.end() || (members.size() > 1 && piece.role == Role::neither) ||
                 any([&](std::size_t member) { return asks_for_own_group(events[member]); });
  piece.events = std::move(members);
  return piece;
}

/// `:W` lets braces fall apart if their events are too many.
bool falls_apart(const GroupJudge& judge, const Piece& piece) {
  if (!judge.events()[piece.events.front()].encodings.front()->weak_group) return false;
  return judge.verdict(piece.events).fits != Fits::yes;
}

/// Leaders start their groups first. A closed piece must then find its leader while that is still alone.
int turn_of(const Piece& piece) {
  if (piece.role == Role::leads) return 0;
  return piece.role == Role::follows && piece.closed ? 1 : 2;
}

/// A group while it forms.
struct Forming {
  const Piece* first;
  std::uint64_t core_types;
  bool closed;

  [[nodiscard]] bool admits(const Piece& piece, std::size_t size) const {
    if (closed || (core_types & piece.core_types) == 0 || first->family != piece.family) return false;
    return !piece.closed || (piece.role == Role::follows && first->role == Role::leads && size == 1);
  }
};

}  // namespace

std::vector<Piece> pieces_of(const GroupJudge& judge, Braces braces) {
  const std::span<const WrittenEvent> events = judge.events();
  std::vector<Piece> pieces;
  for (std::size_t next = 0; next < events.size();) {
    Members members{next++};
    while (braces == Braces::keep && next < events.size() && in_same_braces(events[next - 1], events[next]))
      members.push_back(next++);
    Piece piece = piece_of(judge, members);
    if (falls_apart(judge, piece)) {
      for (const std::size_t member : members) pieces.push_back(piece_of(judge, {member}));
    } else {
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

std::vector<Members> groups_of(std::span<const Piece> pieces, const PieceSet& chosen) {
  std::vector<Members> groups;
  std::vector<Forming> forming;
  for (const int turn : {0, 1, 2}) {
    for (const std::size_t index : chosen) {
      const Piece& piece = pieces[index];
      if (turn_of(piece) != turn) continue;
      std::size_t at = 0;
      while (at < groups.size() && !forming[at].admits(piece, groups[at].size())) ++at;
      if (at == groups.size()) {
        groups.emplace_back();
        forming.push_back({&piece, piece.core_types, false});
      }
      groups[at].insert(groups[at].end(), piece.events.begin(), piece.events.end());
      forming[at].core_types &= piece.core_types;
      forming[at].closed = piece.closed;
    }
  }
  return groups;
}

}  // namespace pmucat::fitting
