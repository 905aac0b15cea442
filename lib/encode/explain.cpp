#include <pmucat/explain.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

#include "catalog/format.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/stands_for.hpp"
#include "lib/machine/pmu.hpp"

namespace pmucat {
namespace encode {

bool is_in_layout(const Encoding& encoding) {
  const machine::Pmu* pmu = encoding.source.pmu;
  if (pmu == nullptr || encoding.generic_type || encoding.bp_type != 0) return false;
  if (encoding.type == PERF_TYPE_HARDWARE || encoding.type == PERF_TYPE_HW_CACHE) return false;
  return encoding.type == pmu->layout().type || (pmu->core && encoding.type == PERF_TYPE_RAW);
}

const catalog::Entry* entry_of(const Encoding& encoding) {
  const machine::Pmu* pmu = encoding.source.pmu;
  const catalog::Name* name = pmu != nullptr ? pmu->catalog.find(encoding.name) : nullptr;
  // An alias or a generic event of the same name is another string.
  return name != nullptr && pmu->catalog.text_of(*name).data() == encoding.name.data() ? pmu->find(*name) : nullptr;
}

std::vector<FieldUse> fields_of(const Encoding& encoding) {
  const machine::Layout& layout = encoding.source.pmu->layout();
  std::vector<const machine::NamedField*> candidates;
  for (const auto& named : layout.named()) candidates.push_back(&named);
  std::ranges::sort(candidates, std::greater(), [&](const machine::NamedField* named) {
    return std::tuple((encoding.source.fields & layout.bit_of(*named)) != 0, std::popcount(named->field.mask),
                      layout.fields.data() - named);
  });

  std::vector<FieldUse> uses;
  const detail::Config words = encoding.config;
  detail::Config taken{};
  for (const machine::NamedField* named : candidates) {
    const auto [mask, word] = named->field;
    if ((taken[word] & mask) != 0 || (words[word] & mask) == 0) continue;
    taken[word] |= mask;
    uses.push_back({named, mask, detail::extract(named->field, encoding.config)});
  }
  for (std::size_t word = 0; word < catalog::attr_words; ++word) {
    if ((words[word] & ~taken[word]) == 0) continue;
    std::erase_if(uses, [&](const FieldUse& use) { return use.named->field.word == word; });
    uses.push_back({&layout.fields[word], ~std::uint64_t{0}, words[word]});
  }
  std::ranges::sort(uses, {},
                    [](const FieldUse& use) { return std::tuple(use.named->field.word, std::countr_zero(use.mask)); });
  return uses;
}

}  // namespace encode

namespace {

void add_field(Explanation& explanation, std::string name, detail::Field field, const Encoding& encoding) {
  explanation.fields.push_back(
      {std::move(name), catalog::to_string(field), field.word, field.mask, detail::extract(field, encoding.config)});
}

/// The fields that <linux/perf_event.h> gives to the kernel's own kinds of event.
void add_kernel_fields(Explanation& explanation, const Encoding& encoding) {
  constexpr std::uint64_t whole = ~std::uint64_t{0};
  const auto type = encoding.generic_type ? encoding.generic_type : encoding.type;
  if (type == PERF_TYPE_HW_CACHE) {
    add_field(explanation, "cache", {0xff}, encoding);
    add_field(explanation, "operation", {0xff00}, encoding);
    add_field(explanation, "result", {0xff'0000}, encoding);
  } else if (type != PERF_TYPE_BREAKPOINT) {
    add_field(explanation, type == PERF_TYPE_HARDWARE ? "event" : "config",
              {type == PERF_TYPE_HARDWARE ? 0xffff'ffff : whole}, encoding);
  }
  if (encoding.generic_type && encoding.type) add_field(explanation, "pmu_type", {whole << 32}, encoding);
  for (std::uint8_t word = 1; word < catalog::attr_words; ++word) {
    std::string name(catalog::word_name(word));
    if (type == PERF_TYPE_BREAKPOINT && word < 3) name = word == 1 ? "bp_addr" : "bp_len";
    if (encoding.config[word] != 0) add_field(explanation, std::move(name), {whole, word}, encoding);
  }
}

}  // namespace

Explanation explain(const Encoding& encoding) {
  Explanation explanation;
  if (!encode::is_in_layout(encoding)) {
    add_kernel_fields(explanation, encoding);
    explanation.stands_for = encode::stands_for(encoding);
    return explanation;
  }
  const machine::Pmu& pmu = *encoding.source.pmu;
  for (const encode::FieldUse& use : encode::fields_of(encoding))
    add_field(explanation, use.named->name, use.named->field, encoding);
  explanation.layout = pmu.folder;

  const catalog::Catalog& catalog = pmu.catalog;
  const catalog::Entry* entry = encode::entry_of(encoding);
  if (entry == nullptr) return explanation;
  const catalog::Model& model = catalog.models[catalog.tables[entry->table].model];
  explanation.model = catalog.text(model.name);
  explanation.errata = catalog.text(catalog.traits_of(*entry).errata);
  const catalog::Origin origin = catalog.traits_of(*entry).origin;
  explanation.source = origin == catalog::Origin::vendor   ? catalog.text(model.source)
                       : origin == catalog::Origin::driver ? "the driver's aliases"
                                                           : "libpfm";
  if (origin == catalog::Origin::vendor) explanation.version = catalog.text(model.version);
  return explanation;
}

}  // namespace pmucat
