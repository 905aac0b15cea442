// The processes that the command starts: which of them outlive it, and which could not join the trace.
#pragma once

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>

#include "lib/trace/format.hpp"
#include "tools/cli/child.hpp"

namespace pmucat::trace_tool {

/// To be made before the command starts. It makes this process the parent of every orphan among the descendants.
class Descendants {
 public:
  Descendants() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (std::random_device dice; key_.size() < trace::report_key_size;) key_ += fmt::format("{:08x}", dice());
    const sockaddr_un address = trace::report_address(key_.c_str());
    if (bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a Unix socket");
    }
    setenv(trace::report_key_variable, key_.c_str(), 1);
  }
  Descendants(const Descendants&) = delete;
  Descendants& operator=(const Descendants&) = delete;
  ~Descendants() { close(socket_); }

  /// Waits for the command, and reaps orphans meanwhile, as init would.
  static int wait_for(cli::Child& command) {
    while (true) {
      if (const auto status = command.wait(cli::Child::Clock::now() + std::chrono::milliseconds(100))) return *status;
      for (pid_t ended = next_ended(); ended != 0 && ended != command.pid(); ended = next_ended()) {
        waitpid(ended, nullptr, 0);
      }
    }
  }

  /// After the command has ended.
  [[nodiscard]] static bool any_running() {
    pid_t ended = 1;
    while (ended > 0) ended = waitpid(-1, nullptr, WNOHANG);
    return ended == 0;
  }

  /// What the first process that could not join the trace said.
  [[nodiscard]] std::optional<std::string> first_untraced() const {
    std::array<char, 4096> text{};
    for (ssize_t size = 0; (size = recv(socket_, text.data(), text.size(), 0)) >= 0;) {
      const std::string_view report(text.data(), size);
      if (report.starts_with(key_)) return std::string(report.substr(key_.size()));
    }
    return std::nullopt;
  }

 private:
  /// A child that has ended, which stays to be reaped; 0 if there is none.
  static pid_t next_ended() {
    siginfo_t child{};
    waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
    return child.si_pid;
  }

  std::string key_;
  int socket_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
};

}  // namespace pmucat::trace_tool
