#include "lib/libpfm/modifiers.hpp"

#include <perfmon/pfmlib.h>

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/modifiers.hpp"

namespace pmucat::libpfm {
namespace {

using pmucat::encode::Effect;

/// libpfm shows the levels in every mode, host and guest with perf_event, and the rest in its extended mode.
bool is_shown_for(const Modifier& modifier, int os) {
  if (os == PFM_OS_PERF_EVENT_EXT || !sets_attr(modifier) || (modifier.flag & pmucat::encode::levels) != 0) return true;
  return os != PFM_OS_NONE && (modifier.flag & pmucat::encode::modes) != 0;
}

bool takes_attr_modifier(const Pmu& pmu, const Modifier& modifier) {
  if (modifier.flag == syntax::hypervisor && pmu.levels == Levels::user_and_kernel) return false;
  return !pmu.refuses_exclusion || (modifier.flag & (pmucat::encode::levels | pmucat::encode::modes)) == 0;
}

/// Whether the modifier sets a field that the kernel honours on this event.
bool has_effect(const Modifier& modifier, const machine::PmuEvent& event, const Encoding& plain) {
  const bool for_uncore = modifier.effect == Effect::uncore_bit || modifier.effect == Effect::uncore_number;
  if (for_uncore) return !plain.core && pmucat::encode::uncore_modifier_value(modifier.key, plain);
  if (!pmucat::encode::modifier_value(modifier.key, plain)) return false;
  const machine::NamedField* named = event.pmu->layout().find(modifier.field);
  if (named == nullptr) return !pmucat::encode::is_pseudo_code(*event.pmu, plain.config[0]);
  return pmucat::encode::why_no_effect(event, plain.source.fields, plain, *named) == nullptr;
}

std::vector<const Modifier*> find_modifiers(EventId id) {
  const Pmu& pmu = *id.pmu;
  const Event& event = id.event();
  const std::optional<Encoding> plain =
      event.example.names_event() ? pmucat::encode::encoding_of(event.example) : std::nullopt;
  const EventSpelling* spelling = pmu.spelling_of(event.name);
  const Form* form = spelling != nullptr ? spelling->form : nullptr;
  const auto takes_field = [&](const Modifier& modifier) {
    return plain && has_effect(modifier, event.example, *plain) &&
           (form == nullptr || !lacks_modifier(pmu, *form, modifier.key));
  };
  std::vector<const Modifier*> taken;
  for (const Modifier& modifier : pmucat::encode::known_modifiers) {
    if (modifier.description[0] == '\0') continue;
    if (sets_attr(modifier) ? takes_attr_modifier(pmu, modifier) : takes_field(modifier)) taken.push_back(&modifier);
  }
  return taken;
}

}  // namespace

bool takes_number(const Modifier& modifier, const Pmu& pmu) {
  if (modifier.effect == Effect::bit_or_number) return pmu.kind != PmuKind::core;
  return modifier.effect != Effect::flag && modifier.effect != Effect::bit && modifier.effect != Effect::uncore_bit;
}

bool sets_attr(const Modifier& modifier) {
  return modifier.effect == Effect::flag || modifier.effect == Effect::plain_number;
}

bool lacks_modifier(const Pmu& pmu, const Form& form, std::string_view key) {
  // libpfm leaves other modifiers out of some full names although it takes them, and has `t` for an uncore PMU's `c`.
  if (!catalog::lists_name(pmu.kind == PmuKind::core ? "e i t c" : "e i t", key)) return false;
  return std::ranges::none_of(form[PFM_OS_NONE], [&](std::string_view has) { return catalog::same_name(has, key); });
}

std::vector<const Modifier*> modifiers_of(EventId id, int os) {
  // A client asks once for each attribute of the event.
  std::vector<const Modifier*> shown = id.event().modifiers->get([&] { return find_modifiers(id); });
  std::erase_if(shown, [&](const Modifier* modifier) { return !is_shown_for(*modifier, os); });
  return shown;
}

}  // namespace pmucat::libpfm
