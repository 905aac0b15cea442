// The ways in which pmu-encode prints the encodings of one string.
#pragma once

#include <pmucat/encoding.hpp>

#include <array>
#include <span>
#include <string_view>

namespace pmucat::tools {

struct Answer {
  std::string_view event;
  std::span<const Encoding> encodings;
  bool explain = false;
  bool first = true;  ///< No answer was printed before it
};

void print_text(const Answer& answer);
void print_json(const Answer& answer);
void print_c(const Answer& answer);
/// Prints nothing, and fails, if a bare code would count something else.
Result<void> print_raw(const Answer& answer);

struct NamedValue {
  std::string_view name;
  unsigned value;
};

/// The attr's bit fields, in their order there.
[[nodiscard]] inline std::array<NamedValue, 10> attr_flags(const Encoding& e) {
  return {{{"pinned", e.pinned},
           {"exclusive", e.exclusive},
           {"exclude_user", e.exclude_user},
           {"exclude_kernel", e.exclude_kernel},
           {"exclude_hv", e.exclude_hv},
           {"exclude_idle", e.exclude_idle},
           {"freq", e.freq},
           {"precise_ip", e.precise_ip},
           {"exclude_host", e.exclude_host},
           {"exclude_guest", e.exclude_guest}}};
}

/// What the string asks that no field of the attr says.
[[nodiscard]] inline std::array<NamedValue, 5> opener_flags(const Encoding& e) {
  return {{{"precise_max", e.precise_max},
           {"sample_read", e.sample_read},
           {"weak_group", e.weak_group},
           {"bpf_counter", e.bpf_counter},
           {"percore", e.percore}}};
}

inline constexpr std::array<std::string_view, 4> config_names = {"config", "config1", "config2", "config3"};

}  // namespace pmucat::tools
