// The text that tells a CTF reader what the stream files hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lib/trace/selection.hpp"

namespace pmucat::trace {

/// The name of the running program, in letters, digits and `_`.
[[nodiscard]] std::string program_name();

class Metadata {
 public:
  Metadata(const Selection& selection, bool grows);

  /// Declares the classes of a tracepoint, and gives the id of the first.
  std::uint32_t declare(std::string_view name, std::uint32_t flags);

  /// Makes this the metadata of a new trace, of the calling process. `clock_offset` is the time of its clock's zero, in
  /// nanoseconds since 1970.
  void renew_identity(std::int64_t clock_offset);

  [[nodiscard]] std::string text() const { return identity_ + classes_; }

 private:
  std::vector<std::string> counter_fields_;
  std::string env_entries_;
  std::string identity_;
  std::string classes_;
  std::uint32_t next_id_;
};

}  // namespace pmucat::trace
