// The events of libpfm's `perf` PMU.
#include <linux/perf_event.h>

#include <algorithm>

#include "lib/encode/resolve.hpp"
#include "lib/libpfm/events.hpp"
#include "lib/machine/generic.hpp"

namespace pmucat::libpfm {
namespace {

// In the order of their enums in <linux/perf_event.h>.
constexpr char operations[][9] = {"READ", "WRITE", "PREFETCH"};
constexpr char results[][7] = {"ACCESS", "MISS"};

Event generic_event(std::string_view name, machine::Generic generic, std::string equivalent) {
  return {.name = upper_case(name),
          .description = "the kernel's generic event " + std::string(name_of(generic)),
          .equivalent = std::move(equivalent),
          .code = generic.config};
}

void add_plain_events(const encode::Constant& constant, std::vector<Event>& events) {
  const machine::Generic generic = machine::find_generic(constant.generic).value();
  events.push_back(generic_event(constant.name, generic, ""));
  for (const auto& [name, event] : machine::generic_names()) {
    if (event == generic) events.push_back(generic_event(name, event, constant.name));
  }
}

void add_cache_events(const encode::Constant& constant, std::vector<Event>& events) {
  const machine::Generic loads = machine::find_generic(constant.generic).value();
  Event cache = generic_event(constant.name, loads, "");
  cache.description = "the kernel's generic events of one cache";
  for (const auto& [name, event] : machine::generic_names()) {
    if (event.type != PERF_TYPE_HW_CACHE || (event.config & 0xff) != loads.config) continue;
    const std::uint64_t operation = event.config >> 8 & 0xff;
    const std::uint64_t result = event.config >> 16;
    events.push_back(generic_event(name, event, cache.name + ':' + operations[operation] + ':' + results[result]));
    if (result != PERF_COUNT_HW_CACHE_RESULT_ACCESS) continue;
    cache.umasks.push_back(
        {operations[operation], "the operation", operation << 8, operation == PERF_COUNT_HW_CACHE_OP_READ});
  }
  cache.umasks.push_back({results[PERF_COUNT_HW_CACHE_RESULT_ACCESS], "every access", 0, false});
  cache.umasks.push_back({results[PERF_COUNT_HW_CACHE_RESULT_MISS], "misses only", 1U << 16, true});
  events.push_back(std::move(cache));
}

}  // namespace

std::vector<Event> generic_events() {
  std::vector<Event> events;
  for (const encode::Constant& constant : encode::generic_constants()) {
    (constant.cache ? add_cache_events : add_plain_events)(constant, events);
  }
  return events;
}

std::vector<Event> tracepoint_events(const machine::System& system) {
  std::vector<Event> events;
  const auto tracepoints = system.tracefs().find("*", "*");
  if (!tracepoints) return events;
  for (const auto& [name, id] : *tracepoints) {
    const std::string_view subsystem = family_of(name);
    if (events.empty() || events.back().name != subsystem) {
      events.push_back({.name = std::string(subsystem), .description = "tracepoints"});
    }
    events.back().umasks.push_back({std::string(name.substr(subsystem.size() + 1)), "tracepoint", id});
  }
  return events;
}

}  // namespace pmucat::libpfm
