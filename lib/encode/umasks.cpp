#include "lib/encode/umasks.hpp"

#include <algorithm>
#include <array>

#include "catalog/name.hpp"
#include "lib/encode/bits.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using machine::NamedField;
using machine::Pmu;

Meaning meaning_of(const Pmu& pmu, const catalog::Name& name) { return {&pmu, &name, pmu.find(name)}; }

/// The family's event code alone, to go with umasks that are all numbers.
Result<void> encode_family_code(const Pmu& pmu, const syntax::Word& family, Encoding& encoding) {
  const NamedField* code = pmu.layout().find("event");
  std::vector<std::uint64_t> codes;
  for (const catalog::Name* name : family_on(pmu, family.key)) {
    Encoding member;
    // Code 0 stands for a fixed counter, not for the family.
    if (code != nullptr && encode_meaning(meaning_of(pmu, *name), {}, member) &&
        detail::extract(code->field, member.config) != 0) {
      codes.push_back(member.config[0] & code->field.mask);
    }
  }
  if (codes.empty() || std::ranges::count(codes, codes.front()) != std::ssize(codes)) {
    return Error{
        Code::conflict,
        "the events of " + syntax::quoted(family.key) + " do not share one code; name one of them before the number",
        family.span()};
  }
  encoding.config[0] = codes.front();
  encoding.source.fields = pmu.layout().bit_of(*code);
  return encode_meaning({&pmu}, family.span(), encoding);
}

/// The config words of `event` with `umask` in place of its own.
Result<detail::Config> config_with(const Pmu& pmu, const Umask& umask, detail::Field field, const Encoding& event) {
  const Span span = umask.word->span();
  if (umask.name != nullptr) {
    Encoding other;
    if (auto done = encode_meaning(meaning_of(pmu, *umask.name), span, other); !done) return std::move(done).error();
    return other.config;
  }
  const auto value = syntax::parse_number(umask.word->key, span);
  if (!value) return value.error();
  detail::Config config = event.config;
  if (detail::deposit(field, *value, config)) return config;
  return Error{Code::out_of_range, "umask of " + pmu.name + " takes 0 to " + syntax::hex(detail::max_value(field)),
               span};
}

Result<void> add_umask(const Pmu& pmu, const Umask& umask, Encoding& encoding) {
  const NamedField* named = pmu.layout().find("umask");
  const detail::Field field = named != nullptr ? named->field : detail::Field{};
  auto config = config_with(pmu, umask, field, encoding);
  if (!config) return std::move(config).error();
  const std::uint64_t bits = (*config)[field.word] & field.mask;
  (*config)[field.word] ^= bits ^ (encoding.config[field.word] & field.mask);
  if (*config != encoding.config) {
    return Error{Code::conflict,
                 syntax::quoted(umask.word->key) + " and " + syntax::quoted(encoding.name) +
                     " differ in more than the umask, so they cannot be one event; count them apart",
                 umask.word->span()};
  }
  encoding.config[field.word] |= bits;
  if (named != nullptr) encoding.source.fields |= pmu.layout().bit_of(*named);
  return {};
}

}  // namespace

const catalog::Name* find_umask(const catalog::Catalog& catalog, std::string_view family, std::string_view umask) {
  std::array<char, catalog::max_name_length> name;
  if (family.size() + 1 + umask.size() > name.size()) return nullptr;
  char* end = std::ranges::copy(family, name.data()).out;
  *end++ = '.';
  return catalog.find({name.data(), std::ranges::copy(umask, end).out});
}

std::vector<const catalog::Name*> family_on(const Pmu& pmu, std::string_view family) {
  std::vector<const catalog::Name*> members;
  if (pmu.tables.empty() || family.size() > catalog::max_name_length) return members;
  for (const catalog::Name& name : pmu.catalog.names_from(catalog::folded(family) + '.')) {
    if (pmu.find(name) != nullptr) members.push_back(&name);
  }
  return members;
}

bool has_umasks(const Pmu& pmu, std::string_view family, std::span<const Umask> umasks) {
  bool named = false;
  for (const Umask& umask : umasks) {
    if (umask.name != nullptr && pmu.find(*umask.name) == nullptr) return false;
    named |= umask.name != nullptr;
  }
  return named || !family_on(pmu, family).empty();
}

Result<Meaning> encode_umasks(const Pmu& pmu, const syntax::Word& family, std::span<const Umask> umasks,
                              Encoding& encoding) {
  const auto first = std::ranges::find_if(umasks, [](const Umask& umask) { return umask.name != nullptr; });
  const Meaning meaning = first != umasks.end() ? meaning_of(pmu, *first->name) : Meaning{&pmu};
  auto done = meaning.names_event() ? encode_meaning(meaning, family.span(), encoding)
                                    : encode_family_code(pmu, family, encoding);
  for (const Umask& umask : umasks) {
    if (done) done = add_umask(pmu, umask, encoding);
  }
  if (!done) return std::move(done).error();
  return meaning;
}

}  // namespace pmucat::encode
