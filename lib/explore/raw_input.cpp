#include "lib/explore/raw_input.hpp"

#include <algorithm>

#include "catalog/format.hpp"
#include "catalog/name.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/table_events.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::explore {
namespace {

using machine::Pmu;
using machine::System;

/// Hexadecimal, as perf and the manuals write codes. Digits alone could as well be decimal, as scripts print them.
Result<std::uint64_t> read_code(std::string_view word, Span span, Digits digits) {
  const bool only_digits = std::ranges::all_of(word, syntax::is_digit);
  auto value = syntax::parse_number(word, span, only_digits && digits == Digits::decimal ? 10 : 16);
  if (!value || *value < 10 || !only_digits || digits != Digits::refused) return value;
  return Error{Code::syntax,
               syntax::quoted(word) + " may be hexadecimal or decimal; write it in hexadecimal, after 0x",
               span,
               {syntax::hex(*value), syntax::hex(syntax::parse_number(word, span).value())}};
}

bool is_bare_code(std::string_view word) {
  return syntax::has_hex_prefix(word) || word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// Whether the text is numbers and terms with no PMU or name before them. `4:0x2724` has a type before them.
bool starts_bare(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(",:/= \t"), text.size());
  const std::string_view first = text.substr(0, end);
  const std::string_view rest = syntax::trimmed(text.substr(end));
  if (first.empty() || rest.starts_with('/')) return false;
  if (rest.starts_with(':') && rest.size() > 1 && syntax::is_digit(rest[1])) return false;
  return rest.starts_with('=') || (is_bare_code(first) && (syntax::is_digit(first[0]) || first.size() > 1));
}

/// Finishes the encoder's steps, with the modifiers of the event's group.
Result<void> request_and_emit(const encode::Resolved& resolved, const RawEvent& raw, encode::Request request,
                              encode::Encodings& out) {
  auto done = encode::read_request(resolved, raw.group ? &*raw.group : nullptr, request);
  if (raw.group && raw.leads) request.on |= static_cast<std::uint16_t>(raw.group->on & encode::leader_flags);
  return done ? encode::emit(resolved, request, out) : done;
}

/// Encodes the event's terms on one PMU, whatever stands before them. Codes at their start are whole config words.
Result<Encoding> encode_on(const System& system, const Pmu& pmu, syntax::Event event, const RawEvent& raw) {
  encode::Request request;
  while (event.chain.empty() && !event.terms.empty() && request.settings.size() < catalog::attr_words) {
    const syntax::Word& code = event.terms.front();
    if (code.has_value || !is_bare_code(code.key)) break;
    const auto value = read_code(code.key, code.span(), raw.digits);
    if (!value) return value.error();
    request.settings.push_back({.word = &code, .field = catalog::word_name(request.settings.size()), .value = *value});
    event.terms = event.terms.subspan(1);
  }
  encode::Resolved resolved(system, event);
  encode::Encodings one;
  auto done = encode::resolve_on(pmu, resolved);
  if (done) done = request_and_emit(resolved, raw, std::move(request), one);
  if (!done) return std::move(done).error();
  return one.front();
}

void keep_first_instances(std::vector<Encoding>& encodings) {
  std::vector<Encoding> kept;
  for (const Encoding& encoding : encodings) {
    const auto same_kind = [&](const Encoding& other) {
      return other.source.pmu != nullptr && encoding.source.pmu != nullptr && other.config == encoding.config &&
             other.source.pmu->tables == encoding.source.pmu->tables &&
             kind_of(*other.source.pmu) == kind_of(*encoding.source.pmu);
    };
    if (std::ranges::none_of(kept, same_kind)) kept.push_back(encoding);
  }
  encodings = std::move(kept);
}

/// An encoding for each kind of PMU that takes the terms. If none does, the first refusal.
Result<std::vector<Encoding>> encode_on_each(const System& system, const machine::Pmus& pmus,
                                             const syntax::Event& event, const RawEvent& raw) {
  std::vector<Encoding> encodings;
  std::optional<Error> refusal;
  for (const Pmu& pmu : pmus) {
    auto encoding = encode_on(system, pmu, event, raw);
    if (encoding) encodings.push_back(*encoding);
    if (!encoding && !refusal) refusal = std::move(encoding).error();
  }
  if (encodings.empty() && refusal) return *std::move(refusal);
  keep_first_instances(encodings);
  return encodings;
}

Result<void> encode_in_group(const System& system, const RawEvent& raw, encode::Encodings& out) {
  syntax::EventList list;
  if (auto done = list.parse(raw.text); !done) return done;
  const syntax::Event event = list.event(0);
  encode::Resolved resolved(system, event);
  auto done = encode::resolve(resolved);
  return done ? request_and_emit(resolved, raw, {}, out) : done;
}

Result<std::vector<Encoding>> read_event_string(const System& system, const RawEvent& raw) {
  encode::Encodings all;
  auto done = raw.group ? encode_in_group(system, raw, all) : encode::encode_string(system, raw.text, all);
  if (!done) return std::move(done).error();
  std::vector<Encoding> encodings(all.begin(), all.end());
  keep_first_instances(encodings);
  return encodings;
}

/// Scripts write `cpu/` whatever the core PMU is called, and perf opens an `r` code on every core type.
Result<std::vector<Encoding>> read_for_any_core(const System& system, const RawEvent& raw) {
  syntax::EventList list;
  if (auto done = list.parse(raw.text); !done) return std::move(done).error();
  const syntax::Event event = list.event(0);
  if (event.has_terms && catalog::same_name(syntax::text_of(event.chain), "cpu")) {
    return encode_on_each(system, system.cores(), event, raw);
  }
  auto encodings = read_event_string(system, raw);
  if (!encodings || !syntax::is_raw_code(event.chain[0].key) || !encodings->front().name.empty()) return encodings;
  for (const Pmu& pmu : system.cores()) {
    if (&pmu == encodings->front().source.pmu) continue;
    Encoding other = encodings->front();
    other.source = {.system = &system, .pmu = &pmu};
    other.pmu = pmu.name;
    other.type = pmu.layout().type;
    other.cpus = pmu.layout().cpus;
    other.accepts_raw = false;
    encodings->push_back(other);
  }
  return encodings;
}

Result<std::vector<Encoding>> read_bare(const System& system, const machine::Pmus& pmus, const RawEvent& raw) {
  syntax::EventList list;
  if (auto done = list.parse_bare(raw.text); !done) return std::move(done).error();
  return encode_on_each(system, pmus, list.event(0), raw);
}

}  // namespace

