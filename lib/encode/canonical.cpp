#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pmucat/explain.hpp>

#include <algorithm>
#include <bit>

#include "catalog/format.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace {

using encode::Spelling;

std::string letters_of(const Encoding& encoding) {
  unsigned shown = 0;
  for (const syntax::Letter& row : syntax::letters) shown |= encoding.*row.member ? row.flag : 0;
  // Levels and modes show what is left out, and their letters name what is not.
  for (const unsigned kind : {encode::levels, encode::modes}) shown ^= (shown & kind) != 0 ? kind : 0;
  std::string text;
  for (const syntax::Letter& row : syntax::letters) {
    if (row.flag == syntax::precise_max) text.append(encoding.precise_ip, 'p');
    if ((shown & row.flag) != 0) text += row.letter;
  }
  return text;
}

std::string label_term(std::string_view label) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  const bool bare =
      !label.empty() && std::isalpha(static_cast<unsigned char>(label[0])) != 0 && std::ranges::all_of(label, is_plain);
  return bare ? "name=" + std::string(label) : "name='" + std::string(label) + "'";
}

void add_words(Spelling& spelling, const Encoding& encoding, std::size_t first) {
  const detail::Config words = encoding.config;
  for (std::size_t word = first; word < words.size(); ++word) {
    if (words[word] != 0)
      spelling.terms.push_back(std::string(catalog::word_name(word)) + '=' + syntax::hex(words[word]));
  }
}

Spelling spell_raw(const Encoding& encoding) { return {'r' + syntax::hex(encoding.config[0]).substr(2)}; }

Spelling spell_breakpoint(const Encoding& encoding) {
  std::string access;
  if ((encoding.bp_type & HW_BREAKPOINT_R) != 0) access += 'r';
  if ((encoding.bp_type & HW_BREAKPOINT_W) != 0) access += 'w';
  if ((encoding.bp_type & HW_BREAKPOINT_X) != 0) access += 'x';
  Spelling spelling{"mem:" + syntax::hex(encoding.config[1]) + '/' + std::to_string(encoding.config[2]) + ':' + access};
  if (encoding.config[0] != 0) spelling.terms.push_back("config=" + syntax::hex(encoding.config[0]));
  if (encoding.config[2] == 0) spelling.terms.emplace_back("config2=0");
  add_words(spelling, encoding, 3);
  return spelling;
}

Spelling spell_fields(const Encoding& encoding) {
  Spelling spelling{std::string(encoding.pmu)};
  for (const encode::FieldUse& use : encode::fields_of(encoding)) {
    spelling.terms.push_back(use.named->name + '=' +
                             (use.value == 1 && std::has_single_bit(use.mask) ? "1" : syntax::hex(use.value)));
  }
  if (spelling.terms.empty()) spelling.terms.emplace_back("config=0x0");
  return spelling;
}

