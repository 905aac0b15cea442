// From an encoding back to words. The Machine that made the encoding must still exist.
#pragma once

#include <pmucat/events.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pmucat {

/// A string in perf's spelling that encodes to the same attr on the same Machine. A `label` becomes its `name=` term.
[[nodiscard]] PMUCAT_API std::string canonical(const Encoding& encoding, std::string_view label = {});

/// One such string for a list, with its groups and `name=` terms.
[[nodiscard]] PMUCAT_API std::string canonical(const Events& events);

/// `canonical` with each event as `rHEX`. `Code::unsupported` if that would count something else.
PMUCAT_API Result<std::string> raw_codes(const Events& events);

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
  /// What the driver counts for a generic event: the vendor's name, or else its terms. Empty if that is not known.
  std::string stands_for;
  std::string errata;  ///< The numbers of the vendor's errata that concern the event: "HSM63, HSM80"
};

/// Which field fills which bits, and where that came from.
[[nodiscard]] PMUCAT_API Explanation explain(const Encoding& encoding);

}  // namespace pmucat
