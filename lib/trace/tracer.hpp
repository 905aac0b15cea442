// The process's tracepoints, its threads and its trace, if one runs.
#pragma once

#include <pthread.h>
#include <pmucat/trace.hpp>

#include <list>
#include <optional>
#include <set>
#include <span>

#include "lib/trace/guards.hpp"
#include "lib/trace/session.hpp"
#include "lib/trace/thread.hpp"

namespace pmucat::trace {

/// Every public member takes the lock.
class Tracer {
 public:
  /// Made on first use and never destroyed: threads may record while the process exits.
  static Tracer& instance();

  Result<void> start(const Options& options);
  Result<void> stop();
  Result<void> attach();

  /// The first tracepoint joins the trace that the environment names, and the last one to go leaves it.
  void add(std::span<pmucat_tracepoint> points) noexcept;
  void remove(std::span<pmucat_tracepoint> points) noexcept;

  /// For a hit that `Thread::try_record` could not deal with. True if it should try again; false if the
  /// tracepoint is off, or the record was counted as lost.
  bool prepare(pmucat_tracepoint& point) noexcept;

 private:
  Tracer();
  bool watch_forks();
  void add_locked(std::span<pmucat_tracepoint> points);
  void join();
  const Recorder* own_recorder();
  void close_recorders();
  Session take_session();
  void release_key_if_idle();
  void end_thread();
  void become_child();

  Lock lock_;
  std::set<pmucat_tracepoint*> points_;
  std::list<Thread> threads_;
  std::optional<pthread_key_t> key_;  ///< Its destructor tells of a thread's end
  std::optional<Session> session_;
  std::size_t starts_ = 0;
  bool joined_ = false;
  bool watches_forks_ = false;
};

}  // namespace pmucat::trace
