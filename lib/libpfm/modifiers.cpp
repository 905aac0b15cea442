#include "lib/libpfm/modifiers.hpp"

#include <perfmon/pfmlib.h>

#include "lib/encode/request.hpp"
#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {
namespace {

using pmucat::encode::Effect;

/// libpfm shows the levels in every mode, host and guest with perf_event, and the rest in its extended mode.
bool is_shown_for(const Modifier& modifier, int os) {
  if (os == PFM_OS_PERF_EVENT_EXT || !sets_attr(modifier) || (modifier.flag & pmucat::encode::levels) != 0) return true;
  return os != PFM_OS_NONE && (modifier.flag & pmucat::encode::modes) != 0;
}

std::vector<const Modifier*> try_modifiers(const Library& library, EventId id) {
  const Pmu& pmu = *id.pmu;
  std::string start = pmu.name + "::" + id.event().example + ':';
  // A FREQ_BAND event takes no modifier without its frequency.
  if (Answer answer; encode(library, start + "ff=1", PFM_PLM3, answer) == PFM_SUCCESS) start += "ff=1:";
  std::vector<const Modifier*> taken;
  // Trying each is the one way to list just what encodes.
  for (const Modifier& modifier : pmucat::encode::known_modifiers) {
    const bool has_fields = pmu.kind == PmuKind::core || pmu.kind == PmuKind::uncore;
    if (modifier.description[0] == '\0' || (!has_fields && !sets_attr(modifier))) continue;
    Answer answer;
    if (encode(library, start + modifier.key + "=1", PFM_PLM3, answer) == PFM_SUCCESS) taken.push_back(&modifier);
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

std::vector<const Modifier*> modifiers_of(const Library& library, EventId id, int os) {
  // A client asks once for each attribute of the event.
  std::vector<const Modifier*> shown = id.event().modifiers->get([&] { return try_modifiers(library, id); });
  std::erase_if(shown, [&](const Modifier* modifier) { return !is_shown_for(*modifier, os); });
  return shown;
}

}  // namespace pmucat::libpfm
