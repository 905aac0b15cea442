// From a trace's records to steps. Only here is it decided between which records a difference may be taken.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "lib/trace/format.hpp"
#include "tools/report/failure.hpp"
#include "tools/report/messages.hpp"
#include "tools/report/process.hpp"

namespace pmucat::report_tool {
namespace {

struct ProcessState {
  Process process;
  std::vector<RecordClass> classes;
  std::optional<std::uint64_t> unsure_until;  ///< Up to this time, any of its threads may have lost a record
};

struct PreviousRecord {
  std::uint64_t time = 0;
  const RecordClass* type = nullptr;
};

/// Threads use a stream one after another.
struct StreamState {
  ProcessState* owner = nullptr;
  std::optional<Thread> thread;
  std::uint64_t packet_began = 0;
  bool packet_has_records = false;
  std::optional<PreviousRecord> previous;
  std::vector<std::uint64_t> counts;  ///< Of the previous record, where it has them
};

std::uint64_t field_at(const bt_field* structure, std::size_t index) {
  return bt_field_integer_unsigned_get_value(bt_field_structure_borrow_member_field_by_index_const(structure, index));
}

bool has_counter(const RecordClass& type, std::size_t index) {
  return index >= type.first_counter && index < type.first_counter + type.counters;
}

class StepReader {
 public:
  StepReader(Names& names, Listener& listener) : names_(names), listener_(listener) {}

  void take(const bt_message* message) {
    switch (bt_message_get_type(message)) {
      case BT_MESSAGE_TYPE_EVENT:
        return take_record(message);
      case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        return begin_stream(bt_message_stream_beginning_borrow_stream_const(message));
      case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        return begin_packet(message);
      case BT_MESSAGE_TYPE_PACKET_END:
        return end_packet(
            streams_.at(bt_packet_borrow_stream_const(bt_message_packet_end_borrow_packet_const(message))));
      case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return take_loss(message);
      default:
        return;
    }
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    const auto add = [&](std::uint64_t count, const char* what) {
      if (count != 0) notes.push_back(fmt::format(fmt::runtime(what), count));
    };
    if (threads_ == 0) notes.emplace_back("the trace has no records");
    add(lost_to_buffers_, "records lost to full buffers: {}; pmu-trace keeps them all with no --buffer-size or --mode");
    add(lost_to_growth_, "records lost after the trace had stopped growing: {}");
    add(lost_elsewhere_,
        "records lost in signal handlers, or in threads with no buffer: {}. The trace does not say where, so no "
        "difference is taken in their process from the first to the last of them; pmu-trace --points turns a handler's "
        "tracepoint "
        "off");
    add(uncounted_losses_, "losses of an unknown number of records: {}");
    add(failed_reads_, "records whose counters could not be read: {}; babeltrace2 shows why, as read_failed");
    add(backwards_, "differences left out because the counter went backwards: {}");
    if (pauses_ != 0) {
      notes.push_back(fmt::format("pauses in which the tracer added a file: {}; their {:.1f} ms are left out", pauses_,
                                  seconds(paused_) * 1000));
    }
    return notes;
  }

 private:
  void begin_stream(const bt_stream* stream) {
    const bt_trace* trace = bt_stream_borrow_trace_const(stream);
    const auto [at, is_new] = processes_.try_emplace(trace);
    ProcessState& state = at->second;
    if (is_new) {
      state.process = read_process(trace, names_);
      state.process.number = processes_.size() - 1;
      if (bt_trace_class_get_stream_class_count(bt_trace_borrow_class_const(trace)) != 1) {
        fail_as_damaged(state.process, "it has several kinds of stream");
      }
      state.classes = read_classes(bt_stream_borrow_class_const(stream), state.process, names_);
      refuse_copy(bt_trace_get_uuid(trace), state.process);
    }
    streams_[stream] = {.owner = &state, .counts = std::vector<std::uint64_t>(counters_of(state).size())};
  }

  void refuse_copy(bt_uuid uuid, const Process& process) {
    constexpr std::size_t uuid_size = 16;
    if (uuid == nullptr) return;
    const auto [first, is_new] = folders_by_uuid_.try_emplace(std::string(uuid, uuid + uuid_size), process.folder);
    if (is_new) return;
    throw Failure(fmt::format("{} and {} are copies of one trace; give only one", first->second, process.folder));
  }

  void begin_packet(const bt_message* message) {
    const bt_packet* packet = bt_message_packet_beginning_borrow_packet_const(message);
    StreamState& stream = streams_.at(bt_packet_borrow_stream_const(packet));
    stream.packet_has_records = false;
    stream.packet_began = advance_to(bt_message_packet_beginning_borrow_default_clock_snapshot_const(message), stream);
  }

  // An empty packet comes before each thread's records, and never among them. A `tid` may come round again.
  static void end_packet(StreamState& stream) {
    if (!stream.packet_has_records) stream.thread.reset();
  }

  void take_loss(const bt_message* message) {
    const bt_stream* source = bt_message_discarded_events_borrow_stream_const(message);
    StreamState& stream = streams_.at(source);
    stream.previous.reset();
    std::uint64_t count = 0;
    if (bt_message_discarded_events_get_count(message, &count) != BT_PROPERTY_AVAILABILITY_AVAILABLE) {
      ++uncounted_losses_;
      return;
    }
    const bt_clock_snapshot* begin = bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(message);
    const bt_clock_snapshot* end = bt_message_discarded_events_borrow_end_default_clock_snapshot_const(message);
    listener_.add_loss(stream.owner->process, count, advance_to(begin, stream));
    const bool anywhere = bt_stream_get_id(source) == trace::loss_stream_id;
    if (anywhere) stream.owner->unsure_until = time_of(end, stream);
    (anywhere ? lost_elsewhere_ : stream.owner->process.grows ? lost_to_growth_ : lost_to_buffers_) += count;
  }

