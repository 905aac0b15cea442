// What an event string means on one PMU. Using this header links no tables.
#pragma once

#include <linux/perf_event.h>
#include <pmucat/error.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pmucat {

namespace machine {
class Pmu;
class System;
}  // namespace machine

/// One event on one PMU. Only what was asked for is set: there is no default period and no default `exclude_guest`.
/// Its strings are NUL-terminated and live as long as the Machine that made it.
struct Encoding {
  // The attr's fields.
  /// Empty if the PMU gets its number at boot and no sysfs was read: see `bind`.
  std::optional<std::uint32_t> type;
  /// For a generic event on one core type of a hybrid CPU: PERF_TYPE_HARDWARE or PERF_TYPE_HW_CACHE.
  std::optional<std::uint32_t> generic_type;
  /// `config` to `config4`. A breakpoint has its address in the second and its length in the third.
  std::array<std::uint64_t, 5> config{};
  std::uint64_t sample_period = 0;  ///< In samples a second if `freq` is set
  std::uint32_t bp_type = 0;
  std::uint8_t precise_ip = 0;
  bool freq = false;
  bool exclude_user = false;
  bool exclude_kernel = false;
  bool exclude_hv = false;
  bool exclude_idle = false;
  bool exclude_host = false;
  bool exclude_guest = false;
  bool pinned = false;
  bool exclusive = false;

  // What the string asks of whoever opens the event. No field of the attr says these.
  bool precise_max = false;          ///< `:P`: use the highest `precise_ip` that opens
  bool sample_read = false;          ///< `:S`
  bool weak_group = false;           ///< `:W`: open the members alone if the group does not fit
  bool bpf_counter = false;          ///< `:b`
  bool dont_regroup = false;         ///< `:X`: leave it in the group that it was written in
  bool percore = false;              ///< `percore`: sum SMT siblings
  bool levels_named = false;         ///< The string named any of user, kernel and hypervisor, even if it excludes none
  bool modes_named = false;          ///< The string named host or guest
  std::optional<std::uint32_t> cpu;  ///< `cpu=`, if it names one CPU: count there only
  std::string_view cpu_list = "";    ///< `cpu=`, if it names several: "1,4-7", or with no sysfs a PMU: "cpu_atom"

  // Its PMU.
  bool core = false;         ///< The PMU is a CPU core's
  bool cpu_wide = false;     ///< The PMU counts for a package or a device, not a thread: open it on each of `cpus`
  bool accepts_raw = false;  ///< PERF_TYPE_RAW reaches this PMU too, and stands in for an unknown `type`
  bool assumed = false;      ///< This kernel shows no core PMU, so the model's built-in layout was used
  std::string_view pmu = "";
  std::string_view cpus = "";  ///< A list such as "0-3,8"; empty if unknown or all

  // Its event, and how to show a count.
  std::string_view name = "";  ///< Of the event or alias that it started from; empty if none
  std::string_view unit = "";
  double scale = 1;                    ///< A count times this is in `unit`
  std::uint64_t suggested_period = 0;  ///< The table's; 0 if it has none
  bool deprecated = false;
  bool snapshot = false;     ///< It reads a level, such as a temperature: show it as read, not as a difference
  bool per_package = false;  ///< Every CPU of a package gives the same count, so take it once

  // Its place in the string that was encoded.
  std::size_t leader_index = 0;  ///< Its group's leader among the string's encodings; its own index if alone
  /// Which event of the string it came from, counting from 0. One event may give an encoding on each of several PMUs.
  /// Each alias that a wildcard such as `power/energy-*/` matches is an event of its own.
  std::size_t event_index = 0;
  Span span;   ///< The event's text
  Span label;  ///< The value of its `name=` term, if any

  /// For the library's own use.
  struct Source {
    std::uint16_t portable = 0;  ///< The mapping of a portable event; else 0
    const machine::System* system = nullptr;
    const machine::Pmu* pmu = nullptr;
    std::uint64_t fields = 0;  ///< Bit N: the PMU's Nth field was given a value
    Span group_modifiers;      ///< What follows the `}:` of its group
    Span pattern;              ///< The wildcard that `name` matched, if that gave several events
    /// The model that was named for it, which the host must be for it to open; null if none was.
    const char* model = nullptr;
  } source;

  /// Completes an encoding with the number in its PMU's sysfs `type` file.
  constexpr void bind(std::uint32_t pmu_type) {
    type = generic_type.value_or(pmu_type);
    if (generic_type) config[0] = (config[0] & 0xffff'ffff) | std::uint64_t{pmu_type} << 32;
  }
};

/// Overwrites the `size` bytes at `attr`. Fails, and writes nothing, if the type is unknown or a field does not fit.
PMUCAT_API Result<void> to_attr(const Encoding& encoding, perf_event_attr* attr, std::size_t size);

inline Result<perf_event_attr> to_attr(const Encoding& encoding) {
  perf_event_attr attr;
  if (auto done = to_attr(encoding, &attr, sizeof attr); !done) return std::move(done).error();
  return attr;
}

}  // namespace pmucat
