#include "lib/libpfm/modifiers.hpp"

#include <perfmon/pfmlib.h>

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/os/files.hpp"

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
  return pmu.kind != PmuKind::uncore || (modifier.flag & (pmucat::encode::levels | pmucat::encode::modes)) == 0;
}

std::optional<Encoding> try_encoding(const Pmu& pmu, const std::string& text) {
  pmucat::encode::Encodings all;
  const auto done = pmucat::encode::encode_string(pmu.system(), text, all);
  if (!done && done.error().code == Code::system) throw os::ReadFailure(done.error());
  return done ? std::optional(all.front()) : std::nullopt;
}

std::vector<const Modifier*> find_modifiers(EventId id) {
  const Pmu& pmu = *id.pmu;
  const Event& event = id.event();
  std::string text = (pmu.needs_prefix ? pmu.name + "::" : "") + event.example;
  const bool has_fields = pmu.kind == PmuKind::core || pmu.kind == PmuKind::uncore;
  std::optional<Encoding> plain = has_fields ? try_encoding(pmu, text) : std::nullopt;
  // A FREQ_BAND event takes no modifier without its frequency.
  if (has_fields && !plain) plain = try_encoding(pmu, text += ":ff=1");

  const EventSpelling* spelling = pmu.spelling_of(event.name);
  const Form* form = spelling != nullptr ? spelling->form : nullptr;
  const auto takes_field = [&](const char* key) {
    if (!plain || !pmucat::encode::modifier_value(key, *plain)) return false;
    if (form != nullptr && lacks_modifier(pmu, *form, key)) return false;
    // The kernel ignores a fixed counter's fields, and the extra registers of most events.
    const bool may_be_ignored =
        pmucat::encode::may_be_pseudo_event(*plain) || catalog::lists_name("ldlat fe_thres", key);
    return !may_be_ignored || try_encoding(pmu, text + ':' + key + "=1").has_value();
  };
  std::vector<const Modifier*> taken;
  for (const Modifier& modifier : pmucat::encode::known_modifiers) {
    if (modifier.description[0] == '\0') continue;
    if (sets_attr(modifier) ? takes_attr_modifier(pmu, modifier) : takes_field(modifier.key))
      taken.push_back(&modifier);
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
