// Reads a row of the compiled-in catalogue without the encoder.
#pragma once

#include <pmucat/detail/field.hpp>

#include <optional>
#include <stdexcept>
#include <string>

#include "catalog/cpu.hpp"

namespace pmucat::catalog {

inline const Table& table_of(std::string_view model, std::string_view pmu) {
  for (const Table& table : builtin().tables) {
    if (builtin().text(builtin().models[table.model].name) == model && builtin().text(table.pmu) == pmu) return table;
  }
  throw std::out_of_range(std::string(pmu));
}

inline Entry entry_of(std::string_view model, std::string_view pmu, std::string_view event) {
  const Name* name = builtin().find(event);
  const Entry* entry = name != nullptr ? builtin().find(*name, table_of(model, pmu)) : nullptr;
  if (entry == nullptr) throw std::out_of_range(std::string(event));
  return *entry;
}

/// Empty if a term is missing from the layout, does not fit, or shares bits with another field of the recipe.
inline std::optional<detail::Config> config_of(Entry entry) {
  detail::Config config{};
  detail::Config taken{};
  for (const Term term : builtin().recipe_of(entry)) {
    detail::Field field = term.term < config_words ? detail::Field{~std::uint64_t{0}, term.term} : detail::Field{};
    for (const LayoutField& known : builtin().fields_of(builtin().tables[entry.table])) {
      if (known.term == term.term) field = {known.mask, known.word};
    }
    if ((taken[field.word] & field.mask) != 0 || !deposit(field, term.value, config)) return std::nullopt;
    taken[field.word] |= field.mask;
  }
  return config;
}

}  // namespace pmucat::catalog
