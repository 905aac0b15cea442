#include "tools/stat/shared_input.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace pmucat::stat_tool {

SharedInput::SharedInput() : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  // Many a script leaves its own pipe to a command that never reads it, so only a read counts against one.
  if (start_ >= 0 || isatty(STDIN_FILENO) != 0) return;
  pipe_watch_ = inotify_init1(IN_CLOEXEC);
  inotify_add_watch(pipe_watch_, "/proc/self/fd/0", IN_ACCESS | IN_ONESHOT);
}

SharedInput::~SharedInput() {
  if (pipe_watch_ >= 0) close(pipe_watch_);
}

Result<void> SharedInput::rewind() const {
  if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
  if (pollfd watch{.fd = pipe_watch_, .events = POLLIN}; poll(&watch, 1, 0) <= 0) return {};
  return Error{Code::unsupported,
               "the command read its standard input from a pipe, which has nothing left for the next run; give it a "
               "file, as in <input"};
}

}  // namespace pmucat::stat_tool
