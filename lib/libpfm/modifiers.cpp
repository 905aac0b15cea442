#include "lib/libpfm/modifiers.hpp"

#include <perfmon/pfmlib.h>

#include "lib/libpfm/answer.hpp"

namespace pmucat::libpfm {
namespace {

constexpr Modifier core_fields[] = {
    {"e", "count rising edges", false, Sets::field},
    {"i", "invert the counter mask's comparison", false, Sets::field},
    {"c", "count cycles with at least this many events", true, Sets::field},
    {"t", "count for all threads of the core", false, Sets::field},
    {"ldlat", "least load latency, in cycles", true, Sets::field},
    {"intx", "count only inside transactions", false, Sets::field},
    {"intxcp", "leave out aborted transactions", false, Sets::field},
    {"fe_thres", "least length of a front-end bubble, in cycles", true, Sets::field},
};

constexpr Modifier uncore_fields[] = {
    {"e", "count rising edges", false, Sets::field},
    {"i", "invert the threshold's comparison", false, Sets::field},
    {"c", "count cycles with at least this many events", true, Sets::field},
    {"t", "count cycles with at least this many events", true, Sets::field},
    {"occ_e", "count rising edges of the occupancy", false, Sets::field},
    {"occ_i", "invert the occupancy's comparison", false, Sets::field},
    {"ff", "the frequency of the band, in 100 MHz", true, Sets::field},
    {"tf", "count for this thread of the core", true, Sets::field},
    {"cf", "count for this core", true, Sets::field},
    {"nf", "count for this mask of nodes", true, Sets::field},
    {"isoc", "count isochronous requests", false, Sets::field},
    {"loc", "count requests for the local node", false, Sets::field},
    {"rem", "count requests for a remote node", false, Sets::field},
    {"lmem", "count requests that near memory may cache", false, Sets::field},
    {"rmem", "count requests that near memory may not cache", false, Sets::field},
    {"dnid", "match this destination node", true, Sets::field},
    {"rcsnid", "match this RCS node", true, Sets::field},
};

constexpr Modifier common_modifiers[] = {
    {"u", "count in user mode", false, Sets::level},
    {"k", "count in the kernel", false, Sets::level},
    {"h", "count in the hypervisor", false, Sets::level},
    {"period", "events between samples", true, Sets::extended_attr},
    {"freq", "samples a second", true, Sets::extended_attr},
    {"precise", "precise_ip, from 0 to 3", true, Sets::extended_attr},
    {"excl", "have the PMU to itself", false, Sets::extended_attr},
    {"mg", "count in guests", false, Sets::attr},
    {"mh", "count in the host", false, Sets::attr},
    {"cpu", "the CPU to count on", true, Sets::extended_attr},
    {"pinned", "stay on the PMU", false, Sets::extended_attr},
};

bool is_shown_for(const Modifier& modifier, int os) {
  return os == PFM_OS_PERF_EVENT_EXT || modifier.sets <= (os == PFM_OS_NONE ? Sets::level : Sets::attr);
}

std::vector<const Modifier*> try_modifiers(const Library& library, EventId id) {
  const Pmu& pmu = *id.pmu;
  std::string start = pmu.name + "::" + id.event().example + ':';
  // A FREQ_BAND event takes no modifier without its frequency.
  if (Answer answer; encode(library, start + "ff=1", PFM_PLM3, answer) == PFM_SUCCESS) start += "ff=1:";
  std::vector<const Modifier*> taken;
  // Trying each is the one way to list just what encodes.
  const auto add = [&](std::span<const Modifier> modifiers) {
    for (const Modifier& modifier : modifiers) {
      const std::string text = start + modifier.name + "=1";
      Answer answer;
      if (encode(library, text, PFM_PLM3, answer) == PFM_SUCCESS) taken.push_back(&modifier);
    }
  };
  if (pmu.kind == PmuKind::core) add(core_fields);
  if (pmu.kind == PmuKind::uncore) add(uncore_fields);
  add(common_modifiers);
  return taken;
}

}  // namespace

std::vector<const Modifier*> modifiers_of(const Library& library, EventId id, int os) {
  // A client asks once for each attribute of the event.
  std::vector<const Modifier*> shown = id.event().modifiers->get([&] { return try_modifiers(library, id); });
  std::erase_if(shown, [&](const Modifier* modifier) { return !is_shown_for(*modifier, os); });
  return shown;
}

}  // namespace pmucat::libpfm
