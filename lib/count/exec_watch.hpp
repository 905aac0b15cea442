#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

namespace pmucat::count {

/// Tells whether a command's counters outlived each of its execs. The kernel takes them off a program that gains
/// privileges or is unreadable, and they then keep what they had counted until that exec.
class ExecWatch {
 public:
  explicit ExecWatch(pid_t command);
  ExecWatch(const ExecWatch&) = delete;
  ExecWatch& operator=(const ExecWatch&) = delete;
  ~ExecWatch();

  /// Whether the counters left the command at an exec.
  [[nodiscard]] bool missed() const;

 private:
  int fd_ = -1;
  perf_event_mmap_page* pages_ = nullptr;  ///< The header's page, and one page of the newest records
  pid_t owner_;
};

}  // namespace pmucat::count
