// What keeps the tracer's slow steps safe from signals, other threads and failures halfway.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <utility>

namespace pmucat::trace {

/// A tracepoint can be anywhere. So from `block` to `restore` no signal handler runs and the thread is not cancelled,
/// and afterwards errno is as it was.
struct Interruptions {
  [[nodiscard]] static Interruptions block() {
    Interruptions before{.error_number = errno};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before.signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before.cancel_state);
    return before;
  }

  void restore() const {
    pthread_setcancelstate(cancel_state, nullptr);
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
    errno = error_number;
  }

  sigset_t signals{};
  int cancel_state = 0;
  int error_number = 0;
};

/// Held for everything but a record. It blocks interruptions.
class Lock {
 public:
  void lock() {
    const Interruptions before = Interruptions::block();
    pthread_mutex_lock(&mutex_);
    held_by_this_thread = true;
    before_ = before;
  }

  void unlock() {
    const Interruptions before = before_;
    held_by_this_thread = false;
    pthread_mutex_unlock(&mutex_);
    before.restore();
  }

  /// True for a tracepoint that the tracer itself hits, say in the program's own malloc.
  [[nodiscard]] static bool held() { return held_by_this_thread; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool held_by_this_thread = false;
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  Interruptions before_;
};

/// Calls `action` at the end of the scope, unless `cancel` was called. The action must not allocate.
template <typename Action>
class Undo {
 public:
  explicit Undo(Action action) : action_(std::move(action)) {}
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo() {
    if (wanted_) action_();
  }

  void cancel() { wanted_ = false; }

 private:
  Action action_;
  bool wanted_ = true;
};

}  // namespace pmucat::trace
