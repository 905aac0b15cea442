#include "lib/trace/tracer.hpp"

#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>
#include <tuple>
#include <vector>

namespace pmucat::trace {
namespace {

enum class Life : unsigned char { running, ending, ended };
[[gnu::tls_model("initial-exec")]] constinit thread_local Life life = Life::running;

}  // namespace

Tracer& Tracer::instance() {
  alignas(Tracer) static std::array<std::byte, sizeof(Tracer)> storage;
  static auto* const tracer = new (storage.data()) Tracer;
  return *tracer;
}

Tracer::Tracer() { watch_forks(); }

bool Tracer::watch_forks() {
  if (watches_forks_) return true;
  watches_forks_ = pthread_atfork([] { instance().lock_.lock(); }, [] { instance().lock_.unlock(); },
                                  [] { instance().become_child(); }) == 0;
  return watches_forks_;
}

Result<void> Tracer::start(const Options& options) {
  const std::lock_guard hold(lock_);
  if (session_ && session_->options() != options) {
    return Error{Code::conflict, "a trace with other options is already running, in " + session_->options().dir};
  }
  if (!session_) {
    if (!watch_forks()) return Error{Code::no_memory, "out of memory"};
    auto session = Session::start(options);
    if (!session) return std::move(session).error();
    session_ = *std::move(session);
    Undo abandon([&] { take_session().abandon(); });
    // No tracepoint is on until nothing can fail, or another thread could record to a trace that is abandoned.
    std::vector<std::uint32_t> ids;
    ids.reserve(points_.size());
    for (const pmucat_tracepoint* point : points_) ids.push_back(session_->id_of(*point));
    if (std::ranges::any_of(ids, [](std::uint32_t id) { return id != 0; })) own_recorder();
    abandon.cancel();
    auto id = ids.begin();
    for (pmucat_tracepoint* point : points_) store_id(*point, *id++);
  }
  ++starts_;
  return {};
}

Result<void> Tracer::stop() {
  const std::lock_guard hold(lock_);
  if (starts_ == 0) return Error{Code::invalid_argument, "there is no start of a trace left to stop"};
  if (--starts_ != 0 || joined_) return {};
  Session ended = take_session();
  ended.finish();
  return ended.outcome();
}

Result<void> Tracer::attach() {
  const std::lock_guard hold(lock_);
  if (!session_) return {};
  const Recorder* recorder = own_recorder();
  if (recorder == nullptr) return Error{Code::system, "this thread can no longer record"};
  if (recorder->problem) return *recorder->problem;
  return {};
}

void Tracer::add(std::span<pmucat_tracepoint> points) noexcept {
  const std::lock_guard hold(lock_);
  try {
    add_locked(points);
  } catch (const std::exception&) {
    // What is left undone is tried again at the first hit.
    return;
  }
}

void Tracer::remove(std::span<pmucat_tracepoint> points) noexcept {
  const std::lock_guard hold(lock_);
  for (pmucat_tracepoint& point : points) store_id(point, 0);
  const auto first = points_.lower_bound(points.data());
  const auto last = points_.lower_bound(points.data() + points.size());
  points_.erase(first, last);
  if (!points_.empty()) return;
  // The process is ending, or the last library with tracepoints is being unloaded.
  joined_ = false;
  if (session_) close_recorders();
  if (session_ && starts_ == 0) take_session().finish();
  release_key_if_idle();
}

bool Tracer::prepare(pmucat_tracepoint& point) noexcept {
  if (Lock::held()) return false;
  const std::lock_guard hold(lock_);
  try {
    add_locked({&point, 1});
    const std::uint32_t id = load_id(point);
    if (id == 0) return false;
    const bool nested = this_thread != nullptr && this_thread->busy();
    if (id != undeclared_id && !nested && own_recorder() != nullptr) return true;
    session_->lose();
  } catch (const std::exception&) {
    if (session_) session_->lose_for_lack_of_memory();
  }
  return false;
}

// If this throws, the tracepoints that have no id yet are still new.
void Tracer::add_locked(std::span<pmucat_tracepoint> points) {
  bool any_on = false;
  for (pmucat_tracepoint& point : points) {
    if (load_id(point) != PMUCAT_DETAIL_NEW) continue;
    if (points_.empty() && !session_) join();
    points_.insert(&point);
    const std::uint32_t id = session_ ? session_->id_of(point) : 0;
    store_id(point, id);
    any_on |= id != 0;
  }
  // This is usually the main thread. With its recorder open, its first record is quick and safe in a signal handler.
  if (any_on) own_recorder();
}

void Tracer::join() {
  const char* dir = std::getenv(PMUCAT_TRACE_DIR_VARIABLE);
  if (dir == nullptr) return;
  // A program with more rights than its caller must not write where the caller says.
  if (getauxval(AT_SECURE) != 0) return report_untraced("it is set-user-ID or set-group-ID, or has file capabilities");
  if (!watch_forks()) throw std::bad_alloc();
  auto session = Session::join(dir);
  if (!session && session.error().code == Code::no_memory) throw std::bad_alloc();
  if (!session) return report_untraced(session.error().message);
  joined_ = true;
  session_ = *std::move(session);
}

/// The calling thread's recorder, which is opened if need be. Null if nothing would close it when the thread ends.
const Recorder* Tracer::own_recorder() {
  if (life == Life::ended) return nullptr;
  if (this_thread == nullptr) this_thread = &threads_.emplace_back();
  if (this_thread->recorder() != nullptr || this_thread->busy()) return this_thread->recorder();
  if (pthread_key_t key{}; !key_ && pthread_key_create(&key, [](void*) { instance().end_thread(); }) == 0) key_ = key;
  if (!key_ || pthread_setspecific(*key_, this_thread) != 0) {
    session_->note_problem({Code::system, "cannot make a thread-specific key"});
    return nullptr;
  }
  this_thread->give(session_->open_recorder());
  return this_thread->recorder();
}

void Tracer::close_recorders() {
  Thread::withdraw(threads_, this_thread);
  for (Thread& thread : threads_) session_->close(thread.take());
}

/// Turns everything off. It allocates nothing.
Session Tracer::take_session() {
  for (pmucat_tracepoint* point : points_) store_id(*point, 0);
  close_recorders();
  Session ended = *std::move(session_);
  session_.reset();
  release_key_if_idle();
  return ended;
}

// This code may be in a library that is about to be unloaded, and must not be called after that.
void Tracer::release_key_if_idle() {
  if (!key_ || session_ || !points_.empty()) return;
  pthread_key_delete(*key_);
  key_.reset();
}

void Tracer::end_thread() {
  const std::lock_guard hold(lock_);
  // Asking to be called again lets the destructors of the program's own keys record.
  if (std::exchange(life, Life::ending) == Life::running && key_ && pthread_setspecific(*key_, this_thread) == 0)
    return;
  life = Life::ended;
  Thread* const ending = std::exchange(this_thread, nullptr);
  if (session_) session_->close(ending->take());
  threads_.remove_if([&](const Thread& thread) { return &thread == ending; });
}

// The child only lets go of the parent's counters and buffers. If it records, it opens its own.
void Tracer::become_child() {
  if (this_thread != nullptr) std::ignore = this_thread->take();
  threads_.remove_if([](const Thread& thread) { return &thread != this_thread; });
  if (session_) session_->leave_parents_folder();
  lock_.unlock();
}

Result<void> start(const Options& options) { return Tracer::instance().start(options); }
Result<void> stop() { return Tracer::instance().stop(); }
Result<void> attach() { return Tracer::instance().attach(); }

}  // namespace pmucat::trace
