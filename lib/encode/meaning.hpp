#pragma once

#include <optional>

#include "lib/encode/generic.hpp"
#include "lib/machine/pmu.hpp"

namespace pmucat::encode {

/// What a name means on one PMU: a table's entry, a sysfs alias or a generic event. With none, just the PMU.
struct Meaning {
  const machine::Pmu* pmu = nullptr;
  const catalog::Name* name = nullptr;
  const catalog::Entry* entry = nullptr;
  const machine::Alias* alias = nullptr;
  std::optional<Generic> generic;

  [[nodiscard]] bool names_event() const { return entry != nullptr || alias != nullptr || generic; }
  [[nodiscard]] bool is_from(catalog::Origin origin) const {
    return entry != nullptr && pmu->catalog.traits_of(*entry).origin == origin;
  }
};

/// The vendor's table comes first, then the driver's aliases, then libpfm's names.
/// `name` is the catalogue's row for `text`, or null.
[[nodiscard]] inline Meaning meaning_on(const machine::Pmu& pmu, std::string_view text, const catalog::Name* name) {
  const Meaning in_table{&pmu, name, name != nullptr ? pmu.find(*name) : nullptr};
  if (in_table.is_from(catalog::Origin::vendor)) return in_table;
  const machine::Alias* alias = pmu.find_alias(text);
  return alias != nullptr ? Meaning{.pmu = &pmu, .alias = alias} : in_table;
}

}  // namespace pmucat::encode
