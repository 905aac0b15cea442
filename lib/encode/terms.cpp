#include "lib/encode/terms.hpp"

#include "catalog/name.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {

Result<bool> take_common_term(const syntax::Word& term, Request& request) {
  const auto is = [&](std::string_view key) { return catalog::same_name(term.key, key); };
  if (is("period") || is("freq")) return request.take_number(term);
  if (is("name") || is("metric-id")) {
    if (!term.has_value)
      return Error{Code::missing_parameter, syntax::quoted(term.key) + " needs a value", term.span()};
    if (is("name") && request.label != Span{}) return Error{Code::conflict, "the event has two names", term.span()};
    if (is("name")) request.label = term.value_span();
    return true;
  }
  if (!is("percore")) return false;
  const auto setting = setting_of(term);
  if (!setting) return setting.error();
  if (setting->value > 1) return Error{Code::out_of_range, "'percore' takes 0 or 1", term.value_span()};
  if (auto done = request.set_flag(percore, setting->value == 1, term); !done) return std::move(done).error();
  return true;
}

Result<Setting> setting_of(const syntax::Word& term) {
  const bool raw = !term.has_value && syntax::is_raw_code(term.key);
  if (!term.has_value && !raw) return Setting{.word = &term, .field = term.key, .value = 1, .bare = true};
  if (term.value == "?") {
    return Error{Code::missing_parameter, "put a number in place of the '?' of " + syntax::quoted(term.key),
                 term.span()};
  }
  const auto value = raw ? syntax::parse_number(term.key.substr(1), term.span(), 16)
                         : syntax::parse_number(term.value, term.value_span());
  if (!value) return is_recording_term(term.key) ? recording_term(term.key, term.span()) : value.error();
  return Setting{.word = &term, .field = raw ? "config" : term.key, .value = *value};
}

Result<void> read_terms(syntax::Words terms, Request& request) {
  for (const syntax::Word& term : terms) {
    const auto taken = take_common_term(term, request);
    if (!taken) return taken.error();
    if (*taken) continue;
    const auto setting = setting_of(term);
    if (!setting) return setting.error();
    request.settings.push_back(*setting);
  }
  return {};
}

}  // namespace pmucat::encode
