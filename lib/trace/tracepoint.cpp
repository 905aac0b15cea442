// The calls that a tracepoint makes. They cannot fail: with no memory left, a tracepoint stays off.
#include <pmucat/trace.h>

#include <exception>

#include "lib/trace/tracer.hpp"

namespace pmucat::trace {
namespace {

template <typename Body>
bool with_tracer(Body body) noexcept {
  try {
    body(Tracer::instance());
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

[[gnu::cold, gnu::noinline]] void record_slowly(pmucat_tracepoint& point, std::size_t index, std::uint64_t value) {
  bool ready = false;
  while (with_tracer([&](Tracer& tracer) { ready = tracer.prepare(point); }) && ready) {
    if (this_thread->try_record(point, index, value)) return;
  }
}

}  // namespace
}  // namespace pmucat::trace

void pmucat_tracepoint_add(pmucat_tracepoint* begin, pmucat_tracepoint* end) {
  pmucat::trace::with_tracer([&](pmucat::trace::Tracer& tracer) { tracer.add({begin, end}); });
}

void pmucat_tracepoint_remove(pmucat_tracepoint* begin, pmucat_tracepoint* end) {
  pmucat::trace::with_tracer([&](pmucat::trace::Tracer& tracer) { tracer.remove({begin, end}); });
}

void pmucat_tracepoint_record(pmucat_tracepoint* point, size_t index, uint64_t value) {
  pmucat::trace::Thread* const thread = pmucat::trace::this_thread;
  if (thread != nullptr && thread->try_record(*point, index, value)) [[likely]] {
    return;
  }
  pmucat::trace::record_slowly(*point, index, value);
}
