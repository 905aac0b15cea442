// What stands before `::`: a model's name, or libpfm's name for a PMU.
#pragma once

#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

/// A prefix marks libpfm's spelling. It may limit the event to some PMUs. Another model's is refused.
Result<void> resolve_prefix(Resolved& resolved);

/// The part for libpfm's names. Gives false, and changes nothing, if the prefix is none of them.
Result<bool> resolve_libpfm_prefix(Resolved& resolved);

/// The refusal of a prefix that names `model`, which it leaves in `Resolved::other_model`.
[[nodiscard]] Error refuse_other_model(Resolved& resolved, std::string_view model);

}  // namespace pmucat::encode
