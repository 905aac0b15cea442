#pragma once

#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace pmucat::test {

/// Aborts if an error points outside `events`, or if their canonical string gives other attrs.
inline void check_round_trip(const Machine& machine, std::string_view events) {
  const auto all = machine.encode_all(events);
  if (!all) {
    const Error& error = all.error();
    if (error.message.empty() || error.span.offset + error.span.length > events.size()) std::abort();
    return;
  }
  std::ignore = explain(all->front());
  const std::string text = canonical(*all);
  if (text.size() > max_event_length) return;
  const auto attr = [](const Encoding& e) {
    return std::tie(e.type, e.config, e.sample_period, e.freq, e.bp_type, e.precise_ip, e.exclude_user,
                    e.exclude_kernel, e.exclude_hv, e.exclude_idle, e.exclude_host, e.exclude_guest, e.pinned,
                    e.exclusive, e.leader_index);
  };
  const auto again = machine.encode_all(text);
  if (again && std::ranges::equal(*all, *again, {}, attr, attr)) return;
  std::fprintf(stderr, "%s: %s\n", text.c_str(), again ? "other attrs" : again.error().message.c_str());
  std::abort();
}

}  // namespace pmucat::test
