#include "lib/machine/layout.hpp"

#include <limits>

#include "catalog/format.hpp"
#include "lib/os/files.hpp"

namespace pmucat::machine {
namespace {

Layout whole_words() {
  Layout layout;
  for (std::uint8_t word = 0; word < catalog::attr_words; ++word) {
    layout.fields.push_back({std::string(catalog::word_name(word)), {~std::uint64_t{0}, word}});
  }
  return layout;
}

TermPlace place_of(const NamedField& named, const Layout& layout) {
  const std::uint64_t bits = named.field.mask >> std::countr_zero(named.field.mask);
  return {named.field, layout.bit_of(named), bits & ~(bits + 1)};
}

void index_fields(Layout& layout, const catalog::Catalog& catalog) {
  for (const NamedField& named : layout.named()) {
    layout.known_bits[named.field.word] |= named.field.mask;
  }
  layout.term_places.reserve(catalog.terms.size());
  for (const catalog::Text term : catalog.terms) {
    const NamedField* named = layout.find(catalog.text(term));
    const bool usable = named != nullptr && !named->broken && named->field.word < catalog::config_words;
    layout.term_places.push_back(usable ? place_of(*named, layout) : TermPlace{});
  }
}

NamedField read_field(const std::string& path, std::string name) {
  const auto text = os::read_text(path, os::OnIoError::raise);
  if (!text) return {std::move(name), {}, text.error()};
  if (const auto field = catalog::parse_field(*text)) return {std::move(name), *field};
  return {std::move(name), {}, os::malformed(path, *text, "expected bits such as config:0-7,32-35")};
}

Result<std::string> read_cpus(const std::string& path) {
  auto cpus = os::read_optional_text(path, os::OnIoError::raise);
  if (cpus && cpus->find_first_not_of("0123456789,-") != std::string::npos) {
    return os::malformed(path, *cpus, "expected CPUs such as 0-3,8");
  }
  return cpus;
}

Result<void> read_into(Layout& layout, const std::string& folder) {
  const auto names = os::list_optional_folder(folder + "/format", os::OnIoError::raise);
  if (!names) return names.error();
  const std::string formats = folder + "/format/";
  for (const std::string& name : *names) layout.fields.push_back(read_field(formats + name, name));

  const auto type = os::read_number(folder + "/type", std::numeric_limits<std::uint32_t>::max(), os::OnIoError::raise);
  if (!type) return type.error();
  layout.type = static_cast<std::uint32_t>(*type);

  auto cpus = read_cpus(folder + "/cpumask");
  layout.cpu_wide = cpus && !cpus->empty();
  if (cpus && cpus->empty()) cpus = read_cpus(folder + "/cpus");
  if (!cpus) return cpus.error();
  layout.cpus = *std::move(cpus);
  return {};
}

}  // namespace

Layout read_layout(const std::string& folder, const catalog::Catalog& catalog) {
  Layout layout = whole_words();
  if (auto done = read_into(layout, folder); !done) layout.broken = std::move(done).error();
  index_fields(layout, catalog);
  return layout;
}

Layout builtin_layout(const catalog::Table* table, std::optional<std::uint32_t> type, const catalog::Catalog& catalog) {
  Layout layout = whole_words();
  layout.type = type;
  if (table != nullptr) {
    // Of the other PMUs that have a table, only `msr` follows a task.
    layout.cpu_wide = !table->core && catalog.text(table->pmu) != "msr";
    for (const catalog::LayoutField& row : catalog.fields_of(*table)) {
      if (row.term < catalog::config_words) continue;
      layout.fields.push_back({std::string(catalog.text(catalog.terms[row.term])), {row.mask, row.word}});
    }
  }
  index_fields(layout, catalog);
  return layout;
}

}  // namespace pmucat::machine
