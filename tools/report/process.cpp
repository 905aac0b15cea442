#include "tools/report/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include "lib/trace/format.hpp"
#include "tools/report/failure.hpp"

namespace pmucat::report_tool {
namespace {

using trace::first_class_id;
using trace::format_version;

std::optional<std::string> text_in(const bt_trace* trace, const std::string& key) {
  const bt_value* value = bt_trace_borrow_environment_entry_value_by_name_const(trace, key.c_str());
  if (value == nullptr || bt_value_is_string(value) == BT_FALSE) return std::nullopt;
  return bt_value_string_get(value);
}

std::int64_t number_in(const bt_trace* trace, const char* key) {
  const bt_value* value = bt_trace_borrow_environment_entry_value_by_name_const(trace, key);
  return value != nullptr && bt_value_is_signed_integer(value) == BT_TRUE ? bt_value_integer_signed_get(value) : 0;
}

/// The library names a trace by its host, a slash and the name that it was given, which is an absolute path.
std::string folder_of(const bt_trace* trace) {
  const std::string_view name = bt_trace_get_name(trace);
  const std::size_t host = text_in(trace, "hostname").value_or("").size();
  const std::size_t start = name.find_first_not_of('/', host);
  return "/" + std::string(name.substr(std::min(start, name.size())));
}

Setup read_setup(const bt_trace* trace, const Process& process, Names& names) {
  Setup setup{.cpu = text_in(trace, "cpu").value_or("")};
  std::map<std::string, std::size_t> repeats;
  while (true) {
    const std::string key = fmt::format("event_{}", setup.counters.size());
    const auto event = text_in(trace, key);
    if (!event) return setup;
    Counter counter{.event = *event, .unit = text_in(trace, key + "_unit").value_or(""), .repeat = repeats[*event]++};
    const std::string scale = text_in(trace, key + "_scale").value_or("1");
    const auto [end, failure] = std::from_chars(scale.data(), scale.data() + scale.size(), counter.scale);
    if (failure != std::errc() || *end != '\0' || !std::isfinite(counter.scale)) {
      fail_as_damaged(process, "an event's scale is no number");
    }
    setup.counters.push_back(names.counters.add(counter));
  }
}

bool has_type(const bt_field_class_structure_member* member, bt_field_class_type type) {
  if (member == nullptr) return false;
  const bt_field_class* field = bt_field_class_structure_member_borrow_field_class_const(member);
  return bt_field_class_type_is(bt_field_class_get_type(field), type) == BT_TRUE;
}

bool has_time_and_thread(const bt_stream_class* stream) {
  if (bt_stream_class_packets_have_beginning_default_clock_snapshot(stream) == BT_FALSE ||
      bt_stream_class_discarded_events_have_default_clock_snapshots(stream) == BT_FALSE) {
    return false;
  }
  const bt_field_class* context = bt_stream_class_borrow_packet_context_field_class_const(stream);
  const auto has = [&](const char* name, bt_field_class_type type) {
    return has_type(bt_field_class_structure_borrow_member_by_name_const(context, name), type);
  };
  return context != nullptr && has(tid_field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER) &&
         has(thread_name_field, BT_FIELD_CLASS_TYPE_STRING);
}

RecordClass read_class(const bt_event_class* event, const Process& process, Names& names) {
  const char* tracepoint = bt_event_class_get_name(event);
  RecordClass record{.tracepoint = names.tracepoints.add(tracepoint != nullptr ? tracepoint : "")};
  const bt_field_class* payload = bt_event_class_borrow_payload_field_class_const(event);
  const std::uint64_t fields = payload != nullptr ? bt_field_class_structure_get_member_count(payload) : 0;
  for (std::uint64_t i = 0; i < fields; ++i) {
    const auto* member = bt_field_class_structure_borrow_member_by_index_const(payload, i);
    if (!has_type(member, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) fail_as_damaged(process, "a field is no number");
    const std::string_view name = bt_field_class_structure_member_get_name(member);
    if (name == "read_failed") {
      record.read_failed = true;
    } else if (name == "value") {
      record.value_field = i;
    } else if (record.counters++ != i) {
      fail_as_damaged(process, "a record's counters do not come first");
    }
  }
  return record;
}

}  // namespace

void fail_as_damaged(const Process& process, const char* symptom) {
  throw Failure(fmt::format("the trace in {} is damaged: {}", process.folder, symptom));
}

Process read_process(const bt_trace* trace, Names& names) {
  Process process{.folder = folder_of(trace),
                  .host = text_in(trace, "hostname").value_or(""),
                  .program = text_in(trace, "procname").value_or(""),
                  .pid = number_in(trace, "vpid"),
                  .grows = number_in(trace, "grows") == 1};
  if (text_in(trace, "tracer_name") != "pmucat") {
    throw Failure(fmt::format("the trace in {} is not pmucat's; read it with babeltrace2", process.folder));
  }
  if (const std::int64_t format = number_in(trace, "format_version"); format != format_version) {
    throw Failure(fmt::format("the trace in {} has format {}, and this release reads format {}", process.folder, format,
                              format_version));
  }
  process.setup = names.setups.add(read_setup(trace, process, names));
  return process;
}

// A tracepoint's class for a failed read comes first. The classes after it have each counter once, in order.
std::vector<RecordClass> read_classes(const bt_stream_class* stream, const Process& process, Names& names) {
  if (!has_time_and_thread(stream)) fail_as_damaged(process, "its packets lack a time or a thread");
  const std::uint64_t count = bt_stream_class_get_event_class_count(stream);
  std::vector<RecordClass> classes(first_class_id + count);
  std::size_t next_counter = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const bt_event_class* event = bt_stream_class_borrow_event_class_by_index_const(stream, i);
    if (bt_event_class_get_id(event) != first_class_id + i) fail_as_damaged(process, "a class of records is missing");
    RecordClass& record = classes[first_class_id + i] = read_class(event, process, names);
    if (record.read_failed) next_counter = 0;
    record.first_counter = next_counter;
    next_counter += record.counters;
    if (next_counter > names.setups[process.setup].counters.size()) {
      fail_as_damaged(process, "a record has more counters than there are events");
    }
  }
  return classes;
}

}  // namespace pmucat::report_tool
