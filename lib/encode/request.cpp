#include "lib/encode/request.hpp"

#include <limits>

#include "catalog/name.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

constexpr std::uint16_t levels = user | kernel | hypervisor;
constexpr std::uint16_t modes = host | guest;
constexpr std::uint64_t most_precise = 3;
constexpr std::uint64_t longest_period = std::numeric_limits<std::int64_t>::max();  // The kernel refuses bit 63.

Error contradiction(const syntax::Word& word) {
  return {Code::conflict, syntax::quoted(word.text()) + " contradicts an earlier part of the event", word.span()};
}

Result<bool> set_number(std::optional<std::uint64_t>& number, const syntax::Word& word, std::uint64_t largest) {
  if (!word.has_value) return Error{Code::missing_parameter, syntax::quoted(word.key) + " needs a value", word.span()};
  const auto value = syntax::parse_number(word.value, word.value_span());
  if (!value) return value.error();
  if (*value > largest) {
    return Error{Code::out_of_range, syntax::quoted(word.key) + " takes 0 to " + std::to_string(largest),
                 word.value_span()};
  }
  if (number.value_or(*value) != *value) return contradiction(word);
  number = *value;
  return true;
}

/// Naming any of `kinds` leaves the others out; only turning some off leaves the others in.
std::uint16_t left_out(const Request& request, std::uint16_t kinds) {
  return static_cast<std::uint16_t>(((request.on & kinds) != 0 ? ~request.on : request.off) & kinds);
}

}  // namespace

Result<void> Request::set_flag(Flag flag, bool value, const syntax::Word& word) {
  (value ? on : off) |= flag;
  if ((on & off) != 0) return contradiction(word);
  return {};
}

Result<bool> Request::take_number(const syntax::Word& word) {
  const auto is = [&](std::string_view key) { return catalog::same_name(word.key, key); };
  if (is("precise")) return set_number(precise, word, most_precise);
  if (is("cpu")) return set_number(cpu, word, std::numeric_limits<int>::max());
  const bool frequency = is("freq");
  if (!frequency && !is("period")) return false;
  if (period && freq != frequency) return Error{Code::conflict, "give a period or a freq, not both", word.span()};
  freq = frequency;
  return set_number(period, word, longest_period);
}

Result<void> Request::inherit(const Request& group, Span span) {
  on |= group.on & ~leader_flags;
  off |= group.off & ~leader_flags;
  if ((on & off) != 0) return Error{Code::conflict, "the event's modifiers contradict its group's", span};
  if (group.precise) precise = precise.value_or(0) + *group.precise;
  if (precise > most_precise) {
    return Error{Code::out_of_range, "with its group's, the event's precise level is above 3", span};
  }
  return {};
}

Result<void> Request::check(Span span) const {
  if (left_out(*this, levels) == levels || left_out(*this, modes) == modes) {
    return Error{Code::conflict, "the modifiers leave nothing to count; name a level to keep, such as :u", span};
  }
  return {};
}

void Request::apply(Encoding& encoding) const {
  if ((on | off) != 0) {
    const unsigned excluded = left_out(*this, levels) | left_out(*this, modes);
    encoding.exclude_user = (excluded & user) != 0;
    encoding.exclude_kernel = (excluded & kernel) != 0;
    encoding.exclude_hv = (excluded & hypervisor) != 0;
    encoding.exclude_host = (excluded & host) != 0;
    encoding.exclude_guest = (excluded & guest) != 0;
    encoding.exclude_idle = (on & not_idle) != 0;
    encoding.pinned = (on & pinned) != 0;
    encoding.exclusive = (on & exclusive) != 0;
    encoding.precise_max = (on & precise_max) != 0;
    encoding.sample_read = (on & sample_read) != 0;
    encoding.weak_group = (on & weak_group) != 0;
    encoding.bpf_counter = (on & bpf_counter) != 0;
    encoding.percore = (on & percore) != 0;
  }
  encoding.precise_ip = static_cast<std::uint8_t>(precise.value_or(0));
  encoding.sample_period = period.value_or(encoding.sample_period);
  encoding.freq = freq;
  if (cpu) encoding.cpu = static_cast<std::uint32_t>(*cpu);
  encoding.label = label;
}

}  // namespace pmucat::encode
