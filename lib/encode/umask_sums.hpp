// Refuses umasks whose OR would count something other than what they name.
#pragma once

#include "lib/encode/umask_part.hpp"

namespace pmucat::encode {

/// `parts` are the string's umasks, which differ in nothing but their groups. Those of one group are ORed, and are
/// checked against the family's other umasks. Groups multiply, as libpfm means them to.
Result<void> check_umask_sums(const machine::Pmu& pmu, std::string_view family, std::span<const UmaskPart> parts);

}  // namespace pmucat::encode
