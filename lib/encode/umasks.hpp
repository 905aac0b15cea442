// libpfm's way to name an event: its family, then any number of umasks, as in `LS_DISPATCH:LD_DISPATCH:STORE_DISPATCH`.
#pragma once

#include "lib/encode/request.hpp"
#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

/// Each is checked against all the others.
inline constexpr std::size_t most_umasks = 256;
[[nodiscard]] Error too_many_umasks(Span span);

/// Whether the PMU has every named umask, and some event of the family.
[[nodiscard]] bool has_umasks(const machine::Pmu& pmu, std::string_view family, std::span<const Umask> umasks);

/// Gives the encoding the event's umasks ORed together, if that counts just what they name, and then the settings.
/// libpfm's own names also follow its groups, defaults and refusals. `span` is the name's place, for errors.
Result<void> emit_umasks(const machine::Pmu& pmu, const Resolved& resolved, const Settings& settings, Span span,
                         Encoding& encoding);

}  // namespace pmucat::encode
