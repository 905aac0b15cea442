// Whether a CPU is the model that a user has named. It links no event tables.
#pragma once

#include <pmucat/error.hpp>

#include <string_view>

namespace pmucat::machine {

/// Gives `Code::not_on_this_cpu` if the CPU with this id is known to be another model, or is of another architecture or
/// vendor. Of any other CPU that no table has, the user's word is taken.
Result<void> check_cpu_is(std::string_view id, std::string_view model);

/// `check_cpu_is` for the cores of this host that are in a list such as "4-7", or for all of them.
PMUCAT_API Result<void> check_host_is(std::string_view model, std::string_view cpus = "");

}  // namespace pmucat::machine
