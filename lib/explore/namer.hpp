#pragma once

#include <pmucat/decode.hpp>

#include "lib/explore/raw_input.hpp"
#include "lib/machine/system.hpp"

#include "lib/explore/attr_text.hpp"

namespace pmucat::explore {

using Answers = std::vector<Decoded>;

[[nodiscard]] inline bool is_exact(const Decoded& answer) { return answer.match == Match::exact; }

/// Adds to each answer's note.
void add_note(Answers& answers, const Note& note);

/// The names that the target's PMU has for its bits, or else the nearest, or else its fields.
[[nodiscard]] Answers name_bits(const machine::System& system, const Encoding& target, BitsOf bits = BitsOf::config);

// Finds the PMU that an attr's type stands for, and names its bits there.

/// Never empty. Most types are given out at boot: where the PMU had to be guessed, each answer's note says so.
[[nodiscard]] Answers name_attr(const machine::System& system, const PrintedAttr& attr);

}  // namespace pmucat::explore
