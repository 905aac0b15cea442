// Machines and encodings as Python holds them. An encoding keeps alive the machine that it points into.
#pragma once

#include <pmucat/machine.hpp>

#include <memory>
#include <optional>
#include <vector>

#include "lib/python/results.hpp"

namespace pmucat::python {

using SharedMachine = std::shared_ptr<Machine>;

/// What the encodings of one call share.
struct Source {
  SharedMachine machine;
  Events events;  ///< With no machine of their own if they are from a listing or a decoding, and so perhaps another
                  ///< model's
  Text text;
};

struct EncodingHandle {
  std::shared_ptr<const Source> source;
  std::size_t position = 0;
  std::optional<std::uint32_t> bound_type;  ///< Apart from the encoding, whose canonical string must stay as it is

  [[nodiscard]] const Encoding& encoding() const { return source->events[position]; }
  [[nodiscard]] Encoding bound() const;
};

/// A `pmucat.Encoding` for each.
[[nodiscard]] py::list encodings_of(Source source);

/// Adds the handle of an encoding from a listing or a decoding.
void add_listed(Record& record, const std::optional<Encoding>& encoding, const SharedMachine& machine);

/// Encodings that Python holds, as one list. They may be from several calls.
[[nodiscard]] Source joined(py::handle handles, bool with_bound_types = false);

/// What to fit, plan or open: a string, or encodings that `machine` made. Beside encodings, it may be None.
[[nodiscard]] Source events_of(py::handle machine, py::handle events, const ParseOptions& options = {});

}  // namespace pmucat::python