  void take_record(const bt_message* message) {
    const bt_event* event = bt_message_event_borrow_event_const(message);
    StreamState& stream = streams_.at(bt_event_borrow_stream_const(event));
    if (stream.previous && stream.previous->time <= stream.owner->unsure_until) stream.previous.reset();
    if (!std::exchange(stream.packet_has_records, true)) {
      find_thread(bt_event_borrow_packet_const(event), stream);
      if (stream.previous && stream.owner->process.grows) skip_pause(stream);
    }
    const RecordClass& type = stream.owner->classes.at(bt_event_class_get_id(bt_event_borrow_class_const(event)));
    const bt_field* fields = bt_event_borrow_payload_field_const(event);

    step_.thread = &*stream.thread;
    step_.tracepoint = type.tracepoint;
    step_.time = advance_to(bt_message_event_borrow_default_clock_snapshot_const(message), stream);
    step_.elapsed = stream.previous ? std::optional(step_.time - stream.previous->time) : std::nullopt;
    step_.read_failed = type.read_failed;
    step_.value = type.value_field ? std::optional(field_at(fields, *type.value_field)) : std::nullopt;
    take_counts(fields, type, stream);
    listener_.add_step(step_);

    failed_reads_ += type.read_failed ? 1 : 0;
    stream.previous = {step_.time, &type};
  }

  void skip_pause(StreamState& stream) {
    ++pauses_;
    paused_ += stream.packet_began - std::exchange(stream.previous->time, stream.packet_began);
  }

  void take_counts(const bt_field* fields, const RecordClass& type, StreamState& stream) {
    step_.differences.clear();
    const std::vector<std::size_t>& counters = counters_of(*stream.owner);
    for (std::size_t field = 0; field < type.counters; ++field) {
      const std::size_t index = type.first_counter + field;
      const std::uint64_t count = field_at(fields, field);
      const std::uint64_t before = std::exchange(stream.counts[index], count);
      if (!stream.previous || !has_counter(*stream.previous->type, index)) continue;
      if (count >= before) {
        step_.differences.push_back({counters[index], count - before});
      } else {
        ++backwards_;
      }
    }
  }

  void find_thread(const bt_packet* packet, StreamState& stream) {
    const bt_field* context = bt_packet_borrow_context_field_const(packet);
    const auto field = [&](const char* name) {
      return bt_field_structure_borrow_member_field_by_name_const(context, name);
    };
    const std::uint64_t tid = bt_field_integer_unsigned_get_value(field(tid_field));
    if (stream.thread && stream.thread->tid == tid) return;
    stream.thread = {threads_++, &stream.owner->process, tid, bt_field_string_get_value(field(thread_name_field))};
    stream.previous.reset();
    listener_.add_thread(*stream.thread);
  }

  /// The first time that is asked for becomes the origin.
  std::uint64_t time_of(const bt_clock_snapshot* snapshot, const StreamState& stream) {
    std::int64_t time = 0;
    if (bt_clock_snapshot_get_ns_from_origin(snapshot, &time) != BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK) {
      bt_current_thread_clear_error();
      fail_as_damaged(stream.owner->process, "a time is out of range");
    }
    if (!std::exchange(has_origin_, true)) names_.origin = time;
    const std::uint64_t since_origin = static_cast<std::uint64_t>(time) - static_cast<std::uint64_t>(names_.origin);
    if (time < names_.origin || since_origin < now_) fail_as_damaged(stream.owner->process, "its time goes backwards");
    return since_origin;
  }

  std::uint64_t advance_to(const bt_clock_snapshot* snapshot, const StreamState& stream) {
    return now_ = time_of(snapshot, stream);
  }

  [[nodiscard]] const std::vector<std::size_t>& counters_of(const ProcessState& state) const {
    return names_.setups[state.process.setup].counters;
  }

  Names& names_;
  Listener& listener_;
  std::unordered_map<const bt_trace*, ProcessState> processes_;
  std::unordered_map<const bt_stream*, StreamState> streams_;
  std::map<std::string, std::string> folders_by_uuid_;
  Step step_;
  bool has_origin_ = false;
  std::uint64_t now_ = 0;
  std::size_t threads_ = 0;
  std::uint64_t lost_to_buffers_ = 0;
  std::uint64_t lost_to_growth_ = 0;
  std::uint64_t lost_elsewhere_ = 0;
  std::uint64_t uncounted_losses_ = 0;
  std::uint64_t failed_reads_ = 0;
  std::uint64_t backwards_ = 0;
  std::uint64_t pauses_ = 0;
  std::uint64_t paused_ = 0;
};

}  // namespace

std::vector<std::string> read_steps(std::span<const std::string> folders, Names& names, Listener& listener) {
  Messages messages(folders);
  StepReader reader(names, listener);
  for (auto batch = messages.next(); !batch.empty(); batch = messages.next()) {
    for (const bt_message* message : batch) reader.take(message);
  }
  listener.finish();
  return reader.notes();
}

}  // namespace pmucat::report_tool
