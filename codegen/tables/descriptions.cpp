#include "codegen/tables/sources.hpp"

#include <unordered_map>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/traits.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// Only the core types of a hybrid CPU share names.
std::string description_key(std::string_view name, std::string_view unit_or_pmu) {
  return concat({catalog::folded(name), " ", unit_or_pmu.starts_with("cpu_") ? unit_or_pmu : ""});
}

void describe(Model& model, const Listing& listing) {
  std::unordered_map<std::string, std::string> texts;
  for (const EventFile& file : listing.read()) {
    for (const Record& record : file.records) {
      texts.emplace(description_key(record["EventName"], record["Unit"]), description_of(record));
    }
  }
  for (Table& table : model.tables) {
    for (TableEvent& event : table.events) {
      const auto text = texts.find(description_key(event.name, table.pmu));
      if (event.description.empty() && text != texts.end()) event.description = text->second;
    }
  }
}

}  // namespace

void add_descriptions(std::span<Model> models, std::span<const Listing> listings) {
  for (Model& model : models) {
    for (const Listing& listing : listings) {
      const Model& other = listing.model;
      if (other.soc == model.soc && catalog::lists_name(concat({other.name, " ", other.other_names}), model.name)) {
        describe(model, listing);
      }
    }
  }
}

}  // namespace pmucat::codegen
