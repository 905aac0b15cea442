#include "lib/explore/pmu_events.hpp"

#include <algorithm>
#include <bit>

#include "lib/encode/bits.hpp"

namespace pmucat::explore {
namespace {

using encode::Meaning;
using machine::Pmu;

/// Goes through the entries, which are compact, and looks for the names only of those that are wanted.
template <typename Wanted>
std::vector<Meaning> events_if(const Pmu& pmu, const Wanted& wanted, bool libpfm_names = false) {
  const catalog::Catalog& catalog = pmu.catalog;
  std::vector<Meaning> events;
  for (const catalog::Table* table : pmu.tables) {
    const auto index = static_cast<std::uint32_t>(table - catalog.tables.data());
    for (const catalog::Entry& entry : catalog.entries) {
      if (entry.table != index || !wanted(entry)) continue;
      const auto row = static_cast<std::uint32_t>(&entry - catalog.entries.data());
      const catalog::Name& name = std::ranges::upper_bound(catalog.names, row, {}, &catalog::Name::first_entry)[-1];
      const Meaning meaning{&pmu, &name, &entry};
      if (pmu.find(name) == &entry && (libpfm_names || !meaning.is_from(catalog::Origin::libpfm)))
        events.push_back(meaning);
    }
  }
  return events;
}

std::string ranges_text(std::uint64_t bits) {
  std::string text;
  while (bits != 0) {
    const int first = std::countr_zero(bits);
    const int count = std::countr_one(bits >> first);
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (count > 1) text += '-' + std::to_string(first + count - 1);
    bits &= bits + (std::uint64_t{1} << first);
  }
  return text;
}

}  // namespace

std::vector<Meaning> table_events(const Pmu& pmu, bool libpfm_names) {
  return events_if(pmu, [](catalog::Entry /*entry*/) { return true; }, libpfm_names);
}

std::vector<Meaning> events_with_code(const Pmu& pmu, const detail::Config& config) {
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
      if (layout.term_fields[term.term] == event) return (term.value & 0xff) == low_byte;
    }
    return true;
  });
  std::erase_if(events, [&](const Meaning& meaning) {
    const auto encoding = encoding_of(meaning);
    return !encoding || !has_code(encoding->config);
  });
  return events;
}

std::vector<Meaning> alias_events(const Pmu& pmu) {
  std::vector<Meaning> events;
  for (const std::string& name : pmu.alias_names()) {
    const Meaning meaning = encode::meaning_on(pmu, name, pmu.catalog.find(name));
    if (meaning.alias != nullptr) events.push_back(meaning);
  }
  return events;
}

std::optional<Encoding> encoding_of(const Meaning& meaning) {
  std::optional<Encoding> encoding(std::in_place);
  if (!encode::encode_meaning(meaning, {}, *encoding)) encoding.reset();
  return encoding;
}

std::string_view kind_of(const Pmu& pmu) {
  const std::string_view name = pmu.name;
  if (pmu.core) return name;
  if (!pmu.tables.empty()) return pmu.catalog.text(pmu.tables.front()->pmu);
  const std::size_t end = name.find_last_not_of("0123456789");
  return end != std::string_view::npos && end + 1 < name.size() && name[end] == '_' ? name.substr(0, end) : name;
}

std::string_view model_of(const Pmu& pmu) {
  return pmu.tables.empty() ? "" : pmu.catalog.text(pmu.catalog.models[pmu.tables.front()->model].name);
}

std::string counters_text(std::uint64_t counters) {
  const std::string fixed = ranges_text(counters >> first_fixed_counter);
  const std::string general = ranges_text(counters & 0xffff'ffff);
  if (fixed.empty()) return general.empty() ? "" : "general " + general;
  return "fixed " + fixed + (general.empty() ? "" : ", general " + general);
}

}  // namespace pmucat::explore
