#include "tools/cli/child.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "tools/cli/diagnostic.hpp"

namespace pmucat::cli {
namespace {

[[noreturn]] void throw_errno(const char* call) { throw std::system_error(errno, std::generic_category(), call); }

[[noreturn]] void exec_when_released(int socket, std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  if (char go = 0; read(socket, &go, 1) == 1) {
    execvp(arguments.front(), arguments.data());
    const int number = errno;
    send(socket, &number, sizeof number, MSG_NOSIGNAL);
  }
  _exit(127);
}

/// The terminal sends its keys' signals to the command too, which must not get them twice.
bool is_for_the_command(const siginfo_t& signal) {
  if (signal.si_signo == SIGCHLD || signal.si_signo == SIGPIPE) return false;
  return signal.si_code != SI_KERNEL || (signal.si_signo != SIGINT && signal.si_signo != SIGQUIT);
}

}  // namespace

Child::Child(std::vector<std::string> words) : program_(words.front()) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) throw_errno("socketpair");
  sigemptyset(&signals_);
  for (const int signal : {SIGCHLD, SIGPIPE, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2}) {
    sigaddset(&signals_, signal);
  }
  sigset_t old_mask;
  sigprocmask(SIG_BLOCK, &signals_, &old_mask);
  // If SIGCHLD came to us ignored, there would be no exit status to wait for.
  const sighandler_t old_handler = std::signal(SIGCHLD, SIG_DFL);

  pid_ = fork();
  if (pid_ < 0) throw_errno("fork");
  if (pid_ == 0) {
    close(sockets[0]);
    std::signal(SIGCHLD, old_handler);
    sigprocmask(SIG_SETMASK, &old_mask, nullptr);
    exec_when_released(sockets[1], words);
  }
  close(sockets[1]);
  socket_ = sockets[0];
}

Child::~Child() {
  close(socket_);
  wait(std::nullopt);
}

std::optional<int> Child::release(std::string_view tool) {
  int number = 0;
  // A child that a signal has already ended fails this; `wait` then tells.
  if (send(socket_, "", 1, MSG_NOSIGNAL) == 1) recv(socket_, &number, sizeof number, MSG_WAITALL);
  if (number == 0) return std::nullopt;
  print_error(tool, {Code::system, "cannot run '" + program_ + "': " + std::strerror(number)});
  return number == ENOENT ? 127 : 126;
}

std::optional<int> Child::wait(std::optional<Clock::time_point> until) {
  while (!status_) {
    if (int status = 0; waitpid(pid_, &status, WNOHANG) != 0) {
      status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
      interrupted_ = WIFSIGNALED(status) && WTERMSIG(status) == SIGINT;
      break;
    }
    const auto left = std::max<std::int64_t>(until ? std::chrono::nanoseconds(*until - Clock::now()).count() : 0, 0);
    const timespec timeout{left / 1'000'000'000, left % 1'000'000'000};
    if (siginfo_t signal; sigtimedwait(&signals_, &signal, until ? &timeout : nullptr) > 0) {
      if (is_for_the_command(signal)) kill(pid_, signal.si_signo);
    } else if (errno == EAGAIN) {
      break;
    }
  }
  return status_;
}

void Child::pass_on_interrupt() const {
  if (!interrupted_) return;
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_UNBLOCK, &interrupt, nullptr);
  std::raise(SIGINT);
}

}  // namespace pmucat::cli
