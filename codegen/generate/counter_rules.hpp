// Packs the rules that the library reads at run time.
#pragma once

#include <string>
#include <vector>

#include "catalog/counter_rules.hpp"
#include "codegen/tables/rules.hpp"

namespace pmucat::codegen {

/// Owns what a catalog::CounterRules points to.
struct PackedCounterRules {
  std::vector<catalog::CounterRule> rows;
  std::vector<catalog::GenericCode> generic_codes;
  std::string strings;
  std::vector<catalog::Range> of_table;
  std::vector<std::uint16_t> chosen;
};

/// Also chooses the rules of each table of `catalog`. Throws BadFile if a rule is malformed.
[[nodiscard]] PackedCounterRules pack_counter_rules(const Rules& rules, const catalog::Catalog& catalog);

}  // namespace pmucat::codegen
