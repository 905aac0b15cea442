#include "lib/encode/table_events.hpp"

#include <algorithm>
#include <bit>

namespace pmucat::encode {
namespace {

using machine::Pmu;

using RowsByTable = std::vector<std::vector<std::uint32_t>>;

/// A catalogue's entries are in the order of their names. This gives the places of each table's.
RowsByTable rows_by_table(const catalog::Catalog& catalog) {
  RowsByTable rows(catalog.tables.size());
  for (std::uint32_t row = 0; row < catalog.entries.size(); ++row) rows[catalog.entries[row].table].push_back(row);
  return rows;
}

/// Every model shares the compiled-in catalogue, so it is grouped once. This is never freed, since another thread may
/// use it while the program exits.
const RowsByTable& builtin_rows() {
  static const auto* const rows = new RowsByTable(rows_by_table(catalog::builtin()));
  return *rows;
}

/// Looks for the names only of the entries that are wanted.
template <typename Wanted>
std::vector<machine::PmuEvent> events_if(const Pmu& pmu, const Wanted& wanted, bool libpfm_names = false) {
  const catalog::Catalog& catalog = pmu.catalog;
  const bool is_builtin = catalog.entries.data() == catalog::builtin().entries.data();
  const RowsByTable loaded = is_builtin ? RowsByTable() : rows_by_table(catalog);
  std::vector<machine::PmuEvent> events;
  for (const catalog::Table* table : pmu.tables) {
    for (const std::uint32_t row : (is_builtin ? builtin_rows() : loaded)[table - catalog.tables.data()]) {
      const catalog::Entry& entry = catalog.entries[row];
      if (!wanted(entry)) continue;
      const catalog::Name& name = std::ranges::upper_bound(catalog.names, row, {}, &catalog::Name::first_entry)[-1];
      const machine::PmuEvent meaning{&pmu, &name, &entry};
      if (pmu.find(name) == &entry && (libpfm_names || !meaning.is_from(catalog::Origin::libpfm)))
        events.push_back(meaning);
    }
  }
  return events;
}

}  // namespace

std::vector<machine::PmuEvent> table_events(const Pmu& pmu, bool libpfm_names) {
  return events_if(pmu, [](catalog::Entry /*entry*/) { return true; }, libpfm_names);
}

std::vector<machine::PmuEvent> events_with_code(const Pmu& pmu, const detail::Config& config) {
  const machine::Layout& layout = pmu.layout();
  const machine::NamedField* event = layout.find("event");
  if (event == nullptr) return table_events(pmu);
  const auto has_code = [&](const detail::Config& other) {
    return ((other[event->field.word] ^ config[event->field.word]) & event->field.mask) == 0;
  };
  // Most rows differ in the low byte of their `event` term, which is quick to see.
  const std::uint64_t low_byte = detail::extract(event->field, config) & 0xff;
  auto events = events_if(pmu, [&](catalog::Entry entry) {
    for (const catalog::Term term : pmu.catalog.recipe_of(entry)) {
      if (layout.term_places[term.term].field == event->field) return (term.value & 0xff) == low_byte;
    }
    return true;
  });
  std::erase_if(events, [&](const machine::PmuEvent& meaning) {
    const auto encoding = encoding_of(meaning);
    return !encoding || !has_code(encoding->config);
  });
  return events;
}

std::vector<machine::PmuEvent> alias_events(const Pmu& pmu) {
  std::vector<machine::PmuEvent> events;
  for (const std::string& name : pmu.alias_names()) {
    const machine::PmuEvent meaning = machine::event_on(pmu, name, pmu.catalog.find(name));
    if (meaning.alias != nullptr) events.push_back(meaning);
  }
  return events;
}

}  // namespace pmucat::encode
