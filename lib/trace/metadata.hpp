// The text that tells a CTF reader what the stream files hold.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/trace/selection.hpp"

namespace pmucat::trace {

/// The name of the running program, in letters, digits and `_`.
[[nodiscard]] std::string program_name();

class Metadata {
 public:
  /// `clock_offset` is the time of the clock's zero, in nanoseconds since 1970.
  Metadata(std::span<const Counter> counters, std::int64_t clock_offset);

  /// Declares the classes of a tracepoint, and gives the id of the first.
  std::uint32_t declare(std::string_view name, std::uint32_t flags);

  /// Makes this the metadata of a new trace, of the calling process.
  void renew_identity();

  [[nodiscard]] std::string text() const { return identity_ + layout_ + classes_; }

 private:
  void add_class(std::string_view name, const std::string& fields);

  std::vector<std::string> counter_fields_;
  std::string counter_notes_;
  std::string identity_;
  std::string layout_;
  std::string classes_;
  std::uint32_t next_id_;
};

}  // namespace pmucat::trace
