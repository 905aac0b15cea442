// The modifiers of libpfm, Intel and VTune. The encoder reads them by this table, and libpfm.so.4 lists them from it.
#pragma once

#include "lib/syntax/letters.hpp"

namespace pmucat::encode {

enum class Effect : std::uint8_t {
  flag,           ///< Turns a Flag on or off
  bit,            ///< Sets a field of one bit
  number,         ///< Sets a wider field
  bit_or_number,  ///< A bit on a core PMU, and a number on an uncore PMU
  uncore_bit,     ///< Sets the fields that data/libpfm/modifiers.json gives it on each PMU
  uncore_number,  ///< Likewise, with a value
  plain_number,   ///< Sets a number of the attr, such as its period
  precise_bit,    ///< Asks for the lowest precise level
  no_encoding,    ///< Is refused
};

struct Modifier {
  char key[16];
  Effect effect;
  char field[12] = "";
  syntax::Flag flag{};
  char description[48] = "";               ///< Only libpfm's own have one
  std::uint64_t part = ~std::uint64_t{0};  ///< The bits of the field's word that it is for
};

inline constexpr Modifier known_modifiers[] = {
    // libpfm's, in the order in which libpfm.so.4 lists them
    {"e", Effect::bit, "edge", {}, "count rising edges"},
    {"i", Effect::bit, "inv", {}, "invert the comparison with the threshold"},
    {"c", Effect::number, "cmask", {}, "count cycles with at least this many events"},
    {"t", Effect::bit_or_number, "any", {}, "all threads of a core; on an uncore PMU, as c"},
    {"ldlat", Effect::number, "ldlat", {}, "least load latency, in cycles"},
    {"intx", Effect::bit, "in_tx", {}, "count only inside transactions"},
    {"intxcp", Effect::bit, "in_tx_cp", {}, "leave out aborted transactions"},
    {"fe_thres", Effect::number, "frontend", {}, "least length of a front-end bubble, in cycles", 0xfff00},
    {"occ_e", Effect::uncore_bit, "", {}, "count rising edges of the occupancy"},
    {"occ_i", Effect::uncore_bit, "", {}, "invert the occupancy's comparison"},
    {"ff", Effect::uncore_number, "", {}, "the frequency of the band, in 100 MHz"},
    {"tf", Effect::uncore_number, "", {}, "count for this thread of the core"},
    {"cf", Effect::uncore_number, "", {}, "count for this core"},
    {"nf", Effect::uncore_number, "", {}, "count for this mask of nodes"},
    {"isoc", Effect::uncore_bit, "", {}, "count isochronous requests"},
    {"loc", Effect::uncore_bit, "", {}, "count requests for the local node"},
    {"rem", Effect::uncore_bit, "", {}, "count requests for a remote node"},
    {"lmem", Effect::uncore_bit, "", {}, "count requests that near memory may cache"},
    {"rmem", Effect::uncore_bit, "", {}, "count requests that near memory may not cache"},
    {"dnid", Effect::uncore_number, "", {}, "match this destination node"},
    {"rcsnid", Effect::uncore_number, "", {}, "match this RCS node"},
    {"u", Effect::flag, "", syntax::user, "count in user mode"},
    {"k", Effect::flag, "", syntax::kernel, "count in the kernel"},
    {"h", Effect::flag, "", syntax::hypervisor, "count in the hypervisor"},
    {"period", Effect::plain_number, "", {}, "events between samples"},
    {"freq", Effect::plain_number, "", {}, "samples a second"},
    {"precise", Effect::plain_number, "", {}, "precise_ip, from 0 to 3"},
    {"excl", Effect::flag, "", syntax::exclusive, "have the PMU to itself"},
    {"mg", Effect::flag, "", syntax::guest, "count in guests"},
    {"mh", Effect::flag, "", syntax::host, "count in the host"},
    {"cpu", Effect::plain_number, "", {}, "the CPU to count on"},
    {"pinned", Effect::flag, "", syntax::pinned, "stay on the PMU"},
    {"g", Effect::flag, "", syntax::guest},
    {"hv", Effect::flag, "", syntax::hypervisor},
    {"hw_smpl", Effect::precise_bit},
    {"nc", Effect::uncore_bit},
    {"o", Effect::uncore_bit},
    // Intel's
    {"sup", Effect::flag, "", syntax::kernel},
    {"user", Effect::flag, "", syntax::user},
    {"eq", Effect::bit, "eq"},
    {"amt", Effect::bit, "any"},
    {"tx", Effect::bit, "in_tx"},
    {"cp", Effect::bit, "in_tx_cp"},
    {"ocr_msr_val", Effect::number, "offcore_rsp"},
    {"opc", Effect::number, "filter_opc"},
    {"tid", Effect::number, "filter_tid"},
    {"filter1", Effect::number, "config1", {}, "", 0xffff'ffff'0000'0000},
    {"perf_metrics", Effect::no_encoding},
    {"retire_latency", Effect::no_encoding},
    {"percore", Effect::no_encoding},
    {"one_unit", Effect::no_encoding},
    // VTune's
    {"sa", Effect::plain_number},
    {"usr", Effect::flag, "", syntax::user},
    {"os", Effect::flag, "", syntax::kernel},
    {"inv", Effect::bit, "inv"},
    {"sample", Effect::no_encoding},
};

}  // namespace pmucat::encode
