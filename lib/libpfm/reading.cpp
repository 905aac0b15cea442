#include "lib/libpfm/reading.hpp"

#include <algorithm>

#include "lib/encode/modifiers.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::libpfm {
namespace {

/// Adds the umasks among some words with `:` or `.` between them.
void add_umasks(std::string_view words, Synonyms synonyms, Reading& reading) {
  boost::container::small_vector<std::string_view, 4> lists{words};
  while (!lists.empty()) {
    std::string_view& list = lists.back();
    const std::string_view name = family_of(list);
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    if (list.empty()) lists.pop_back();
    const Spelling* umask = reading.event->find_umask(name);
    if (umask == nullptr) continue;
    if (umask->equivalent.empty() || synonyms == Synonyms::keep) {
      reading.umasks.push_back(umask);
    } else {
      lists.push_back(umask->equivalent);
    }
  }
}

/// A umask that is defined by others allows what all of those allow.
bool allows_default(const EventSpelling& event, const Spelling* umask, std::string_view name) {
  Reading parts{.event = &event};
  add_umasks(umask->name, Synonyms::replace, parts);
  return std::ranges::all_of(parts.umasks, [&](auto* part) { return std::ranges::count(part->beside, name) != 0; });
}

/// A default is added if every umask so far allows it, so one default may rule out a later one.
void add_default_umasks(Reading& reading) {
  for (const Spelling& umask : reading.event->umasks) {
    const auto allows = [&](const Spelling* other) { return allows_default(*reading.event, other, umask.name); };
    if (umask.is_default && std::ranges::all_of(reading.umasks, allows)) reading.umasks.push_back(&umask);
  }
}

/// Of several umasks' forms, the one with the most modifiers.
const Form* form_of(const Reading& reading) {
  const Form* longest = nullptr;
  for (const Spelling* umask : reading.umasks) {
    const Form* form = umask->form != nullptr ? umask->form : reading.event->form;
    if (longest == nullptr || (*form)[0].size() > (*longest)[0].size()) longest = form;
  }
  return longest != nullptr ? longest : reading.event->form;
}

}  // namespace

std::optional<Reading> read_as_libpfm(const Answer& answer, Synonyms synonyms) {
  syntax::EventList list;
  list.parse(answer.question.text).value();
  const syntax::Event written = list.event(0);
  const bool portable = !written.prefix.empty() && answer.question.pmu == nullptr;
  if (written.has_terms || list.item(0).group || portable) return std::nullopt;

  const Pmu& pmu = *answer.id.pmu;
  Reading reading{.event = pmu.spelling_of(written.chain.front().key)};
  const EventSpelling* const named = reading.event;
  while (reading.event != nullptr && !reading.event->equivalent.empty()) {
    if (reading.event != named) reading.synonym = named->equivalent;
    const std::string_view equivalent = reading.event->equivalent;
    reading.event = pmu.spelling_of(family_of(equivalent));
    if (reading.event != nullptr) add_umasks(equivalent.substr(family_of(equivalent).size()), synonyms, reading);
  }
  if (reading.event == nullptr || reading.event->form == nullptr) return std::nullopt;

  for (const syntax::Word& word : written.chain.subspan(1)) {
    if (!word.has_value && reading.event->find_umask(word.key) != nullptr) {
      add_umasks(word.key, synonyms, reading);
    } else if (syntax::has_hex_prefix(word.key)) {
      reading.numbers.push_back(word.key);
    } else if (pmucat::encode::is_modifier(word)) {
      reading.modifiers.push_back(word);
    } else {
      return std::nullopt;
    }
  }
  const bool has_umasks = !reading.umasks.empty();
  if (has_umasks) reading.form = form_of(reading);
  if (reading.numbers.empty()) add_default_umasks(reading);
  if (!has_umasks) reading.form = form_of(reading);
  std::sort(reading.umasks.begin(), reading.umasks.end());
  reading.umasks.erase(std::unique(reading.umasks.begin(), reading.umasks.end()), reading.umasks.end());
  return reading;
}

}  // namespace pmucat::libpfm
