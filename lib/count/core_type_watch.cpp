#include "lib/count/core_type_watch.hpp"

#include <atomic>

#include "lib/count/target.hpp"

namespace pmucat::count {
namespace {

bool counts_on_some_cpus(const Events& events, const Event& event) {
  CpuSet cpus;
  for (const std::size_t i : event.encodings) {
    if (!events[i].core || events[i].cpus.empty()) return false;
    cpus |= os::parse_cpu_list(events[i].cpus).value_or(CpuSet());
  }
  const auto online = online_cpus();
  return !online || (*online & ~cpus).any();
}

/// While a group is on the PMU both of its times grow alike, so the difference in its page stays true.
std::optional<std::uint64_t> time_off_the_pmu(const reading::KernelGroup& group) {
  if (const volatile perf_event_mmap_page* page = group.front().page) {
    const std::uint32_t version = page->lock;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const bool is_on_pmu = page->index != 0;
    const std::uint64_t time = page->time_enabled - page->time_running;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (is_on_pmu && page->lock == version) return time;
  }
  reading::GroupValues values;
  if (reading::read_group(group, values) != PMUCAT_OK) return std::nullopt;
  return values.times.enabled - values.times.running;
}

}  // namespace

CoreTypeWatch::CoreTypeWatch(Group& group, const Events& events) {
  for (std::size_t i = 0; i < events.list().size(); ++i) {
    if (counts_on_some_cpus(events, events.list()[i])) counters_ |= std::uint64_t{1} << i;
  }
  for (const reading::KernelGroup& members : reading::State::of(group).groups) {
    CoreType type{&members};
    for (const reading::Member& member : members) type.counters |= std::uint64_t{1} << member.counter;
    if ((type.counters & counters_) != 0) limited_.push_back(type);
  }
}

void CoreTypeWatch::look(std::uint64_t now) noexcept {
  for (CoreType& type : limited_) {
    const auto time = time_off_the_pmu(*type.group);
    if (time != type.time_away) type.seen_away = now;
    type.time_away = time.value_or(type.time_away);
  }
}

std::uint64_t CoreTypeWatch::missed_since(std::uint64_t start) const noexcept {
  std::uint64_t missed = counters_;
  for (const CoreType& type : limited_) {
    if (type.seen_away <= start) missed &= ~type.counters;
  }
  return missed;
}

}  // namespace pmucat::count