bool leaves_pmu_open(const System& system, std::string_view text) {
  const std::string_view clean = syntax::trimmed(text);
  return starts_bare(clean) && system.catalog().find(clean) == nullptr;
}

bool may_be_decimal(std::string_view text) {
  const std::string_view clean = syntax::trimmed(text);
  const std::string_view first = clean.substr(0, clean.find_first_of(",: \t\r\n"));
  return starts_bare(clean) && !first.starts_with('0') && std::ranges::all_of(first, syntax::is_digit);
}

Result<std::vector<Encoding>> read_raw(const System& system, const RawEvent& raw) {
  if (!leaves_pmu_open(system, raw.text)) {
    return system.cores().front().name == "cpu" ? read_event_string(system, raw) : read_for_any_core(system, raw);
  }
  auto on_cores = read_bare(system, system.cores(), raw);
  if (on_cores) return on_cores;
  auto elsewhere = read_raw_elsewhere(system, raw);
  return elsewhere.empty() ? std::move(on_cores) : std::move(elsewhere);
}

std::vector<Encoding> read_raw_elsewhere(const System& system, const RawEvent& raw) {
  auto encodings =
      leaves_pmu_open(system, raw.text) ? read_bare(system, system.others(), raw) : std::vector<Encoding>();
  return encodings ? *std::move(encodings) : std::vector<Encoding>();
}

std::string take_control_bits(const machine::PmuRules& rules, BitsOf bits, Encoding& encoding) {
  if (!encode::is_in_layout(encoding)) return {};
  const std::uint64_t in_fields = encoding.source.pmu->layout().known_bits[0];
  std::vector<std::string> names;
  for (const catalog::CounterRule* rule : rules.all()) {
    const std::uint64_t bit = rule->words[0].mask & encoding.config[0] & ~in_fields;
    if (rule->kind != catalog::RuleKind::control || bit == 0) continue;
    encoding.config[0] &= ~bit;
    names.emplace_back(machine::text_of(*rule));
  }
  if (names.empty()) return {};
  if (bits == BitsOf::config) {
    return "the kernel ignores " + syntax::listed(names) +
           " in a config; to read a whole register, give its bare number";
  }
  const auto has = [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
  // Modifiers that came with the number are what the kernel would obey.
  if (has("usr") != has("os") && !encoding.levels_named) {
    encoding.exclude_user = has("os");
    encoding.exclude_kernel = has("usr");
    encoding.exclude_hv = true;
  }
  if (has("guest") != has("host") && !encoding.modes_named) {
    encoding.exclude_host = has("guest");
    encoding.exclude_guest = has("host");
  }
  return "read as an event-select register with " + syntax::listed(names) + " set" +
         (encoding.core && !has("usr") && !has("os") && !encoding.levels_named
              ? ", which counts nothing without usr or os"
              : "") +
         "; the kernel ignores such bits in a config";
}

}  // namespace pmucat::explore
