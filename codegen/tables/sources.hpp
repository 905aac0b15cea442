// Several sources of tables, taken as one.
#pragma once

#include <string>
#include <vector>

#include "codegen/tables/rules.hpp"
#include "codegen/tables/source.hpp"

#include <span>

namespace pmucat::codegen {

/// Whether the path has whole models, as a tree does, and not events to add to a model.
[[nodiscard]] bool is_source(const std::string& path);

/// The models of a tree in any format, with the names that the rules give them.
[[nodiscard]] std::vector<Listing> list_source(const std::string& folder, const Rules& rules,
                                               const Warn& warn = refuse);

/// Adds a later source. Its models replace those of the same name, and their ids come before all earlier ones.
/// The result is sorted: CPUs by architecture and name, then the systems on a chip.
void overlay(std::vector<Listing>& listings, std::vector<Listing> later);

/// The listings' models, which have names and ids and no tables yet.
[[nodiscard]] std::vector<Model> without_tables(std::span<const Listing> listings);

// The vendors' prose for events that came without it.

/// Gives each event that has no description the one that `listings` have for its model, core type and name.
void add_descriptions(std::span<Model> models, std::span<const Listing> listings);

}  // namespace pmucat::codegen
