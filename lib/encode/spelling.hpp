// Writes events in perf's spelling.
#pragma once

#include <pmucat/encoding.hpp>

#include <string>
#include <vector>

namespace pmucat::encode {

/// `head/terms/`. The slashes are left out where the head can stand alone.
struct Spelling {
  std::string head;
  std::vector<std::string> terms;
};

/// The whole event: `spelling`, which gives the config words, with all else that the encoding asks.
/// A `label` becomes its `name=` term.
[[nodiscard]] std::string write_event(Spelling spelling, const Encoding& encoding, std::string_view label = {});

}  // namespace pmucat::encode
