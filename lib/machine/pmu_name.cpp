#include "lib/machine/pmu_name.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <string>

#include "catalog/name.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::machine {

bool has_wildcard(std::string_view pattern) {
  return std::ranges::any_of(pattern, [](char c) { return c == '*' || c == '?' || c == '['; });
}

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  return pattern.size() <= NAME_MAX &&
         fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_CASEFOLD) == 0;
}

bool is_instance(std::string_view name, std::string_view base) {
  if (base.empty() || name.size() <= base.size() || !catalog::same_name(name.substr(0, base.size()), base))
    return false;
  const std::string_view suffix = name.substr(base.size());
  if (suffix.front() != '_') return !syntax::is_digit(base.back()) && std::ranges::all_of(suffix, syntax::is_digit);
  // Some drivers number their instances by address.
  return std::ranges::any_of(suffix, syntax::is_digit) &&
         suffix.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

bool matches_pmu(std::string_view pattern, std::string_view name) {
  if (has_wildcard(pattern)) return matches_wildcard(pattern, name);
  return catalog::same_name(pattern, name) || is_instance(name, pattern);
}

std::string_view short_name(std::string_view name) {
  constexpr std::string_view prefix = "uncore_";
  return catalog::same_name(name.substr(0, prefix.size()), prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace pmucat::machine
