// The lock around everything but a record.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <csignal>

namespace pmucat::trace {

/// A tracepoint can be anywhere, so while this is held no signal handler runs and the thread is not cancelled, and
/// errno is as it was afterwards.
class Lock {
 public:
  void lock() {
    const int error_number = errno;
    sigset_t all;
    sigset_t signals;
    int cancel_state = 0;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&mutex_);
    held_by_this_thread = true;
    before_ = {signals, cancel_state, error_number};
  }

  void unlock() {
    const Before before = before_;
    held_by_this_thread = false;
    pthread_mutex_unlock(&mutex_);
    pthread_setcancelstate(before.cancel_state, nullptr);
    pthread_sigmask(SIG_SETMASK, &before.signals, nullptr);
    errno = before.error_number;
  }

  /// True for a tracepoint that the tracer itself hits, say in the program's own malloc.
  [[nodiscard]] static bool held() { return held_by_this_thread; }

 private:
  struct Before {
    sigset_t signals;
    int cancel_state;
    int error_number;
  };

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool held_by_this_thread = false;
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  Before before_{};
};

}  // namespace pmucat::trace
