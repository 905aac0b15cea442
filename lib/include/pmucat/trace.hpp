// Starts and stops a trace. <pmucat/trace.h> has the tracepoints, and the contract of each call and option.
#pragma once

#include <pmucat/trace.h>
#include <pmucat/error.hpp>

#include <cstddef>
#include <string>

namespace pmucat::trace {

enum class Mode {
  automatic = PMUCAT_TRACE_AUTOMATIC,
  overwrite = PMUCAT_TRACE_OVERWRITE,
  discard = PMUCAT_TRACE_DISCARD
};

struct Options {
  std::string dir;
  std::string events;
  std::string points;
  std::size_t buffer_size = 0;
  Mode mode = Mode::automatic;

  friend bool operator==(const Options&, const Options&) = default;
};

PMUCAT_API Result<void> start(const Options& options);
PMUCAT_API Result<void> stop();
PMUCAT_API Result<void> attach();

}  // namespace pmucat::trace
