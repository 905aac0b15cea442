// The rows of a catalogue. They hold offsets and no pointers, so compiled-in tables need no relocations.
// The layout is private: it may change in any release.
#pragma once

#include <compare>
#include <cstdint>

namespace pmucat::catalog {

/// Offset of a NUL-terminated string in `Catalog::strings`. 0 is the empty string.
using Text = std::uint32_t;

/// Some consecutive rows of another array.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

enum class Arch : std::uint8_t { x86, arm64, powerpc, s390, riscv };

/// A CPU model, or the events of a system on a chip, which no CPU id selects.
struct Model {
  Text name;          ///< "skylakex", "neoverse-n1"
  Text other_names;   ///< Space-separated, also taken as a model's name: "arm/neoverse-n2-v2 neoverse-n2 neoverse-v2"
  Text libpfm_names;  ///< Space-separated names of the libpfm PMUs that cover this model: "skx"
  Text source;        ///< "Linux 7.3.8"
  Text date;          ///< Of the source's release, if known: "2026-12-06"
  Text version;       ///< The table's own version: "v1.35"
  Range tables;       ///< Core PMUs first, the fastest core type before the others
  Arch arch;
  bool soc;
};

/// Which CPU ids a model has. The first row that matches wins.
struct CpuRule {
  std::uint32_t model;
  Text vendor;  ///< x86: "GenuineIntel"
  std::uint16_t family, first_model, last_model;
  std::uint16_t steppings;  ///< x86: bit N is stepping N
  std::uint32_t midr;       ///< arm64
  Text pattern;             ///< Other architectures: a POSIX extended regex for the whole id
  Text lacks;               ///< Space-separated PMUs of the model that these CPUs do not have
  bool guess;               ///< From a pattern that takes any model number of a family
};

/// What people call a CPU, where that is not the name of its table.
struct CommonName {
  Text names;  ///< Space-separated: "zen4 znver4 genoa"
  /// A model's name or a CPU id; several if the names are ambiguous. Empty for makers' names, which may start any name.
  Text cpus;
};

/// The events of one kind of PMU on one model.
struct Table {
  std::uint32_t model;
  Text pmu;         ///< As sysfs names it, less any instance number: "cpu", "cpu_atom", "armv8_pmuv3", "uncore_imc"
  Text other_pmus;  ///< Space-separated names or globs that drivers use instead: "uncore_mdf_sbo", "hisi_sccl*_l3c*"
  Text compat;      ///< If not empty, a regex that the PMU's sysfs `identifier` must match
  Range fields;     ///< The built-in bit layout. Every term of every event is in it or is a config word, and fits
  std::uint8_t general_counters;  ///< 0 if unknown
  std::uint8_t fixed_counters;    ///< Bit N is fixed counter N
  bool core;
  bool raw_type;                          ///< The PMU's type is always PERF_TYPE_RAW
  bool accepts_raw;                       ///< The kernel hands PERF_TYPE_RAW events to this PMU, whatever its own type
  std::uint8_t general_counters_smt_off;  ///< 0 unless turning SMT off gives more
  bool no_driver;                         ///< Linux has no PMU of this name on this model
};

/// One field of a built-in layout.
struct LayoutField {
  std::uint64_t mask;
  std::uint8_t word;
  std::uint8_t term;  ///< Index into `Catalog::terms`
};

/// Who gave an event its name.
enum class Origin : std::uint8_t {
  vendor,
  driver,  ///< An alias that the kernel's driver shows in sysfs, such as `slots`; used where there is no sysfs
  libpfm,  ///< A name that only libpfm has; left out of listings and suggestions
};

enum class Precise : std::uint8_t { unknown, no, possible, required };

/// What a table says of an event besides its encoding. Shared by all events that agree on it.
struct Traits {
  std::uint64_t counters;          ///< Bit N is general counter N, bit 32 + N fixed counter N; 0 if not stated
  std::uint64_t counters_smt_off;  ///< The same with SMT off; 0 if not stated
  double scale;
  std::uint32_t period;  ///< Suggested sampling period; 0 if none
  Text topic;
  Text unit;
  /// The bits that the name selects when it is one of several umasks, as in "config1:16-30". The event's other such
  /// bits are the defaults of other groups. Empty for the `umask` field.
  Text umask_group;
  Text umask_excludes;  ///< The groups that libpfm lets no other umask be from, in the same form
  /// Space-separated filters in config1 that must not be 0. A filter is a field, and after commas the fields that can
  /// stand in for it: "filter_all_op,filter_opc0,filter_opc1".
  Text filters;
  Text refusal;  ///< If not empty, why the event's bits do not count what its name says
  Text errata;   ///< The numbers that the vendor gives them: "HSM63, HSM80"
  Precise precise;
  Origin origin;
  bool deprecated;
  bool enumerated;  ///< Its umask is no set of independent bits, so it cannot be ORed with another of its group

  friend auto operator<=>(const Traits&, const Traits&) = default;
};

/// A distinct event name. Names are sorted, and one more row after the last closes both ranges.
struct Name {
  std::uint32_t text;         ///< Offset of the folded, NUL-terminated name in `Catalog::name_text`
  std::uint32_t first_entry;  ///< Its entries are in table order
};

/// A name's meaning in one table.
struct Entry {
  std::uint32_t table : 10;
  /// Offset in `Catalog::recipes` of: the index of the traits, the number of terms, then each term's index and
  /// value, all as LEB128 numbers. Config words come before fields, and a field whose value is 0 is left out.
  std::uint32_t recipe : 22;
};

}  // namespace pmucat::catalog
