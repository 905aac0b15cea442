#include "lib/encode/umasks/rules.hpp"

#include <algorithm>
#include <tuple>

#include "lib/encode/emit.hpp"
#include "lib/encode/names.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// The family's event with the umask of `config`, or else with some of its bits. Of several, the shortest name is the
/// most general. Null if the family has no umasks.
const catalog::Name* most_alike(const machine::Pmu& pmu, std::string_view family, const detail::Config& config) {
  const detail::Field field = umask_field(pmu);
  const std::uint64_t umask = config[field.word] & field.mask;
  const auto distance = [&](const UmaskPart& other) {
    const std::uint64_t bits = other.bits_in(field);
    return std::tuple(other.group.word != field.word, bits != umask, (bits & umask) == 0,
                      pmu.catalog.text_of(*other.name).size());
  };
  const auto search = [&] {
    const std::vector<UmaskPart> others = family_parts(pmu, family, config);
    return others.empty() ? nullptr : std::ranges::min_element(others, {}, distance)->name;
  };
  // The offcore families are large. A wider umask is not remembered, since there is no end to those.
  const auto names = names_in_family(pmu, family);
  return !names.empty() && config[0] <= 0xffff ? pmu.search_once({names.data(), config[0], 0}, search) : search();
}

/// Fails if the name has a value in an extra register, and the number has left that register without one.
Result<void> check_register(const machine::Pmu& pmu, const UmaskPart& name, Span span, const Encoding& encoding) {
  const detail::Field umask = umask_field(pmu);
  if (name.config[1] == 0 || encoding.config[1] != 0 || name.bits_in(umask) != (encoding.config[0] & umask.mask)) {
    return {};
  }
  for (const machine::NamedField& named : pmu.layout().fields) {
    if (named.field.word != 1 || (name.fields & ~encoding.source.fields & pmu.layout().bit_of(named)) == 0) continue;
    return Error{Code::missing_parameter,
                 "this is the umask of " + syntax::quoted(pmu.catalog.text_of(*name.name)) +
                     ", which needs a value in " + named.name + "; write that name, or add :" + named.name + "=VALUE",
                 span};
  }
  return {};
}

}  // namespace

Result<void> finish_as_name(const machine::PmuEvent& typical, std::string_view family, const Settings& settings,
                            Span span, Encoding& encoding) {
  const machine::Pmu& pmu = *typical.pmu;
  const catalog::Name* name = most_alike(pmu, family, encoding.config);
  if (name == nullptr) return finish_event(typical, settings, span, encoding);
  const UmaskPart alike = named_part(pmu, *name, span).value();
  // An uncore event counts nothing without the filters that its name brings, such as the cache states.
  if (!pmu.core) std::copy(alike.config.begin() + 1, alike.config.end(), encoding.config.begin() + 1);
  if (auto done = finish_event(in_table(pmu, *name), settings, span, encoding); !done) return done;
  return pmu.core ? check_register(pmu, alike, span, encoding) : Result<void>();
}

Result<void> check_filters_of_number(const machine::Pmu& pmu, std::string_view family, const UmaskPart& number,
                                     Span span, const Encoding& encoding) {
  if (pmu.core) return {};
  for (const UmaskPart& other : family_parts(pmu, family, number.config)) {
    const std::uint64_t bits = other.bits_in(number.group);
    if (other.group != number.group || bits == 0 || (bits & ~number.bits_in(number.group)) != 0) continue;
    if (auto done = check_filters(in_table(pmu, *other.name), span, encoding); !done) return done;
  }
  return {};
}

}  // namespace pmucat::encode
