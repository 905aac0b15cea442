// Which strings can be left to the running kernel's sysfs.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <climits>

#include "lib/syntax/event_text.hpp"
#include "tools/encode/header.hpp"
#include "tools/encode/header_c.hpp"

namespace pmucat::tools {
namespace {

/// Vendors' names have dots, and drivers' have none.
bool is_sysfs_name(std::string_view name) {
  constexpr std::size_t longest = NAME_MAX - std::string_view("uncore_").size();
  return !name.empty() && name.size() <= longest && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-*?[]!").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

}  // namespace

std::optional<SysfsAlias> as_sysfs_alias(std::string_view text, const Machine& any_machine) {
  const syntax::EventText event(text);
  const bool bare = !event.has_slashes;
  if (!bare && event.terms.empty()) return std::nullopt;
  const std::string pmu = bare ? "*" : lower_case(event.head);
  const std::string_view alias = bare ? event.stem : event.terms.front().text();
  if (!is_sysfs_name(pmu) || !is_sysfs_name(alias)) return std::nullopt;

  const std::string_view rest = event.after(alias);
  std::string stand_in = bare ? fmt::format("dummy{}", rest) : fmt::format("software/dummy{}", rest);
  const auto modifiers = any_machine.encode(stand_in);
  if (!modifiers || modifiers->config != decltype(Encoding::config){PERF_COUNT_SW_DUMMY}) return std::nullopt;
  const bool whole = bare || pmu.starts_with("uncore_");
  return SysfsAlias{whole ? pmu : fmt::format("{0} uncore_{0}", pmu), lower_case(alias), std::move(stand_in),
                    *modifiers};
}

}  // namespace pmucat::tools
