// The only file of the library that links the descriptions.
#include <algorithm>

#include "lib/explore/list.hpp"
#include "lib/os/files.hpp"

namespace pmucat {
namespace {

std::string_view description_in(const catalog::Descriptions& all, const catalog::Catalog& catalog,
                                const catalog::Entry& entry) {
  return all.offsets.empty() ? "" : all.text + all.offsets[&entry - catalog.entries.data()];
}

std::pair<std::string_view, std::string_view> model_and_pmu(const catalog::Catalog& catalog, catalog::Entry entry) {
  const catalog::Table& table = catalog.tables[entry.table];
  return {catalog.text(catalog.models[table.model].name), catalog.text(table.pmu)};
}

/// A catalogue that was loaded at run time has no descriptions for the events that it copied from the built-in one.
}  // namespace

std::string_view explore::description_of(const machine::PmuEvent& meaning) {
  const catalog::Catalog& own = meaning.pmu->catalog;
  const catalog::Catalog& builtin = catalog::builtin();
  if (&own == &builtin) return description_in(catalog::builtin_descriptions(), builtin, *meaning.entry);
  const std::string_view loaded = description_in(own.descriptions, own, *meaning.entry);
  const catalog::Name* name = loaded.empty() ? builtin.find(own.text_of(*meaning.name)) : nullptr;
  if (name == nullptr) return loaded;
  for (const catalog::Entry& entry : builtin.entries_of(*name)) {
    if (model_and_pmu(builtin, entry) == model_and_pmu(own, *meaning.entry)) {
      return description_in(catalog::builtin_descriptions(), builtin, entry);
    }
  }
  return "";
}

Result<std::vector<EventInfo>> search_events(const Machine& machine, const EventFilter& filter) {
  return os::catch_read_failure([&]() -> Result<std::vector<EventInfo>> {
    return explore::list_matching(machine::System::of(machine), filter, explore::description_of);
  });
}

bool has_descriptions(const Machine& machine) {
  return !catalog::builtin_descriptions().offsets.empty() ||
         !machine::System::of(machine).catalog().descriptions.offsets.empty();
}

}  // namespace pmucat
