#include "lib/trace/recorder.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <span>

#include "lib/read/state.hpp"
#include "lib/trace/format.hpp"
#include "lib/trace/guards.hpp"

namespace pmucat::trace {
namespace {

Failure failure_of(ReadStatus status) {
  if (status) return Failure::none;
  return status.code() == Code::off_pmu ? Failure::off_pmu : Failure::system;
}

Failure read_one(const Recorder& recorder, std::size_t index, std::uint64_t& value) {
  if (index >= recorder.counters) return Failure::bad_index;
  if (!recorder.group) return Failure::not_open;
  const Count count = recorder.group->read(index);
  if (count) value = *count;
  return failure_of(count);
}

Failure read_all(const Recorder& recorder, std::span<std::uint64_t> values) {
  if (recorder.counters == 0) return Failure::none;
  return recorder.group ? failure_of(recorder.group->read_all(values.first(recorder.counters))) : Failure::not_open;
}

/// `request` is PERF_EVENT_IOC_DISABLE or PERF_EVENT_IOC_ENABLE.
void switch_counters(Recorder& recorder, unsigned request) {
  if (!recorder.group) return;
  for (const reading::KernelGroup& group : reading::State::of(*recorder.group).groups) {
    if (!group.empty()) ioctl(group.front().fd.get(), request, 0);
  }
}

/// Adds a file, and clears `busy`. The counters stand still meanwhile, so that no stage is charged for it. Signals wait
/// until `busy` is clear, so that their handlers' records are kept.
[[gnu::cold, gnu::noinline]] void grow(Recorder& recorder, std::atomic<bool>& busy) {
  const Interruptions before = Interruptions::block();
  switch_counters(recorder, PERF_EVENT_IOC_DISABLE);
  const bool added = recorder.stream->add_file();
  switch_counters(recorder, PERF_EVENT_IOC_ENABLE);
  if (added) recorder.stream->resume(recorder.clock.synchronise());
  busy.store(false, std::memory_order_release);
  before.restore();
}

/// What a tracepoint reads, beside the time.
enum class Reads { nothing, all, one };

/// Makes any record, whatever has gone wrong.
template <Reads reads, bool has_value>
[[gnu::noinline]] void write_carefully(Recorder& recorder, std::size_t index, std::uint64_t value, std::uint32_t id,
                                       std::atomic<bool>& busy) {
  if (recorder.stream) {
    std::array<std::uint64_t, Group::max_size + 1> fields;
    std::size_t size = reads == Reads::one ? 1 : recorder.counters;
    const Failure failure = reads == Reads::one ? read_one(recorder, index, fields[0]) : read_all(recorder, fields);
    if (failure == Failure::none) {
      id += 1 + static_cast<std::uint32_t>(index);
    } else {
      fields[0] = static_cast<std::uint64_t>(failure);
      size = 1;
    }
    if (failure == Failure::system) {
      recorder.folder->control().note_problem(
          Code::system,
          "the program closed a counter's file descriptor, so the thread's later "
          "records have no counts; close only your own, or mark them close-on-exec");
    }
    if (has_value) fields[size++] = value;
    recorder.stream->append(id, recorder.clock.now(), {fields.data(), size});
    if (recorder.stream->needs_file()) return grow(recorder, busy);
  } else {
    recorder.lose();
  }
  busy.store(false, std::memory_order_release);
}

/// Makes a record straight in the buffer, if that needs no call: there is room, each counter can be read in userspace,
/// and the clock need not ask the kernel. Otherwise it gives false, and the trace is unchanged.
template <bool has_value>
[[gnu::always_inline]] inline bool try_write(Recorder& recorder, std::span<const pmucat_detail_slot> slots,
                                             std::uint64_t value, std::uint32_t class_id) {
  Stream& stream = *recorder.stream;
  if (!stream.has_room(slots.size() + (has_value ? 1 : 0))) return false;
  std::byte* const fields = stream.next_fields();
  std::byte* end = fields;
  for (const pmucat_detail_slot& slot : slots) {
    std::uint64_t count = 0;
    if (pmucat_detail_read_slot(&slot, &count) == 0) return false;
    end = put(end, count);
  }
  if (has_value) end = put(end, value);
  std::uint64_t time = 0;
  if (!recorder.clock.extrapolate(time) || stream.goes_back(time)) return false;
  stream.finish(class_id, time, fields, end);
  return true;
}

template <Reads reads, bool has_value>
void write_quickly(Recorder& recorder, std::size_t index, std::uint64_t value, std::uint32_t id,
                   std::atomic<bool>& busy) {
  bool written = false;
  if constexpr (reads == Reads::one) {
    written = index < recorder.counters && try_write<has_value>(recorder, {recorder.slots + index, 1}, value,
                                                                id + 1 + static_cast<std::uint32_t>(index));
  } else {
    index = 0;
    written =
        try_write<has_value>(recorder, {recorder.slots, reads == Reads::all ? recorder.counters : 0}, value, id + 1);
  }
  if (!written) [[unlikely]] {
    constexpr Reads careful = reads == Reads::one ? Reads::one : Reads::all;
    return write_carefully<careful, has_value>(recorder, index, has_value ? value : 0, id, busy);
  }
  busy.store(false, std::memory_order_release);
}

}  // namespace

void Recorder::set_group(Group opened) {
  group = std::move(opened);
  slots = reading::State::reader_of(*group)->slots;
  for (reading::KernelGroup& members : reading::State::of(*group).groups) {
    for (reading::Member& member : members) member.fd.protect();
  }
}

// A quick writer that would give up every time is not chosen, since it would read the counters in vain.
void Recorder::choose_writers() {
  static_assert(PMUCAT_DETAIL_VALUE == 1 && PMUCAT_DETAIL_ONE == 2);
  const auto has_page = [](const pmucat_detail_slot& slot) { return slot.page != nullptr; };
  const bool in_userspace = counters == 0 || (slots != nullptr && std::all_of(slots, slots + counters, has_page));
  if (!stream || !clock.uses_ticks() || !in_userspace) {
    writers = {write_carefully<Reads::all, false>, write_carefully<Reads::all, true>,
               write_carefully<Reads::one, false>, write_carefully<Reads::one, true>};
    return;
  }
  writers = {counters == 0 ? write_quickly<Reads::nothing, false> : write_quickly<Reads::all, false>,
             counters == 0 ? write_quickly<Reads::nothing, true> : write_quickly<Reads::all, true>,
             write_quickly<Reads::one, false>, write_quickly<Reads::one, true>};
}

}  // namespace pmucat::trace
