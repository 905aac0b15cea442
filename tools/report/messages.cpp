#include "tools/report/messages.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <new>
#include <string_view>

#include "tools/report/failure.hpp"

namespace pmucat::report_tool {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(const T*)>;

/// The library's errors have a cause for each of its layers. The first is the root, and a source is named for its
/// folder.
[[noreturn]] void fail_with_library_error(std::string folder = "") {
  const Owned<const bt_error> error(bt_current_thread_take_error(), bt_error_release);
  const std::uint64_t causes = error ? bt_error_get_cause_count(error.get()) : 0;
  std::string reason = "libbabeltrace2 gave no reason";
  for (std::uint64_t i = 0; i < causes; ++i) {
    const bt_error_cause* cause = bt_error_borrow_cause_by_index(error.get(), i);
    if (i == 0) reason = bt_error_cause_get_message(cause);
    if (!folder.empty() || bt_error_cause_get_actor_type(cause) != BT_ERROR_CAUSE_ACTOR_TYPE_MESSAGE_ITERATOR) continue;
    const std::string_view component = bt_error_cause_message_iterator_actor_get_component_name(cause);
    if (component.starts_with('/')) folder = component;
  }
  throw Failure(fmt::format("cannot read the trace{}{}: {}", folder.empty() ? "" : " in ", folder, reason));
}

/// Every status of the library is 0 for success.
void check(int status, const std::string& folder = "") {
  if (status != 0) fail_with_library_error(folder);
}

Owned<const bt_plugin> find_plugin(const char* name) {
  const bt_plugin* plugin = nullptr;
  if (bt_plugin_find(name, BT_TRUE, BT_TRUE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) != BT_PLUGIN_FIND_STATUS_OK) {
    throw Failure(fmt::format("libbabeltrace2 has no plugin '{}'; on Debian, reinstall libbabeltrace2-0", name));
  }
  return {plugin, bt_plugin_put_ref};
}

const bt_component_source* add_source(bt_graph* graph, const bt_plugin* ctf, const std::string& folder,
                                      const std::string& input) {
  const Owned<bt_value> parameters(bt_value_map_create(), bt_value_put_ref);
  if (!parameters) throw std::bad_alloc();
  bt_value* inputs = nullptr;
  check(bt_value_map_insert_empty_array_entry(parameters.get(), "inputs", &inputs));
  check(bt_value_array_append_string_element(inputs, input.c_str()));
  check(bt_value_map_insert_string_entry(parameters.get(), "trace-name", folder.c_str()));
  const bt_component_source* source = nullptr;
  check(bt_graph_add_source_component(graph, bt_plugin_borrow_source_component_class_by_name_const(ctf, "fs"),
                                      folder.c_str(), parameters.get(), BT_LOGGING_LEVEL_NONE, &source),
        folder);
  return source;
}

/// The library keeps a file open for each stream.
void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Messages::Messages(std::span<const std::string> folders) {
  bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
  allow_many_open_files();
  graph_.reset(bt_graph_create(0));
  bt_graph* graph = graph_.get();
  if (graph == nullptr) throw std::bad_alloc();
  const auto ctf = find_plugin("ctf");
  const auto utils = find_plugin("utils");

  const bt_component_filter* muxer = nullptr;
  check(bt_graph_add_filter_component(graph,
                                      bt_plugin_borrow_filter_component_class_by_name_const(utils.get(), "muxer"),
                                      "muxer", nullptr, BT_LOGGING_LEVEL_NONE, &muxer));
  for (const std::string& folder : folders) {
    const bt_component_source* source = add_source(graph, ctf.get(), folder, folders_.emplace_back(folder).path());
    for (std::uint64_t i = 0; i < bt_component_source_get_output_port_count(source); ++i) {
      // The muxer adds a port whenever its last is taken.
      const std::uint64_t last = bt_component_filter_get_input_port_count(muxer) - 1;
      check(bt_graph_connect_ports(graph, bt_component_source_borrow_output_port_by_index_const(source, i),
                                   bt_component_filter_borrow_input_port_by_index_const(muxer, last), nullptr));
    }
  }
  const bt_component_sink* sink = nullptr;
  check(bt_graph_add_simple_sink_component(graph, "report", nullptr, fetch, nullptr, this, &sink));
  check(bt_graph_connect_ports(graph, bt_component_filter_borrow_output_port_by_index_const(muxer, 0),
                               bt_component_sink_borrow_input_port_by_index_const(sink, 0), nullptr));
}

std::span<const bt_message*> Messages::next() {
  release();
  while (batch_.empty()) {
    const bt_graph_run_once_status status = bt_graph_run_once(graph_.get());
    if (status == BT_GRAPH_RUN_ONCE_STATUS_END) break;
    if (status != BT_GRAPH_RUN_ONCE_STATUS_AGAIN) check(status);
  }
  return batch_;
}

// It only hands the messages over, so that no exception has to pass through the library.
bt_graph_simple_sink_component_consume_func_status Messages::fetch(bt_message_iterator* iterator, void* self) {
  bt_message_array_const messages = nullptr;
  std::uint64_t count = 0;
  switch (bt_message_iterator_next(iterator, &messages, &count)) {
    case BT_MESSAGE_ITERATOR_NEXT_STATUS_OK:
      static_cast<Messages*>(self)->batch_ = {messages, count};
      return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
    case BT_MESSAGE_ITERATOR_NEXT_STATUS_END:
      return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
    case BT_MESSAGE_ITERATOR_NEXT_STATUS_AGAIN:
      return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_AGAIN;
    default:
      return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
  }
}

void Messages::release() {
  std::ranges::for_each(batch_, bt_message_put_ref);
  batch_ = {};
}

}  // namespace pmucat::report_tool
