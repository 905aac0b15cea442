#include "lib/machine/event_text.hpp"

#include <algorithm>

#include "catalog/alias_parts.hpp"
#include "catalog/name.hpp"
#include "lib/machine/pmu_name.hpp"

namespace pmucat::machine {

std::string_view event_matched(std::string_view alias, std::string_view pattern) {
  const auto parts = catalog::builtin_alias_parts();
  const auto own = std::ranges::find_if(parts, [&](const auto& part) { return catalog::same_name(part.alias, alias); });
  if (own == parts.end()) return alias;
  const std::string_view whole = own->whole;
  const auto is_left_out = [&](const auto& part) {
    return part.whole == whole && !matches_wildcard(pattern, part.alias);
  };
  return std::ranges::any_of(parts, is_left_out) ? alias : whole;
}

std::string event_text(const Encoding& encoding, std::string_view events) {
  std::string text(events.substr(std::min(encoding.span.offset, events.size()), encoding.span.length));
  const Span pattern = encoding.source.pattern;
  const std::size_t start = pattern.offset - encoding.span.offset;
  if (pattern.length == 0 || start >= text.size()) return text;
  const std::string event(event_matched(encoding.name, text.substr(start, pattern.length)));
  return text.replace(start, pattern.length, event == encoding.name ? event : event + '*');
}

}  // namespace pmucat::machine
