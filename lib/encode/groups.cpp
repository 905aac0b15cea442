// The kernel schedules a group on one PMU. Events that belong to none, such as software events, may join any group.
#include <algorithm>
#include <vector>

#include "lib/encode/encode.hpp"

namespace pmucat::encode {
namespace {

using Names = std::vector<std::string_view>;

bool needs_own_pmu(const Encoding& encoding) { return encoding.core || encoding.cpu_wide; }

Names pmus_of(std::span<const Encoding> encodings) {
  Names pmus;
  for (const Encoding& encoding : encodings) {
    if (needs_own_pmu(encoding) && std::ranges::find(pmus, encoding.pmu) == pmus.end()) pmus.push_back(encoding.pmu);
  }
  return pmus;
}

/// Some PMU must be able to take every event.
Result<void> check_one_pmu(std::span<const Encoding> members, std::span<const std::size_t> ends) {
  Names shared;
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    const auto event = members.subspan(begin, end - begin);
    begin = end;
    const Names own = pmus_of(event);
    if (own.empty()) continue;
    Names kept;
    std::ranges::copy_if(own, std::back_inserter(kept),
                         [&](std::string_view pmu) { return shared.empty() || std::ranges::count(shared, pmu) != 0; });
    if (kept.empty()) {
      return Error{Code::conflict,
                   "a group counts on one PMU, and this event is on " + std::string(own.front()) +
                       " while those before it are on " + std::string(shared.front()) + "; give it a group of its own",
                   event.front().span};
    }
    shared = std::move(kept);
  }
  return {};
}

}  // namespace

Result<void> form_groups(const Encodings& members, std::span<const std::size_t> ends, const Request& flags,
                         Encodings& out) {
  const std::span<const Encoding> all(members.data(), members.size());
  if (auto done = check_one_pmu(all, ends); !done) return done;
  Names pmus = pmus_of(all);
  if (pmus.empty()) pmus.emplace_back();
  for (const std::string_view pmu : pmus) {
    const std::size_t leader = out.size();
    for (const Encoding& member : all) {
      if (needs_own_pmu(member) && member.pmu != pmu) continue;
      if (out.size() > leader && (member.pinned || member.exclusive)) {
        return Error{Code::conflict, "only a group's leader may be pinned or exclusive; put the modifier after the '}'",
                     member.span};
      }
      if (out.size() == most_encodings) return too_many_encodings(member.span);
      out.emplace_back(member).leader_index = leader;
    }
    out[leader].pinned |= (flags.on & pinned) != 0;
    out[leader].exclusive |= (flags.on & exclusive) != 0;
  }
  return {};
}

}  // namespace pmucat::encode
