// How a thread reaches its Recorder without a lock, and how another thread takes it away.
#pragma once

#include <pmucat/trace.h>

#include <atomic>
#include <list>
#include <memory>

#include "lib/trace/recorder.hpp"

namespace pmucat::trace {

[[nodiscard]] inline std::uint32_t load_id(const pmucat_tracepoint& point) {
  return __atomic_load_n(&point.id, __ATOMIC_ACQUIRE);
}
inline void store_id(pmucat_tracepoint& point, std::uint32_t id) { __atomic_store_n(&point.id, id, __ATOMIC_RELEASE); }

/// The thread sets `busy_` and then looks at `active_`; `withdraw` clears `active_` and then looks at `busy_`. The
/// memory barrier that this needs on both sides is paid for by `withdraw` alone, with membarrier(2).
class alignas(64) Thread {
 public:
  /// Only for the thread itself. False if nothing was done, and the Tracer has to look into why.
  [[gnu::always_inline]] bool try_record(const pmucat_tracepoint& point, std::size_t index, std::uint64_t value) {
    if (busy()) [[unlikely]] {
      return false;
    }
    busy_.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    // In this order, an id of the next trace never meets the recorder of the last.
    const std::uint32_t id = load_id(point);
    Recorder* recorder = active_.load(std::memory_order_relaxed);
    if (recorder == nullptr || id < first_class_id) [[unlikely]] {
      busy_.store(false, std::memory_order_release);
      return false;
    }
    recorder->writers[point.flags](*recorder, index, value, id, busy_);
    return true;
  }

  /// Counts a hit that interrupted a record as lost, with no lock. False if that cannot be done, or it is no such hit.
  [[nodiscard]] bool lose_nested() const;

  /// Whether the thread is in the middle of a record. Seen from itself, a signal handler has interrupted that.
  [[nodiscard]] bool busy() const { return busy_.load(std::memory_order_relaxed); }

  // The rest needs the Tracer's lock.

  [[nodiscard]] const Recorder* recorder() const { return active_.load(std::memory_order_relaxed); }
  void give(std::unique_ptr<Recorder> recorder);

  /// Makes sure that no thread uses its recorder any more. One that stays in a record for a second is left to keep it.
  static void withdraw(std::list<Thread>& threads, const Thread* caller);

  /// After `withdraw`, or when the thread is ending or does not exist in this process.
  [[nodiscard]] std::unique_ptr<Recorder> take();

 private:
  std::atomic<bool> busy_ = false;
  std::atomic<Recorder*> active_ = nullptr;
  std::unique_ptr<Recorder> owned_;
  std::unique_ptr<Recorder> kept_;  ///< A recorder that `withdraw` had to leave to the thread
};

/// Null until the thread first needs it. With this model, an access is one instruction and never allocates.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Thread* this_thread = nullptr;

}  // namespace pmucat::trace
