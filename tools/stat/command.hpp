// The command that is counted.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace pmucat::stat_tool {

using Clock = std::chrono::steady_clock;

/// A child that waits before exec, so that counters can be attached to it. From its making on, this process takes
/// signals only in `wait`, and passes them on. Throws std::system_error if a system call fails.
class Command {
 public:
  explicit Command(std::vector<std::string> words);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  /// Ends a child that was not released without running the command, and waits for one that was.
  ~Command();

  [[nodiscard]] pid_t pid() const { return pid_; }

  /// Lets it call exec. Returns the errno of that, or 0.
  [[nodiscard]] int release();

  /// The exit status, which is 128 + N after signal N; empty if `until` came first.
  std::optional<int> wait(std::optional<Clock::time_point> until);

 private:
  pid_t pid_ = -1;
  int socket_ = -1;
  sigset_t signals_{};
  std::optional<int> status_;
};

}  // namespace pmucat::stat_tool
