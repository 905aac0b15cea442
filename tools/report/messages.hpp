// Reading CTF with libbabeltrace2.
#pragma once

#include <babeltrace2/babeltrace.h>

#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pmucat::report_tool {

/// The folder of each traced process in or below `dirs`, each once. Fails if one of `dirs` has none.
[[nodiscard]] std::vector<std::string> find_process_folders(std::span<const std::string> dirs);

/// A process's folder that is safe to give to the library. Making one fails if a file is missing or damaged.
class CheckedFolder {
 public:
  explicit CheckedFolder(const std::string& folder);
  CheckedFolder(const CheckedFolder&) = delete;
  CheckedFolder& operator=(const CheckedFolder&) = delete;
  ~CheckedFolder();

  /// The library takes every file for a stream. So if there is a README, say, this is a folder of links to the rest.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  bool is_temporary_ = false;
};

/// The messages of several traces, merged in the order of time.
class Messages {
 public:
  explicit Messages(std::span<const std::string> folders);
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages() { release(); }

  /// The next few, which last until the next call; none at the end.
  [[nodiscard]] std::span<const bt_message*> next();

 private:
  struct Release {
    void operator()(const bt_graph* graph) const { bt_graph_put_ref(graph); }
  };

  static bt_graph_simple_sink_component_consume_func_status fetch(bt_message_iterator* iterator, void* self);
  void release();

  std::list<CheckedFolder> folders_;
  std::unique_ptr<bt_graph, Release> graph_;
  std::span<const bt_message*> batch_;
};

}  // namespace pmucat::report_tool
