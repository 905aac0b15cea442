// The levels `:u` and `:k`: the kernel's own events that do not follow them, and how a count's name shows them.
#pragma once

#include <pmucat/encoding.hpp>
#include <pmucat/events.hpp>

namespace pmucat::encode {

/// `task-clock` or `cpu-clock`. They run in user and kernel mode alike, whatever is excluded.
[[nodiscard]] inline bool is_clock(const Encoding& encoding) {
  return encoding.type == PERF_TYPE_SOFTWARE &&
         (encoding.config[0] == PERF_COUNT_SW_CPU_CLOCK || encoding.config[0] == PERF_COUNT_SW_TASK_CLOCK);
}

/// Switches, migrations and most tracepoints. Those of system calls and uprobes are recorded as in user mode.
[[nodiscard]] inline bool happens_only_in_kernel(const Encoding& encoding) {
  if (encoding.type == PERF_TYPE_TRACEPOINT) {
    const std::string_view name = encoding.name;
    return !name.empty() && !name.starts_with("syscalls:") && !name.starts_with("uprobes:") &&
           !name.starts_with("probe_") && !name.starts_with("sdt_");
  }
  const std::uint64_t event = encoding.config[0];
  return encoding.type == PERF_TYPE_SOFTWARE &&
         (event == PERF_COUNT_SW_CONTEXT_SWITCHES || event == PERF_COUNT_SW_CPU_MIGRATIONS ||
          event == PERF_COUNT_SW_CGROUP_SWITCHES);
}

/// Whether `:u` both opens and counts something.
[[nodiscard]] inline bool counts_in_user_mode(const Encoding& encoding) {
  const bool has_levels = encoding.core || encoding.type == PERF_TYPE_SOFTWARE || encoding.type == PERF_TYPE_BREAKPOINT;
  return has_levels && !happens_only_in_kernel(encoding);
}

/// The event's label, or else its text with those of its group's modifiers that change the count: `a:u` for `{a}:uW`.
[[nodiscard]] std::string reported_name(const Event& event);

}  // namespace pmucat::encode
