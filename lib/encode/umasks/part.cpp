#include "lib/encode/umasks/part.hpp"

#include "catalog/format.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/names.hpp"

namespace pmucat::encode {

detail::Field umask_field(const machine::Pmu& pmu) {
  const machine::NamedField* named = pmu.layout().find("umask");
  return named != nullptr ? named->field : detail::Field{};
}

Result<UmaskPart> named_part(const machine::Pmu& pmu, const catalog::Name& name, Span span) {
  const machine::PmuEvent event = in_table(pmu, name);
  Encoding alone;
  if (auto done = emit_event(event, span, alone); !done) return std::move(done).error();
  const catalog::Traits& traits = pmu.catalog.traits_of(*event.entry);
  const auto field = [&](catalog::Text text, detail::Field otherwise) {
    return text == 0 ? otherwise : catalog::parse_field(pmu.catalog.text(text)).value();
  };
  return UmaskPart{.name = &name,
                   .config = alone.config,
                   .group = field(traits.umask_group, umask_field(pmu)),
                   .excludes = field(traits.umask_excludes, {}),
                   .fields = alone.source.fields,
                   .libpfm_only = traits.origin == catalog::Origin::libpfm,
                   .enumerated = traits.enumerated};
}

std::vector<UmaskPart> family_parts(const machine::Pmu& pmu, std::string_view family, const detail::Config& config) {
  const machine::NamedField* named = pmu.layout().find("event");
  const detail::Field code = named != nullptr ? named->field : detail::Field{};
  std::vector<UmaskPart> parts;
  for (const catalog::Name* name : family_on(pmu, family)) {
    const auto part = named_part(pmu, *name, {});
    if (part && part->bits_in(code) == (config[code.word] & code.mask)) parts.push_back(*part);
  }
  return parts;
}

}  // namespace pmucat::encode
