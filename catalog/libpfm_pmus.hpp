// libpfm's PMUs and uncore modifiers, for the models that are compiled in: the rows of pmus.json and modifiers.json in
// data/libpfm. They refer to models and PMUs by name, so they hold for tables that are loaded at run time too.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "catalog/schema.hpp"

namespace pmucat::catalog {

/// One of libpfm's PMUs, or several instances that it numbers in a row. Several rows may have one name.
struct LibpfmPmu {
  Text name;    ///< Less any instance number: "skx", "skx_unc_imc"
  Text models;  ///< Space-separated
  /// The kernel's name, less any instance number: "cpu_atom", "uncore_imc_". Empty for each of the model's core PMUs.
  Text pmu;
  Text ids;              ///< If two PMUs have one model, a regex for the CPU ids that have the second; otherwise empty
  std::uint16_t number;  ///< The `pfm_pmu_t` of the first instance
  std::uint8_t first_instance;
  std::uint8_t instances;  ///< 0 if the names have no number
  std::uint16_t general_counters;
  std::uint16_t fixed_counters;
  bool uncore;     ///< PFM_PMU_TYPE_UNCORE, not PFM_PMU_TYPE_CORE
  bool own_names;  ///< The tables have its events as `NAME.EVENT`, since `EVENT` may mean something else there
  bool no_levels;  ///< A core PMU that cannot leave out a privilege level
};

/// What a modifier means on a PMU that is no core PMU. The first row that applies is taken.
struct LibpfmModifier {
  Text key;
  Text models;         ///< Space-separated; empty for any
  Text pmu;            ///< As a table names it; empty for any
  Text field;          ///< The row applies only to a PMU that has it
  std::uint64_t part;  ///< The bits of the field that take the value
  /// The row applies only to events with `config & mask == value`.
  std::uint64_t mask, value;
  Text enables;  ///< A field that has to be set for the value to count, if any
  std::uint64_t enabling_bit;
  Text replaces;  ///< A field that is cleared, unless the string sets it too
};

struct LibpfmPmus {
  std::span<const LibpfmPmu> pmus;
  std::span<const LibpfmModifier> modifiers;
  const char* strings;

  [[nodiscard]] std::string_view text(Text offset) const { return strings + offset; }
};

[[nodiscard]] LibpfmPmus builtin_libpfm_pmus();

}  // namespace pmucat::catalog
