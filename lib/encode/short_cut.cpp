#include "lib/encode/short_cut.hpp"

#include <algorithm>

#include "lib/encode/append.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/encode/names.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::encode {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Its `entry` is null unless the text is a vendor's name for an event of the one core type, with no filter.
machine::PmuEvent find_vendor_event(const machine::System& system, std::string_view text) {
  const machine::Pmu& core = system.cores().front();
  const catalog::Name* name = core.hybrid ? nullptr : system.catalog().find(text);
  // No generic name has a dot.
  if (name == nullptr || (text.find('.') == none && machine::find_generic(text))) return {};
  const machine::PmuEvent event = in_table(core, *name);
  if (event.entry == nullptr) return {};
  const catalog::Traits& traits = core.catalog.traits_of(*event.entry);
  return traits.origin == catalog::Origin::vendor && traits.filters == 0 ? event : machine::PmuEvent{};
}

/// Reads what follows a family, its `separator` and a umask. False unless all of it is modifiers that can be nothing
/// else.
bool read_tail(const machine::System& system, std::string_view family, char separator, syntax::Words tail,
               Request& request) {
  WordList words;
  for (const syntax::Word& word : tail) {
    if (!word.has_value && (word.key.size() != 1 || find_umask(system.catalog(), family, word.key) != nullptr))
      return false;
    append(words, &word);
  }
  Dialect dialect = system.options().dialect;
  if (dialect == Dialect::automatic) dialect = separator == ':' ? Dialect::libpfm : dialect_of(words);
  return read_modifiers(words, dialect, request) && request.counts_something();
}

bool emit_one(const machine::System& system, const machine::PmuEvent& event, const Request* request, std::size_t length,
              Encodings& out) {
  append(out, event.pmu->blank());
  Encoding& encoding = out.back();
  encoding.span = {0, length};
  encoding.source.system = &system;
  if (!emit_event(event, {}, encoding) ||
      (request != nullptr && !apply_settings(event, request->settings, {}, encoding))) {
    out.clear();
    return false;
  }
  if (request != nullptr) request->apply(encoding);
  return true;
}

/// perf's `name:cluster`.
[[gnu::noinline]] bool encode_with_cluster(const machine::System& system, std::string_view text, std::size_t colon,
                                           Encodings& out) {
  const machine::PmuEvent event = find_vendor_event(system, text.substr(0, colon));
  Request request;
  return event.entry != nullptr && read_modifier({.key = text.substr(colon + 1)}, Dialect::perf, request) &&
         emit_one(system, event, &request, text.size(), out);
}

/// libpfm's `family:umask:modifier...`, where the family ends at `gap` and the umask at `end`.
[[gnu::noinline, gnu::flatten]] bool encode_with_tail(const machine::System& system, std::string_view text,
                                                      std::size_t gap, std::size_t end, Encodings& out) {
  const machine::PmuEvent event = find_vendor_event(system, text.substr(0, end));
  if (event.entry == nullptr || system.catalog().has_longer_name(*event.name)) return false;
  syntax::EventList tail;
  Request request;
  return tail.parse_links(text.substr(end)) &&
         read_tail(system, text.substr(0, gap), text[gap], tail.words(), request) &&
         emit_one(system, event, &request, text.size(), out);
}

}  // namespace

bool encode_short_cut(const machine::System& system, std::string_view text, Encodings& out) {
  if (text.empty() || text.size() > catalog::max_name_length || text.back() == '/') return false;
  if (const std::size_t colon = text.find(':'); colon != none) {
    if (system.options().dialect != Dialect::libpfm && is_perf_cluster({.key = text.substr(colon + 1)})) {
      return encode_with_cluster(system, text, colon, out);
    }
    const std::size_t gap = std::min(text.substr(0, colon).find('.'), colon);
    const std::size_t end = gap < colon ? colon : text.find(':', colon + 1);
    if (end != none) return encode_with_tail(system, text, gap, end, out);
  }
  const machine::PmuEvent event = find_vendor_event(system, text);
  return event.entry != nullptr && emit_one(system, event, nullptr, text.size(), out);
}

}  // namespace pmucat::encode
