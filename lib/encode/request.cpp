#include "lib/encode/request.hpp"

#include <bit>
#include <limits>

#include "lib/encode/modifiers.hpp"
#include "lib/os/cpu_list.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

constexpr std::uint64_t most_precise = 3;
constexpr std::uint64_t longest_period = std::numeric_limits<std::int64_t>::max();  // The kernel refuses bit 63.

[[gnu::cold]] Error contradiction(const syntax::Word& word) {
  return {Code::conflict, syntax::quoted(word.text()) + " contradicts an earlier part of the event", word.span()};
}

Result<void> set_number(std::optional<std::uint64_t>& number, const syntax::Word& word, std::uint64_t largest) {
  const auto value = value_of(word, largest);
  if (!value) return value.error();
  if (number.value_or(*value) != *value) return contradiction(word);
  number = *value;
  return {};
}

/// Naming any of `kinds` leaves the others out; only turning some off leaves the others in.
unsigned left_out(const Request& request, unsigned kinds) {
  return ((request.on & kinds) != 0 ? ~request.on : request.off) & kinds;
}

/// Levels unite, and precise levels add up.
Result<void> inherit(const Request& group, Span span, Request& request) {
  request.on |= group.on & ~leader_flags;
  request.off |= group.off & ~leader_flags;
  request.group_modifiers = group.group_modifiers;
  if ((request.on & request.off) != 0)
    return Error{Code::conflict, "the event's modifiers contradict its group's", span};
  if (group.precise) request.precise = request.precise.value_or(0) + *group.precise;
  if (request.precise > most_precise) {
    return Error{Code::out_of_range, "with its group's, the event's precise level is above 3", span};
  }
  return {};
}

}  // namespace

Result<std::uint64_t> value_of(const syntax::Word& word, std::uint64_t largest) {
  if (!word.has_value) return Error{Code::missing_parameter, syntax::quoted(word.key) + " needs a value", word.span()};
  auto value = syntax::parse_number(word.value, word.value_span());
  if (!value || *value <= largest) return value;
  return Error{Code::out_of_range, syntax::quoted(word.key) + " takes 0 to " + std::to_string(largest),
               word.value_span()};
}

Result<void> Request::set_flag(Flag flag, bool value, const syntax::Word& word) {
  (value ? on : off) |= flag;
  if ((on & off) != 0) return contradiction(word);
  return {};
}

Result<void> Request::take_number(const syntax::Word& word) {
  if (catalog::same_name(word.key, "precise")) return set_number(precise, word, most_precise);
  if (catalog::same_name(word.key, "cpu")) return set_number(cpu, word, os::most_cpus - 1);
  const bool frequency = catalog::same_name(word.key, "freq");
  if (period && freq != frequency) return Error{Code::conflict, "give a period or a freq, not both", word.span()};
  freq = frequency;
  return set_number(period, word, longest_period);
}

bool Request::counts_something() const {
  return off == 0 || (left_out(*this, levels) != levels && left_out(*this, modes) != modes);
}

void Request::apply(Encoding& encoding) const {
  if (const unsigned named = on | off; named != 0) {
    const unsigned shown = left_out(*this, levels) | left_out(*this, modes) | (on & ~(levels | modes | Flag::percore));
    for (unsigned rest = shown; rest != 0; rest &= rest - 1)
      encoding.*syntax::letters[std::countr_zero(rest)].member = true;
    encoding.percore = (on & Flag::percore) != 0;
    encoding.levels_named = (named & levels) != 0;
    encoding.modes_named = (named & modes) != 0;
  }
  encoding.precise_ip = static_cast<std::uint8_t>(precise.value_or(0));
  encoding.sample_period = period.value_or(encoding.sample_period);
  encoding.freq = freq;
  if (cpu) encoding.cpu = static_cast<std::uint32_t>(*cpu);
  encoding.cpu_list = cpu_list;
  encoding.label = label;
  encoding.source.group_modifiers = group_modifiers;
}

Result<void> read_request(const Resolved& resolved, const Request* group, Request& request) {
  const Span span = resolved.event.span;
  Result<void> done;
  if (!resolved.modifiers.empty()) done = read_modifiers(resolved.modifiers, resolved.dialect, request);
  if (done && !resolved.event.terms.empty()) done = read_terms(resolved, request);
  if (done && resolved.perf_letters != nullptr) done = read_modifier(*resolved.perf_letters, Dialect::perf, request);
  if (done && group != nullptr) done = inherit(*group, span, request);
  if (done && !request.counts_something()) {
    done = Error{Code::conflict, "the modifiers leave nothing to count; name a level to keep, such as :u", span};
  }
  return done;
}

[[gnu::cold]] Result<void> read_group_request(syntax::Words words, Dialect dialect, Request& request) {
  if (words.empty()) return {};
  WordList list;
  for (const syntax::Word& word : words) list.emplace_back(&word);
  request.group_modifiers = syntax::span_of(words);
  auto done = read_modifiers(list, dialect != Dialect::automatic ? dialect : dialect_of(list), request);
  if (!done || (request.settings.empty() && !request.period && !request.cpu)) return done;
  return Error{Code::unknown_term, "a group takes only modifiers such as :u or :D; give the others to its events",
               request.group_modifiers};
}

}  // namespace pmucat::encode
