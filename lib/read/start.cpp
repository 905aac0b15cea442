#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>

#include "lib/os/kernel.hpp"
#include "lib/read/open_error.hpp"
#include "lib/read/plan.hpp"

namespace pmucat::reading {
namespace {

#ifdef __aarch64__
// The bits `long` and `rdpmc` of config1, which are the same for every PMUv3.
constexpr std::uint64_t wide_bit = 1;
constexpr std::uint64_t user_access_bit = 2;
#else
constexpr std::uint64_t wide_bit = 0;
constexpr std::uint64_t user_access_bit = 0;
#endif

Error system_call_error(const char* call) {
  const int number = errno;
  return {Code::system, std::string(call) + ": " + std::strerror(number), {}, {}, number};
}

/// Asks for as much of `wishes`, in config1, as the PMU grants.
Result<int> open_with_wishes(const Encoding& encoding, int leader, std::uint64_t wishes) {
  for (std::uint64_t bits = encoding.core ? wishes : 0;; bits &= bits - 1) {
    Encoding wished = encoding;
    wished.config[1] |= bits;
    // Arm's driver leaves a disabled leader out when it checks that a group fits, unless exec would enable it.
    auto fd = open_counter(wished, {.leader = leader, .enable_on_exec = true});
    if (fd || bits == 0) return fd;
  }
}

std::string names_in(const State& state, const KernelGroup& group) {
  std::string names;
  for (const Member& member : group) names += (names.empty() ? "" : ", ") + state.counters[member.counter].name;
  return names;
}

/// RISC-V's driver offers two kinds of event to userspace that cannot be read there. The page of a firmware event (bit
/// 63) names the cycle counter. With kernel.perf_user_access=2 it offers any event whose config is 0 or 1, but opens
/// only the registers of the generic `cycles` and `instructions`.
bool is_kernel_only([[maybe_unused]] const Encoding& encoding) {
#ifdef __riscv
  if (encoding.type == PERF_TYPE_HARDWARE) return false;
  return encoding.config[0] >> 63 != 0 || (encoding.config[0] <= 1 && os::kernel_setting("perf_user_access") != 1);
#else
  return false;
#endif
}

void map_page(State& state, Member& member) {
  Counter& counter = state.counters[member.counter];
  // Each page is locked memory, so none is spent where it cannot give the count.
  if (!counter.core || counter.events != 1 || counter.with_topdown || counter.kernel_only) return;
  if (state.guarded && state.rseq_area == nullptr) return;
  void* page = mmap(nullptr, getpagesize(), PROT_READ, MAP_SHARED, member.fd.get(), 0);
  if (page == MAP_FAILED) {
    counter.map_error = errno;
    return;
  }
  member.page = static_cast<perf_event_mmap_page*>(page);
  counter.page = member.page;
  if (!state.guarded) state.reader->slots[member.counter] = {pmucat_detail_thread(), member.page};
}

Result<void> open_kernel_group(State& state, const std::vector<PlannedEvent>& events, std::uint64_t wishes) {
  const bool exclusive = std::ranges::any_of(events, [](const auto& event) { return event.encoding.exclusive; });
  KernelGroup& group = state.groups.emplace_back();
  group.reserve(events.size());
  for (auto [encoding, counter] : events) {
    encoding.pinned = group.empty();
    encoding.exclusive = group.empty() && exclusive;
    const auto fd = open_with_wishes(encoding, group.empty() ? -1 : group.front().fd.get(), wishes);
    if (!fd) {
      Error error = about(state.counters[counter].name, fd.error());
      if (error.code == Code::too_many_events && !group.empty()) {
        error.message += " (these fit: " + names_in(state, group) + ")";
      }
      return error;
    }
    state.counters[counter].kernel_only = is_kernel_only(encoding);
    map_page(state, group.emplace_back(Member{Descriptor(*fd), counter}));
  }
  return {};
}

Result<void> enable_kernel_group(const State& state, const KernelGroup& group) {
  if (ioctl(group.front().fd.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) return system_call_error("enabling the group");
  // Enabling succeeds even if the group cannot be placed. Only a read tells.
  std::uint64_t value = 0;
  const ReadStatus status(pmucat_detail_read_slowly(state.reader, 0, group.front().counter, &value, nullptr));
  if (status) return {};
  if (status.code() != Code::off_pmu) return status.error();
  return about(names_in(state, group),
               {Code::off_pmu,
                "other pinned events hold the counters that they need; count fewer events, close other groups and "
                "profilers, or run 'sysctl kernel.nmi_watchdog=0'"});
}

Result<void> make_reader(State& state) {
  void* memory = mmap(nullptr, sizeof(Reader), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return system_call_error("mmap");
  state.reader = new (memory) Reader{{.size = state.counters.size()}, &state};
  if (madvise(memory, sizeof(Reader), MADV_WIPEONFORK) != 0) return system_call_error("MADV_WIPEONFORK");
  return {};
}

Result<std::unique_ptr<State>> start_with_wishes(const Plan& plan, std::uint64_t wishes) {
  auto state = std::make_unique<State>();
  state->owner = thread_serial();
  state->counters = plan.counters;
  state->guarded = std::ranges::any_of(plan.counters, &Counter::core) && reads_need_guard();
  if (state->guarded) state->rseq_area = rseq_of_this_thread();
  if (auto made = make_reader(*state); !made) return std::move(made).error();
  for (const auto& events : plan.groups) {
    if (auto opened = open_kernel_group(*state, events, wishes); !opened) return std::move(opened).error();
  }
  for (const KernelGroup& group : state->groups) {
    if (auto enabled = enable_kernel_group(*state, group); !enabled) return std::move(enabled).error();
  }
  return state;
}

}  // namespace

Result<std::unique_ptr<State>> start(const Plan& plan) {
  auto state = start_with_wishes(plan, user_access_bit | wide_bit);
  // On many Arm cores only the cycle counter is wide, and another group may have it.
  if (wide_bit != 0 && !state && state.error().code == Code::off_pmu) return start_with_wishes(plan, user_access_bit);
  return state;
}

State::~State() {
  if (reader == nullptr) return;
  // A child has none of the pages, and its ioctl would stop the parent's counters. It only closes its descriptors.
  if (reader->state != nullptr) {
    for (const KernelGroup& group : groups) {
      // Closing alone would leave the group on the PMU for as long as a child has the descriptors.
      if (!group.empty()) ioctl(group.front().fd.get(), PERF_EVENT_IOC_DISABLE, 0);
      for (const Member& member : group) {
        if (member.page != nullptr) munmap(member.page, getpagesize());
      }
    }
  }
  munmap(reader, sizeof(Reader));
}

}  // namespace pmucat::reading
