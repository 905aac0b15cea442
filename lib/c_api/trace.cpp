#include <pmucat/trace.h>
#include <pmucat/trace.hpp>

#include "lib/c_api/boundary.hpp"

int pmucat_trace_start(const pmucat_trace_options* options, size_t size, pmucat_error* error) {
  return pmucat::c_api::status_of(error, [&]() -> pmucat::Result<void> {
    using pmucat::c_api::or_empty;
    const auto given = pmucat::c_api::options_of<5 * sizeof(void*)>(options, size);
    if (!given) return given.error();
    return pmucat::trace::start({.dir = or_empty(given->dir),
                                 .events = or_empty(given->events),
                                 .points = or_empty(given->points),
                                 .buffer_size = given->buffer_size,
                                 .mode = static_cast<pmucat::trace::Mode>(pmucat::c_api::number_in(given->mode))});
  });
}

int pmucat_trace_stop(pmucat_error* error) { return pmucat::c_api::status_of(error, pmucat::trace::stop); }

int pmucat_trace_attach(pmucat_error* error) { return pmucat::c_api::status_of(error, pmucat::trace::attach); }
