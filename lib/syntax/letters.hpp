// perf's one-letter modifiers. A new flag needs a row here, a member of Encoding, and its name in lib/members.
#pragma once

#include <pmucat/encoding.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace pmucat::syntax {

enum Flag : std::uint16_t {
  user = 1 << 0,
  kernel = 1 << 1,
  hypervisor = 1 << 2,
  precise_max = 1 << 3,
  guest = 1 << 4,
  host = 1 << 5,
  not_idle = 1 << 6,
  sample_read = 1 << 7,
  pinned = 1 << 8,
  weak_group = 1 << 9,
  exclusive = 1 << 10,
  bpf_counter = 1 << 11,
  dont_regroup = 1 << 12,
  percore = 1 << 13,  ///< A term, with no letter
};

/// For a level or a mode, `member` is the one that leaves it out.
struct Letter {
  char letter;
  Flag flag;
  bool Encoding::* member;
};

/// In the order of the flags.
inline constexpr Letter letters[] = {
    {'u', user, &Encoding::exclude_user},
    {'k', kernel, &Encoding::exclude_kernel},
    {'h', hypervisor, &Encoding::exclude_hv},
    {'P', precise_max, &Encoding::precise_max},
    {'G', guest, &Encoding::exclude_guest},
    {'H', host, &Encoding::exclude_host},
    {'I', not_idle, &Encoding::exclude_idle},
    {'S', sample_read, &Encoding::sample_read},
    {'D', pinned, &Encoding::pinned},
    {'W', weak_group, &Encoding::weak_group},
    {'e', exclusive, &Encoding::exclusive},
    {'b', bpf_counter, &Encoding::bpf_counter},
    {'X', dont_regroup, &Encoding::dont_regroup},
};

/// The flags' letters, `p` for a precise level, and `R`, which has no encoding.
[[nodiscard]] inline bool is_perf_letter(char letter) {
  static constexpr auto all = [] {
    std::array<bool, 256> set{};
    for (const Letter& row : letters) set[row.letter] = true;
    set['p'] = set['R'] = true;
    return set;
  }();
  return all[static_cast<unsigned char>(letter)];
}

/// Whether a word could be perf's modifiers, such as `upp`.
[[nodiscard]] inline bool is_perf_letters(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_perf_letter);
}

}  // namespace pmucat::syntax
