// The events that the kernel itself names, the same on every CPU: hardware, software and cache events.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace pmucat::machine {

struct Generic {
  std::uint32_t type;
  std::uint64_t config;

  friend bool operator==(const Generic&, const Generic&) = default;
};

struct GenericName {
  char name[28];  // Not a pointer, which would need a relocation
  Generic event;
};

/// Each event under its usual name first, then under any other that is common.
[[nodiscard]] std::span<const GenericName> generic_names();

/// Takes every spelling that perf takes, in any case, but `L2-*`.
[[nodiscard]] std::optional<Generic> find_generic(std::string_view name);

/// The last-level event that perf takes one of its `L2-*` for. `find_generic` does not take those names.
[[nodiscard]] std::optional<Generic> find_perfs_l2(std::string_view name);

/// Whether <linux/perf_event.h> has each number of a hardware or cache event.
[[nodiscard]] bool is_in_range(Generic event);

/// The usual name; empty if the event has none.
[[nodiscard]] std::string_view name_of(Generic event);

}  // namespace pmucat::machine
