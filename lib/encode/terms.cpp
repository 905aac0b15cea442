// The words between slashes, other than the one that names the event.
#include "catalog/cpu.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/request.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using syntax::Word;

/// `field`, `field=value` or `rHEX`.
Result<void> read_setting(const Word& term, Request& request) {
  const bool raw = !term.has_value && syntax::is_raw_code(term.key);
  if (!term.has_value && !raw) {
    request.settings.push_back({.word = &term, .field = term.key, .value = 1, .bare = true});
    return {};
  }
  if (term.value == "?") {
    return Error{Code::missing_parameter, "put a number in place of the '?' of " + syntax::quoted(term.key),
                 term.span()};
  }
  const auto value = raw ? syntax::parse_number(term.key.substr(1), term.span(), 16)
                         : syntax::parse_number(term.value, term.value_span());
  if (!value) return is_recording_term(term.key) ? recording_term(term.key, term.span()) : value.error();
  request.settings.push_back({.word = &term, .field = raw ? "config" : term.key, .value = *value});
  return {};
}

Result<void> read_common_term(const Word& term, Request& request) {
  const auto is = [&](std::string_view key) { return catalog::same_name(term.key, key); };
  if (is("period") || is("freq")) return request.take_number(term);
  if (is("percore")) {
    const auto value = term.has_value ? value_of(term, 1) : std::uint64_t{1};
    return value ? request.set_flag(Flag::percore, *value == 1, term) : value.error();
  }
  if (!term.has_value) return Error{Code::missing_parameter, syntax::quoted(term.key) + " needs a value", term.span()};
  if (!is("name")) return {};
  if (request.label != Span{}) return Error{Code::conflict, "the event has two names", term.span()};
  request.label = term.value_span();
  return {};
}

}  // namespace

bool is_common_term(const Word& term) {
  const auto is = [&](std::string_view key) { return catalog::same_name(term.key, key); };
  return is("period") || is("freq") || is("percore") || is("name") || is("metric-id") || is("cpu");
}

Result<void> read_terms(const Resolved& resolved, Request& request) {
  bool has_cpus = false;
  for (const Word& term : resolved.event.terms) {
    if (&term == resolved.naming_term) continue;
    if (auto done = is_common_term(term) ? read_common_term(term, request) : read_setting(term, request); !done)
      return done;
    has_cpus |= catalog::same_name(term.key, "cpu");
  }
  return has_cpus ? read_cpu_terms(*resolved.system, resolved.event.terms, request) : Result<void>();
}

}  // namespace pmucat::encode
