// A umask that is given as a number gets the filters and the checks of the name that has the same bits.
#pragma once

#include "lib/encode/request.hpp"
#include "lib/encode/umask_part.hpp"

namespace pmucat::encode {

/// `finish_event` for an encoding whose umasks are all numbers. `typical` is any event of the family with its code.
Result<void> finish_as_name(const machine::PmuEvent& typical, std::string_view family, const Settings& settings,
                            Span span, Encoding& encoding);

/// `check_filters` for each of the family's umasks that the number includes.
Result<void> check_filters_of_number(const machine::Pmu& pmu, std::string_view family, const UmaskPart& number,
                                     Span span, const Encoding& encoding);

}  // namespace pmucat::encode
