#include "lib/libpfm/refusal.hpp"

#include <perfmon/pfmlib.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "lib/encode/modifiers.hpp"
#include "lib/libpfm/modifiers.hpp"
#include "lib/libpfm/reading.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/parse.hpp"

namespace pmucat::libpfm {
namespace {

/// The name was not enough. Either a umask is missing, or a word is neither umask nor modifier.
int status_of_name(syntax::Words chain, const Event& event) {
  if (!std::ranges::all_of(chain.subspan(1), encode::is_modifier)) return PFM_ERR_ATTR;
  // Instances share one list, but only the first has some events.
  return event.umasks.empty() ? PFM_ERR_NOTFOUND : PFM_ERR_UMASK;
}

/// A filter is given by a umask, such as an opcode, or by a modifier, such as `nf`.
int status_of_missing_filter(syntax::Words chain, EventId id) {
  const EventSpelling* event = id.pmu->spelling_of(id.event().name);
  for (const syntax::Word& word : chain.subspan(1)) {
    const Spelling* umask = event != nullptr ? event->find_umask(word.key) : nullptr;
    if (umask != nullptr) return umask->needs_another_umask && chain.size() == 2 ? PFM_ERR_UMASK : PFM_ERR_ATTR;
  }
  return id.event().umasks.empty() ? PFM_ERR_ATTR : status_of_name(chain, id.event());
}

/// `offset` is the place of the word that does not go with the others.
int status_of_conflict(syntax::Words chain, std::size_t offset, const Pmu& pmu) {
  const auto word = std::ranges::find(chain, offset, &syntax::Word::offset);
  const auto has_same_key = [&](const syntax::Word& other) { return catalog::same_name(other.key, word->key); };
  if (word != chain.end() && word != chain.begin()) {
    const bool sets_field = std::ranges::any_of(encode::known_modifiers, [&](const Modifier& modifier) {
      return !sets_attr(modifier) && catalog::same_name(modifier.key, word->key);
    });
    // A field that is set once can only be one that the event has no use for. A letter alone may be a umask.
    const bool is_modifier = word->has_value || word->key.size() > 1;
    if (sets_field && is_modifier && std::ranges::count_if(chain, has_same_key) == 1) return PFM_ERR_ATTR;
    if (word->has_value) return PFM_ERR_ATTR_SET;
  }
  return pmu.kind == PmuKind::generic ? PFM_ERR_UMASK : PFM_ERR_FEATCOMB;
}

/// Whether the string spells out every field, as an `fstr` does. libpfm refuses some of its own, which we take back.
bool is_full_name(const Reading& reading) {
  const auto is_written = [&](std::string_view key) {
    return std::ranges::count(reading.modifiers, key, &syntax::Word::key) != 0;
  };
  const std::vector<std::string_view>& keys = (*reading.form)[PFM_OS_NONE];
  return !keys.empty() && std::ranges::all_of(keys, is_written);
}

int status_of_field(const Answer& answer, const Reading& reading, const std::string& key) {
  const auto value = encode::modifier_value(key, *answer.encoding);
  if (!value) return PFM_SUCCESS;
  if (*value != 0 && lacks_modifier(*answer.id.pmu, *reading.form, key)) return PFM_ERR_ATTR;
  // With another threshold, `STALLS_MEM_ANY` would count something else.
  for (const Spelling* umask : reading.umasks) {
    for (const std::string_view fixed : umask->fixed) {
      if (fixed.starts_with(key + '=') && fixed != key + '=' + std::to_string(*value)) return PFM_ERR_ATTR_SET;
    }
  }
  // `LLC_VICTIMS:NID` only narrows what another umask selects.
  if (key == "nf" && reading.umasks.size() == 1 && reading.umasks[0]->needs_another_umask) return PFM_ERR_UMASK;
  const bool lacks_threshold = key == "e" && *value != 0 && encode::modifier_value("c", *answer.encoding) == 0U;
  if (lacks_threshold && reading.event->edge_needs_threshold) return PFM_ERR_ATTR;
  return *value == 0 && (key == "ldlat" || key == "fe_thres") ? PFM_ERR_ATTR_VAL : PFM_SUCCESS;
}

/// Whether a number in a umask's place sets a higher bit of the extra register than any umask does.
bool sets_reserved_bits(const Answer& answer, std::string_view number) {
  const std::uint64_t extra = answer.encoding->config[1];
  const auto value = syntax::parse_number(number, {});
  if (!answer.encoding->core || !value || *value != extra) return false;
  std::uint64_t used = 0;
  for (const Umask& umask : answer.id.event().umasks) used |= umask.code;
  return std::bit_width(extra) > std::bit_width(used);
}

/// The vendor's `REQ_OPC` matches opcode 0 until one is added to its umask. libpfm has `REQ_OPC_RDINV` and the like.
bool lacks_opcode(const Answer& answer) {
  const std::string_view name = answer.encoding->name;
  const EventSpelling* event = name.ends_with("_opc") ? answer.id.pmu->spelling_of(family_of(name)) : nullptr;
  if (event == nullptr || answer.question.text.find('/') != std::string_view::npos) return false;
  return event->find_umask(name.substr(name.find('.') + 1)) == nullptr;
}

/// For what libpfm refuses of its own events because it would not count what the string says.
int status_in_libpfm(const Answer& answer) {
  const std::optional<Reading> reading = read_as_libpfm(answer, Synonyms::replace);
  if (!reading) return lacks_opcode(answer) ? PFM_ERR_ATTR : PFM_SUCCESS;
  if (!reading->numbers.empty()) {
    if (reading->numbers.size() + reading->umasks.size() > 1) return PFM_ERR_ATTR;
    if (sets_reserved_bits(answer, reading->numbers.front())) return PFM_ERR_ATTR;
  }
  if (is_full_name(*reading)) return PFM_SUCCESS;
  for (const syntax::Word& word : reading->modifiers) {
    const int status = status_of_field(answer, *reading, catalog::folded(word.key));
    if (status != PFM_SUCCESS) return status;
  }
  return PFM_SUCCESS;
}

bool is_zero_period(const syntax::Word& word) {
  if (!catalog::same_name(word.key, "period") && !catalog::same_name(word.key, "freq")) return false;
  const auto value = syntax::parse_number(word.value, {});
  return value && *value == 0;
}

[[gnu::cold]] int status_of_words(const Answer& answer) {
  syntax::EventList list;
  list.parse(answer.question.text).value();
  const bool counts_hypervisor = answer.encoding->levels_named && !answer.encoding->exclude_hv;
  const bool lacks_level = counts_hypervisor && answer.id.pmu->levels == Levels::user_and_kernel;
  for (const syntax::Word& word : list.words()) {
    if (word.key.empty() || (lacks_level && catalog::same_name(word.key, "h"))) return PFM_ERR_ATTR;
    if (is_zero_period(word)) return PFM_ERR_ATTR_VAL;
  }
  return PFM_SUCCESS;
}

}  // namespace

EventId find_written_event(const Library& library, const Question& question) {
  // What stands before a syntax error may still name an event.
  syntax::EventList list;
  const auto parsed = list.parse(question.text);
  if (parsed && list.event(0).has_terms) return {};
  const std::size_t first = question.text.find("::") != std::string_view::npos ? 1 : 0;
  const bool portable = first == 1 && question.pmu == nullptr;
  if (portable || list.words().size() <= first) return {};
  for (const Pmu* pmu : question.pmu != nullptr ? std::vector{question.pmu} : library.present()) {
    if (const int place = pmu->find(list.words()[first].key); place >= 0) return {pmu, place};
  }
  return {};
}

int status_of_system(const Error& error) {
  errno = error.system_error;
  return PFM_ERR_NOTSUPP;
}

int status_of(const Error& error, std::string_view text, EventId id) {
  if (error.code == Code::too_long) return PFM_ERR_TOOMANY;
  // As in libpfm, an unknown `a:b` is not found for a user who may not read tracefs.
  const bool may_be_tracepoint = id.pmu == nullptr && text.find(':') != text.npos && text.find('/') == text.npos;
  if (error.code == Code::permission && !may_be_tracepoint) return status_of_system(error);
  if (text.find(',') != std::string_view::npos && text.find('/') == std::string_view::npos) return PFM_ERR_INVAL;
  if (id.pmu == nullptr) return PFM_ERR_NOTFOUND;
  const std::string_view before = text.substr(0, error.span.offset);
  syntax::EventList list;
  if (error.code == Code::syntax || !list.parse(text)) return before.ends_with('=') ? PFM_ERR_ATTR_VAL : PFM_ERR_ATTR;
  const syntax::Words chain = list.event(0).chain;
  switch (error.code) {
    case Code::unknown_event:
    case Code::not_on_this_cpu:
    case Code::pmu_absent:
      return status_of_name(chain, id.event());
    case Code::missing_parameter:
      if (error.span.offset > chain[0].offset) return PFM_ERR_ATTR_VAL;
      return status_of_missing_filter(chain, id);
    case Code::conflict:
      return status_of_conflict(chain, error.span.offset, *id.pmu);
    case Code::out_of_range:
      // A number in a umask's place is an attribute, and no value.
      return !before.ends_with('=') && syntax::has_hex_prefix(text.substr(before.size())) ? PFM_ERR_ATTR
                                                                                          : PFM_ERR_ATTR_VAL;
    default:
      return PFM_ERR_ATTR;
  }
}

int status_of_modifiers(const Answer& answer) {
  const Encoding& encoding = *answer.encoding;
  if (answer.id.pmu->refuses_exclusion &&
      (encoding.exclude_user || encoding.exclude_kernel || encoding.exclude_host || encoding.exclude_guest)) {
    return PFM_ERR_ATTR;
  }
  // libpfm's calls have no way to pass these on.
  if (encoding.precise_max || encoding.sample_read || encoding.bpf_counter || encoding.percore ||
      !encoding.cpu_list.empty()) {
    return PFM_ERR_ATTR;
  }
  // Most strings need no second look.
  const std::string_view text = answer.question.text;
  const bool has_values = text.find('=') != std::string_view::npos;
  const bool may_set_fields = has_values || encoding.config[0] > 0xffff || text.find("0x") != std::string_view::npos;
  if (const int status = may_set_fields ? status_in_libpfm(answer) : PFM_SUCCESS; status != PFM_SUCCESS) return status;
  const bool may_have_zero_period = encoding.sample_period == 0 && has_values;
  const bool may_name_hypervisor = encoding.levels_named && !encoding.exclude_hv;
  return may_have_zero_period || may_name_hypervisor || text.ends_with(':') ? status_of_words(answer) : PFM_SUCCESS;
}

}  // namespace pmucat::libpfm
