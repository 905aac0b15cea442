// How one event of a string is written. It links no event tables.
#pragma once

#include <pmucat/encoding.hpp>

#include <string>
#include <string_view>

namespace pmucat::machine {

/// The event that a wildcard's match belongs to. That is the alias itself, unless it is one of the disjoint parts of an
/// event and the pattern matches them all: `cas_count_read` for `cas_count_read_sch0`.
[[nodiscard]] std::string_view event_matched(std::string_view alias, std::string_view pattern);

/// The encoding's part of `events`. If a wildcard there gave several events, it is narrowed to this one:
/// `energy-*` may become `energy-pkg`, and `cas*` may become `cas_count_read*`.
[[nodiscard]] std::string event_text(const Encoding& encoding, std::string_view events);

}  // namespace pmucat::machine
