#pragma once

#include <pmucat/machine.hpp>

#include <cstdio>

namespace pmucat::stat_tool {

/// Tries each kind of counting, and prints whether it works for this user and if not, what to change. Then
/// judges the counts of known loops.
void print_checks(const Machine& machine, bool json, std::FILE* file);

}  // namespace pmucat::stat_tool
