// The words between slashes.
#pragma once

#include "lib/encode/request.hpp"

namespace pmucat::encode {

/// Takes a term that means the same on every PMU, such as `period=` or `name=`, and says whether it was one.
Result<bool> take_common_term(const syntax::Word& term, Request& request);

/// Any other term but an event's name: `field`, `field=value` or `rHEX`.
Result<Setting> setting_of(const syntax::Word& term);

/// Adds terms that do not name an event to `request`.
Result<void> read_terms(syntax::Words terms, Request& request);

}  // namespace pmucat::encode
