// From whatever a user calls a CPU to its model.
#pragma once

#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"

namespace pmucat::catalog {

struct Cpu {
  const Model* model = nullptr;
  const CpuRule* rule = nullptr;  ///< Null unless an id chose the model
};

/// The CPU that has this name, other name, libpfm name, id or common name. Case is ignored, and in a name so are
/// spaces, hyphens, underscores and the maker's name at its start. There is no model if no table has the CPU, or if the
/// text stands for several: an ambiguous name, or an id that lacks a stepping where steppings tell two models apart.
[[nodiscard]] Cpu find_cpu(const Catalog& catalog, std::string_view name_or_id);

/// The model of `find_cpu`.
[[nodiscard]] const Model* find_model(const Catalog& catalog, std::string_view name_or_id);

/// `find_model`, or else the system on a chip that has this name.
[[nodiscard]] const Model* find_model_or_soc(const Catalog& catalog, std::string_view name_or_id);

/// The names or ids that a common name stands for, whether or not a table has them; none if it is no common name.
[[nodiscard]] std::vector<std::string_view> meanings_of(const Catalog& catalog, std::string_view name);

/// For each of the catalogue's models, all the names besides its own that lead to it.
[[nodiscard]] std::vector<std::vector<std::string_view>> other_names_by_model(const Catalog& catalog);

}  // namespace pmucat::catalog
