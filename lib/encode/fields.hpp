#pragma once

#include <pmucat/encoding.hpp>

#include <vector>

#include "lib/machine/layout.hpp"

#include <string>

namespace pmucat::encode {

struct FieldUse {
  const machine::NamedField* named;
  std::uint64_t mask;
  std::uint64_t value;
};

/// The fields that are not 0, in the order of their bits, with no bit in two of them. Where fields overlap, those that
/// were given a value come first, then the wider. A word with a bit outside all fields comes whole.
/// `encoding.source.pmu` must not be null.
[[nodiscard]] std::vector<FieldUse> fields_of(const Encoding& encoding);

/// The row that gave the encoding; null if no table did.
[[nodiscard]] const catalog::Entry* entry_of(const Encoding& encoding);

/// Whether the config words are in the PMU's own layout, as those of a generic event or a breakpoint are not.
[[nodiscard]] bool is_in_layout(const Encoding& encoding);

// Writes events in perf's spelling.

/// `head/terms/`. The slashes are left out where the head can stand alone.
struct Spelling {
  std::string head;
  std::vector<std::string> terms;
};

/// The whole event: `spelling`, which gives the config words, with all else that the encoding asks.
/// A `label` becomes its `name=` term.
[[nodiscard]] std::string write_event(Spelling spelling, const Encoding& encoding, std::string_view label = {});

}  // namespace pmucat::encode
