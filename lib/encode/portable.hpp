// `portable::NAME`, which stands for one vendor's event on each core type.
#pragma once

#include "catalog/portable.hpp"
#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

[[nodiscard]] inline bool is_portable_prefix(const syntax::Word& prefix) {
  return catalog::same_name(prefix.key, "portable");
}

/// Whether a name between slashes starts with the prefix.
[[nodiscard]] bool is_portable_name(std::string_view name);

/// What a concept is on one PMU. `portable` is 0 if there is no mapping, and `event` names none if the PMU lacks it.
[[nodiscard]] Target portable_target(const machine::Pmu& pmu, std::size_t concept_index);

/// `portable::NAME[:modifiers]`. Every core type must have it: a count of only some would pass for the whole.
Result<void> resolve_portable(Resolved& resolved);

/// Resolves a portable name that stands between slashes, on the core PMUs among `pmus`.
Result<void> resolve_portable_term(std::string_view name, Span span, std::span<const machine::Pmu* const> pmus,
                                   Resolved& resolved);

/// Puts the mapping's own terms over the bits of its event.
Result<void> emit_portable(const Target& target, Span span, Encoding& encoding);

/// If `name` is a PAPI preset's, or a portable event's without its prefix, puts that event before the suggestions.
[[nodiscard]] std::vector<std::string> with_portable_event(std::string_view name, std::vector<std::string> suggestions);

}  // namespace pmucat::encode
