#pragma once

#include <pmucat/machine.hpp>

#include <cstdio>

#include <string_view>

namespace pmucat::stat_tool {

/// Tries each kind of counting, and prints whether it works for this user and if not, what to change. Then
/// judges the counts of known loops.
void print_checks(const Machine& machine, bool json, std::FILE* file);

// The part of --check that compares counts with known numbers.

/// Prints a verdict for each generic and portable event with a known count, on each core type. `mode` is ":u" or "".
void print_count_checks(const Machine& machine, std::string_view mode, bool json, std::FILE* file);

/// Prints one line of --check that has no keys of its own.
void print_check(std::string_view name, bool ok, std::string_view detail, bool json, std::FILE* file);

}  // namespace pmucat::stat_tool
