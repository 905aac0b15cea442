#include <pmucat/trace.h>
#include <pmucat/trace.hpp>

#include <algorithm>

#include "lib/c_api/boundary.hpp"

int pmucat_trace_start(const pmucat_trace_options* options, size_t size, pmucat_error* error) {
  return pmucat::c_api::status_of(error, [&]() -> pmucat::Result<void> {
    if (options == nullptr) return pmucat::c_api::null_argument("options");
    const char* bytes = reinterpret_cast<const char*>(options);
    if (size < sizeof *options || std::any_of(bytes + sizeof *options, bytes + size, [](char c) { return c != 0; })) {
      return pmucat::Error{pmucat::Code::invalid_argument,
                           "the options are cut short, or set a field of a later release"};
    }
    const auto text = [](const char* string) { return string != nullptr ? string : ""; };
    return pmucat::trace::start({.dir = text(options->dir),
                                 .events = text(options->events),
                                 .points = text(options->points),
                                 .buffer_size = options->buffer_size,
                                 .mode = static_cast<pmucat::trace::Mode>(options->mode)});
  });
}

int pmucat_trace_stop(pmucat_error* error) { return pmucat::c_api::status_of(error, pmucat::trace::stop); }

int pmucat_trace_attach(pmucat_error* error) { return pmucat::c_api::status_of(error, pmucat::trace::attach); }
