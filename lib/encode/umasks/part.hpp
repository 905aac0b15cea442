// One umask of a string or of a table, encoded as if it stood alone.
#pragma once

#include <vector>

#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

struct UmaskPart {
  const catalog::Name* name = nullptr;  ///< Null for a number
  const syntax::Word* word = nullptr;   ///< Null for one that is not from the string
  detail::Config config{};
  detail::Field group;     ///< The bits that it selects; see catalog::Traits
  detail::Field excludes;  ///< Where no other umask may have its group
  std::uint64_t fields = 0;
  bool libpfm_only = false;
  bool enumerated = false;

  /// Its bits in `field`, in their place.
  [[nodiscard]] std::uint64_t bits_in(detail::Field field) const { return config[field.word] & field.mask; }
};

[[nodiscard]] inline bool overlap(detail::Field left, detail::Field right) {
  return left.word == right.word && (left.mask & right.mask) != 0;
}

/// Empty if the PMU has no such field.
[[nodiscard]] detail::Field umask_field(const machine::Pmu& pmu);

Result<UmaskPart> named_part(const machine::Pmu& pmu, const catalog::Name& name, Span span);

/// The PMU's umasks of `family` that have the event code of `config`.
[[nodiscard]] std::vector<UmaskPart> family_parts(const machine::Pmu& pmu, std::string_view family,
                                                  const detail::Config& config);

}  // namespace pmucat::encode
