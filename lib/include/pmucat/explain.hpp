// From an encoding back to words. The Machine that made the encoding must still exist.
#pragma once

#include <pmucat/encoding.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pmucat {

/// A string in perf's spelling that encodes to the same attr on the same Machine.
[[nodiscard]] PMUCAT_API std::string canonical(const Encoding& encoding);

/// The same for all encodings of one string, with their groups.
[[nodiscard]] PMUCAT_API std::string canonical(std::span<const Encoding> encodings);

/// The same with their `name=` terms, which are in `events`, the string that was encoded.
[[nodiscard]] PMUCAT_API std::string canonical(std::span<const Encoding> encodings, std::string_view events);

/// The same with each event as `rHEX`. `Code::unsupported` if that would count something else.
PMUCAT_API Result<std::string> raw_codes(std::span<const Encoding> encodings, std::string_view events);

struct FieldValue {
  std::string name;
  std::string bits;  ///< As sysfs writes them: "config:0-7,32-35"
  unsigned word = 0;
  std::uint64_t mask = 0;
  std::uint64_t value = 0;
};

struct Explanation {
  /// In the order of their bits. Bits that no field covers come as `config` to `config4`.
  std::vector<FieldValue> fields;
  std::string layout;  ///< The sysfs folder that gave the fields; empty for a built-in layout
  // The table that gave the event; all empty if none did.
  std::string model;
  std::string source;
  std::string version;
};

/// Which field fills which bits, and where that came from.
[[nodiscard]] PMUCAT_API Explanation explain(const Encoding& encoding);

}  // namespace pmucat
