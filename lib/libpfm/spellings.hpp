// How libpfm writes its events in `fstr`: data/libpfm/spellings.txt.
#pragma once

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lib/libpfm/events.hpp"

namespace pmucat::libpfm {

/// The keys of the modifiers in an `fstr`, in order, for each `pfm_os_t`.
using Form = std::array<std::vector<std::string_view>, 3>;

/// Of an event or a umask.
struct Spelling {
  std::string_view name;
  std::string_view equivalent;  ///< The words that libpfm writes in its place, if any
  const Form* form = nullptr;   ///< Null for a umask that has its event's
  bool precise = false;
  bool is_default = false;
  bool needs_another_umask = false;
  bool edge_needs_threshold = false;
  std::vector<std::string_view> beside;  ///< The default umasks that may be added beside this one
  std::vector<std::string_view> fixed;   ///< The modifiers that may have no other value, such as "c=4"
};

struct EventSpelling : Spelling {
  std::vector<Spelling> umasks;  ///< In libpfm's order

  /// Takes any case; null if there is none.
  [[nodiscard]] const Spelling* find_umask(std::string_view umask) const;
};

using Spellings = std::unordered_map<std::string_view, EventSpelling, NameHash, SameName>;

// `pmu` is libpfm's name without an instance's number. A PMU that libpfm lacks has no spellings.
[[nodiscard]] Spellings read_spellings(std::string_view pmu);
[[nodiscard]] int count_spellings(std::string_view pmu);

/// The file's content.
[[nodiscard]] std::string_view spellings_text();

}  // namespace pmucat::libpfm
