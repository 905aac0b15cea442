// Looks names up, in a catalogue and on a machine's PMUs.
#pragma once

#include <algorithm>

#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

/// The catalogue's row for the words as one name; null if there is none.
[[nodiscard]] const catalog::Name* find_name(const catalog::Catalog& catalog, syntax::Words words);

/// The catalogue's row for `family.umask`; null if there is none.
[[nodiscard]] inline const catalog::Name* find_umask(const catalog::Catalog& catalog, std::string_view family,
                                                     std::string_view umask) {
  if ((catalog::letter_bit(umask) & ~catalog.letter_umasks) != 0) return nullptr;
  std::array<char, catalog::max_name_length> name;
  if (umask.empty() || family.size() + 1 + umask.size() > name.size()) return nullptr;
  char* end = std::ranges::copy(family, name.data()).out;
  *end++ = '.';
  return catalog.find({name.data(), std::ranges::copy(umask, end).out});
}

/// Whether some vendor's table has the name, and not only libpfm or a driver.
[[nodiscard]] bool is_vendors(const catalog::Catalog& catalog, const catalog::Name& name);

[[nodiscard]] std::size_t words_that_fit_a_name(syntax::Words chain);

/// How many of a chain's first words make the longest name that a vendor gives any built-in model; 0 if none do.
[[nodiscard]] std::size_t longest_vendor_name(syntax::Words chain);

/// The catalogue's names that start with `family.`, whichever PMUs have them.
[[nodiscard]] std::span<const catalog::Name> names_in_family(const machine::Pmu& pmu, std::string_view family);

/// What is searched for in a family, for `Pmu::search_once`. Lower numbers stand for an event code and umask.
enum FamilyQuestion : std::uint64_t { any_member = 1 << 16, typical_member };

/// The names of the PMU's events that start with `family.`.
[[nodiscard]] std::vector<const catalog::Name*> family_on(const machine::Pmu& pmu, std::string_view family);
[[nodiscard]] bool has_family(const machine::Pmu& pmu, std::string_view family);

[[nodiscard]] bool any_pmu_has(const machine::System& system, const catalog::Name& name);

/// A name that the vendor gives on some PMUs does not spread to those where only libpfm has it.
void prefer_vendors(Targets& targets);

/// Whether a vendor's table has the name and it is written with a capital, as s390's `INSTRUCTIONS` is. It is then no
/// generic event. `name` is the catalogue's row for `text`, or null.
[[nodiscard]] bool is_vendors_spelling(const machine::System& system, std::string_view text, const catalog::Name* name);

// A bare name means the first of these three that it is. `name` is the catalogue's row for `text`, or null.

[[nodiscard]] std::optional<machine::Generic> find_generic_event(const machine::System& system, std::string_view text,
                                                                 const catalog::Name* name);
void add_generic_targets(const machine::System& system, machine::Generic generic, Targets& targets);

/// An event or alias of the core PMUs, or else an event in the tables of the others.
void add_named_targets(const machine::System& system, std::string_view text, const catalog::Name* name,
                       Targets& targets);

/// An alias of the PMUs that are not a core's. This reads the folders of them all.
void add_other_alias_targets(const machine::System& system, std::string_view text, Targets& targets);

}  // namespace pmucat::encode