/// A generic event on one core type, by a name that the PMU has no alias for; else empty.
std::string_view unshadowed_name(const Encoding& encoding) try {
  const machine::Pmu* pmu = encoding.source.pmu;
  const machine::Generic generic{*encoding.generic_type, encoding.config[0] & 0xffff'ffff};
  for (const machine::GenericName& row : machine::generic_names()) {
    if (row.event == generic && (pmu == nullptr || pmu->find_alias(row.name) == nullptr)) return row.name;
  }
  return {};
} catch (const os::ReadFailure&) {
  return {};  // The numbers are right whatever the aliases are.
}

/// For an event that needs no field of a PMU.
Spelling spell_config(const Encoding& encoding) {
  const bool hybrid = encoding.source.pmu != nullptr && encoding.source.pmu->hybrid;
  if (encoding.generic_type) {
    const std::string_view name = unshadowed_name(encoding);
    if (!name.empty()) return {std::string(encoding.pmu), {std::string(name)}};
  } else if (!encoding.type) {
    return {std::string(encoding.pmu), {"config=" + syntax::hex(encoding.config[0])}};
  } else if (const std::string_view name = machine::name_of({*encoding.type, encoding.config[0]});
             !name.empty() && !hybrid) {
    return {std::string(name)};
  }
  if (encoding.type == PERF_TYPE_RAW) return spell_raw(encoding);
  return {std::to_string(encoding.type.value_or(encoding.generic_type.value_or(0))) + ':' +
          syntax::hex(encoding.config[0])};
}

Spelling spell(const Encoding& encoding) {
  if (encoding.bp_type != 0) return spell_breakpoint(encoding);
  const machine::Pmu* pmu = encoding.source.pmu;
  const bool own_type = encode::is_in_layout(encoding) && encoding.type == pmu->layout().type;
  const bool kernels_own = own_type && pmu->folder.empty() && !pmu->core && encoding.type;
  if (own_type && !kernels_own) return spell_fields(encoding);
  const bool tracepoint =
      encoding.type == PERF_TYPE_TRACEPOINT && !encoding.name.empty() && (encoding.source.fields & 1) == 0;
  Spelling spelling = tracepoint ? Spelling{std::string(encoding.name)} : spell_config(encoding);
  add_words(spelling, encoding, 1);
  return spelling;
}

/// Why a bare code would count something else; empty if it would not.
std::string obstacle_to_raw(const Encoding& encoding) {
  if (encoding.core &&
      (encoding.generic_type || encoding.type == PERF_TYPE_HARDWARE || encoding.type == PERF_TYPE_HW_CACHE)) {
    return "the kernel chooses the code of a generic event";
  }
  if (!encoding.accepts_raw)
    return "a raw code does not reach " + std::string(encoding.pmu.empty() ? "its PMU" : encoding.pmu);
  Spelling others;
  add_words(others, encoding, 1);
  return others.terms.empty() ? "" : "it needs " + others.terms.front();
}

std::string write_list(const Events& encodings, Spelling (*spell_one)(const Encoding&)) {
  const auto is_member = [&](std::size_t i) {
    return i > 0 && i < encodings.size() && encodings[i].leader_index == encodings[i - 1].leader_index;
  };
  std::string text;
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    if (i > 0) text += ',';
    if (!is_member(i) && is_member(i + 1)) text += '{';
    text += encode::write_event(spell_one(encodings[i]), encodings[i], encodings.label_of(encodings[i]));
    if (is_member(i) && !is_member(i + 1)) text += '}';
  }
  return text;
}

}  // namespace

std::string encode::write_event(Spelling spelling, const Encoding& encoding, std::string_view label) {
  std::vector<std::string>& terms = spelling.terms;
  if (encoding.sample_period != 0 || encoding.freq) {
    terms.push_back((encoding.freq ? "freq=" : "period=") + std::to_string(encoding.sample_period));
  }
  if (encoding.percore) terms.emplace_back("percore=1");
  if (encoding.cpu) terms.push_back("cpu=" + std::to_string(*encoding.cpu));
  for (const std::string_view range : syntax::split(encoding.cpu_list, ","))
    terms.push_back("cpu=" + std::string(range));
  if (!label.empty()) terms.push_back(label_term(label));
  const std::string modifiers = letters_of(encoding);
  // After a slash, the letters are perf's in every dialect.
  const machine::System* system = encoding.source.system;
  const bool collides = system != nullptr && system->options().dialect == Dialect::libpfm &&
                        modifiers.find_first_of(colliding_letters) != std::string::npos;
  if (terms.empty() && !collides) return modifiers.empty() ? spelling.head : spelling.head + ':' + modifiers;
  std::string text = spelling.head + '/';
  for (const std::string& term : terms) text.append(&term == terms.data() ? "" : ",").append(term);
  return text + '/' + modifiers;
}

std::string canonical(const Encoding& encoding, std::string_view label) {
  return encode::write_event(spell(encoding), encoding, label);
}

std::string canonical(const Events& events) { return write_list(events, spell); }

Result<std::string> raw_codes(const Events& events) {
  for (const Encoding& encoding : events) {
    const std::string reason = obstacle_to_raw(encoding);
    if (!reason.empty()) return Error{Code::unsupported, "the event has no raw code, since " + reason, encoding.span};
  }
  return write_list(events, spell_raw);
}

}  // namespace pmucat
