// The ways in which pmu-encode prints the encodings of one string.
#pragma once

#include <pmucat/notes.hpp>

#include <array>
#include <span>
#include <string_view>

namespace pmucat::tools {

struct Answer {
  std::string_view event;
  const Events& encodings;
  std::span<const Note> notes;
  bool explain = false;
  bool first = true;  ///< No answer was printed before it
};

void print_text(const Answer& answer);
void print_json(const Answer& answer);
void print_c(const Answer& answer);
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
[[nodiscard]] inline std::array<NamedValue, 6> opener_flags(const Encoding& e) {
  return {{{"precise_max", e.precise_max},
           {"sample_read", e.sample_read},
           {"weak_group", e.weak_group},
           {"bpf_counter", e.bpf_counter},
           {"dont_regroup", e.dont_regroup},
           {"percore", e.percore}}};
}

/// What an encoding asks of its opener, in words, with its label and its CPUs, each after ", ".
[[nodiscard]] std::string opener_text(const Encoding& encoding, std::string_view event);

inline constexpr std::array<std::string_view, 5> config_names = {"config", "config1", "config2", "config3", "config4"};

}  // namespace pmucat::tools
