#include <algorithm>

#include "catalog/text.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/names.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

constexpr std::string_view likwid_core_counters = "pmc[0-9]* fixc[0-9] tma[0-9]";
constexpr std::string_view likwid_other_counters = "?pmc[0-9]* dfc[0-9]* pwr[0-9] *box[0-9]* *box*fix *[0-9]c[0-9]";

/// likwid's options, each with the modifier that does the same.
constexpr char likwid_options[][2][11] = {
    {"edgedetect", "e"}, {"invert", "i"}, {"threshold", "c"}, {"anythread", "t"}, {"kernel", "k"},
};

/// Any other option stays as it is, so that none is dropped.
void append_likwid_option(const syntax::Word& option, std::string& modifiers) {
  modifiers += ':';
  for (const auto& [name, modifier] : likwid_options) {
    if (!catalog::same_name(option.key, name)) continue;
    modifiers.append(modifier).append("=").append(option.has_value ? option.value : "1");
    return;
  }
  modifiers += option.text();
}

/// likwid has tables of its own, whose names are often near the vendor's and need not have the same bits. So the event
/// is suggested, and not taken.
void explain_likwids_event(const Resolved& resolved, syntax::Words name, Error& error) {
  const syntax::Words chain = resolved.event.chain;
  const syntax::Word& counter = chain[name.size()];
  const bool core = catalog::matches_any(likwid_core_counters, counter.key);
  if (!core && !catalog::matches_any(likwid_other_counters, counter.key)) return;
  if (find_umask(resolved.system->catalog(), chain[0].key, counter.key) != nullptr) return;

  error.code = Code::unknown_term;
  error.message = syntax::quoted(counter.key) +
                  " is likwid's name for a counter, and the kernel chooses counters itself; write the vendor's name "
                  "for the event";
  if (core) error.message += ", and :u to count user mode only as likwid does";
  error.span = syntax::span_of(chain);
  error.system_error = 0;
  std::string modifiers = core ? ":u" : "";
  for (const syntax::Word& option : chain.subspan(name.size() + 1)) append_likwid_option(option, modifiers);
  error.suggestions = nearest_events(*resolved.system, syntax::text_of(name));
  for (std::string& suggestion : error.suggestions) suggestion += modifiers;
}

void explain_vtunes_ending(const Resolved& resolved, std::string_view name, Error& error) {
  constexpr std::string_view ending = "_ps";
  const std::size_t size = name.size() - std::min(name.size(), ending.size());
  if (error.code != Code::unknown_event || !catalog::same_name(name.substr(size), ending)) return;
  const catalog::Name* plain = resolved.system->catalog().find(name.substr(0, size));
  if (plain == nullptr || !any_pmu_has(*resolved.system, *plain)) return;
  error.message = "VTune's ending _PS asks for precise sampling; write :p in its place, or leave it out to count";
  error.suggestions.clear();
  error.suggestions.emplace_back(name.substr(0, size)).append(":p");
}

}  // namespace

Result<void> with_metric_spelling(std::string_view text, Result<void> failure) {
  Error error = std::move(failure).error();
  if (error.code != Code::syntax || text.substr(error.span.offset).find_first_of("@\\") != 0) return error;
  std::string plain;
  for (const char c : text) {
    if (c != '\\') plain += c == '@' ? '/' : c;
  }
  if (!syntax::EventList().parse(plain)) return error;
  error.message = "only the formulas of perf's metrics have '@' and '\\'; write '/' for '@', and leave out '\\'";
  error.span = {0, text.size()};
  error.suggestions.push_back(std::move(plain));
  return error;
}

void explain_other_tools_event(const Resolved& resolved, Error& error) {
  const syntax::Words chain = resolved.event.chain;
  if (!resolved.event.prefix.empty() || resolved.event.has_terms || resolved.event.breakpoint) return;
  const syntax::Words name(chain.begin(), std::ranges::find(chain, ':', &syntax::Word::separator));
  explain_vtunes_ending(resolved, syntax::text_of(name), error);
  if (name.size() < chain.size()) explain_likwids_event(resolved, name, error);
}

}  // namespace pmucat::encode
