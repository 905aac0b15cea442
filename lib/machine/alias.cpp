#include "lib/machine/alias.hpp"

#include <charconv>
#include <cmath>

#include "lib/os/files.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/parse.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

Result<void> add_term(Alias& alias, const syntax::Word& term, const Layout& layout) {
  const NamedField* named = layout.find(term.key);
  if (named == nullptr && term.key != "period")
    return Error{Code::unknown_term, "the PMU has no field " + syntax::quoted(term.key)};
  if (named != nullptr && named->broken) return *named->broken;
  if (named != nullptr && term.value == "?") {
    alias.parameters.push_back(named);
    return {};
  }
  const auto value = term.has_value ? syntax::parse_number(term.value, {}) : std::uint64_t{1};
  if (!value) return value.error();
  if (named == nullptr) {
    alias.period = *value;
    return {};
  }
  // A driver may give a whole word and fields of it, in either order.
  std::uint64_t bits = 0;
  if (!detail::deposit(named->field.mask, *value, bits))
    return Error{Code::out_of_range, "the value is too wide for " + named->name};
  alias.config[named->field.word] |= bits;
  alias.fields |= layout.bit_of(*named);
  return {};
}

Result<void> read_terms(Alias& alias, const std::string& path, const Layout& layout) {
  const auto text = os::read_text(path, os::OnIoError::raise);
  if (!text) return text.error();
  syntax::EventList terms;
  if (const auto done = terms.parse_terms(*text); !done) return os::malformed(path, *text, done.error().message);
  if (terms.words().empty()) return os::malformed(path, *text, "expected terms such as event=0x3c");
  for (const syntax::Word& term : terms.words()) {
    if (const auto done = add_term(alias, term, layout); !done) return os::malformed(path, *text, done.error().message);
  }
  return {};
}

Result<void> read_scale_and_unit(Alias& alias, const std::string& path) {
  const auto scale = os::read_optional_text(path + ".scale", os::OnIoError::raise);
  if (!scale) return scale.error();
  if (!scale->empty()) {
    const char* end = scale->data() + scale->size();
    const auto parsed = std::from_chars(scale->data(), end, alias.scale);
    if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(alias.scale)) {
      return os::malformed(path + ".scale", *scale, "expected a number");
    }
  }
  auto unit = os::read_optional_text(path + ".unit", os::OnIoError::raise);
  if (!unit) return unit.error();
  alias.unit = *std::move(unit);
  return {};
}

}  // namespace

bool is_alias_detail(std::string_view file_name) {
  return file_name.ends_with(".scale") || file_name.ends_with(".unit") || file_name.ends_with(".per-pkg") ||
         file_name.ends_with(".snapshot");
}

Alias read_alias(const std::string& folder, const std::string& name, const Layout& layout) {
  Alias alias{name};
  const std::string path = folder + "/events/" + name;
  auto done = read_terms(alias, path, layout);
  if (done) done = read_scale_and_unit(alias, path);
  // As in perf, these two hold if their files exist.
  alias.snapshot = os::read_text(path + ".snapshot", os::OnIoError::raise).has_value();
  alias.per_package = os::read_text(path + ".per-pkg", os::OnIoError::raise).has_value();
  if (!done) alias.broken = std::move(done).error();
  return alias;
}

}  // namespace pmucat::machine
