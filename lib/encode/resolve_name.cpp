// Events that are given by name. The longest name wins, and a word is a umask before it is a modifier.
#include <linux/perf_event.h>

#include <algorithm>

#include "lib/encode/diagnose.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/encode/names.hpp"
#include "lib/encode/resolve.hpp"
#include "lib/encode/umasks.hpp"

namespace pmucat::encode {
namespace {

using machine::Pmu;
using syntax::Word;
using syntax::Words;

/// `L1D` and `ITLB` are generic cache events to perf, and families of the core PMU to libpfm.
bool is_libpfm_family(const Resolved& resolved, std::string_view text) {
  const Words prefix = resolved.event.prefix;
  if (resolved.dialect != Dialect::libpfm || (!prefix.empty() && catalog::same_name(prefix[0].key, "perf")))
    return false;
  return std::ranges::any_of(resolved.system->cores(), [&](const Pmu& pmu) { return has_family(pmu, text); });
}

/// libpfm lends some models the vendor's names for others. In the vendor's spelling, those are not on this CPU.
bool is_borrowed(const Resolved& resolved, const Targets& targets, const Word& last) {
  if (last.separator != '.' || resolved.dialect == Dialect::libpfm || targets.empty()) return false;
  const machine::PmuEvent& event = targets.front().event;
  return event.is_from(catalog::Origin::libpfm) && is_vendors(resolved.system->catalog(), *event.name);
}

[[gnu::cold]] bool take_name_on_prefix_pmus(Resolved& resolved, std::string_view text, const catalog::Name* name) {
  const machine::System& system = *resolved.system;
  if (!resolved.prefix_family.empty()) {
    name = find_umask(system.catalog(), resolved.prefix_family, text);
    if (name == nullptr) return false;
  }
  for (const Pmu* pmu : resolved.prefix_pmus) {
    const machine::PmuEvent event = event_on(*pmu, text, name);
    if (event.names_event()) resolved.targets.push_back({event});
  }
  const auto generic = resolved.prefix_pmus.front()->core ? machine::find_generic(text) : std::nullopt;
  if (generic && resolved.targets.empty() && !is_libpfm_family(resolved, text)) take_generic(resolved, *generic);
  return !resolved.targets.empty();
}

/// The first core PMU whose vendor's table has a generic event's name; null if none has, or if `perf::` settles it.
const Pmu* table_with(const Resolved& resolved, const catalog::Name& name) {
  // s390's tables have `INSTRUCTIONS`, which is the counter behind the generic event.
  const Words prefix = resolved.event.prefix;
  for (const Pmu& pmu : resolved.system->cores()) {
    if (!in_table(pmu, name).is_from(catalog::Origin::vendor)) continue;
    const bool settled = resolved.system->arch() == catalog::Arch::s390 ||
                         (!prefix.empty() && catalog::same_name(prefix[0].key, "perf"));
    return settled ? nullptr : &pmu;
  }
  return nullptr;
}

/// Makes the first `count` words the event's name, if they are one. `name` is the catalogue's row for them, or null.
bool take_name(Resolved& resolved, std::size_t count, const catalog::Name* name) {
  const machine::System& system = *resolved.system;
  const Words words = resolved.event.chain.first(count);
  const std::string_view text = syntax::text_of(words);
  resolved.name = words;
  if (!resolved.prefix_pmus.empty()) return take_name_on_prefix_pmus(resolved, text, name);
  const auto generic = count == 1 ? machine::find_generic(text) : std::nullopt;
  resolved.table_with_generic_name = generic && name != nullptr ? table_with(resolved, *name) : nullptr;
  if (generic && !is_vendors_spelling(system, text, name) && !is_libpfm_family(resolved, text)) {
    add_generic_targets(system, *generic, resolved.targets);
  } else {
    add_named_targets(system, text, name, resolved.targets);
    if (is_borrowed(resolved, resolved.targets, words.back())) resolved.targets.clear();
  }
  return !resolved.targets.empty();
}

/// perf reads `x:pp` as an event with modifiers, even if `x` has a umask `PP`. So do we, unless the dialect is libpfm.
bool resolve_with_perf_letters(Resolved& resolved) {
  const Words chain = resolved.event.chain;
  if (resolved.dialect == Dialect::libpfm || chain.back().separator != ':' || !is_perf_cluster(chain.back()))
    return false;
  if (std::ranges::count(chain, ':', &Word::separator) != 1) return false;
  const std::size_t count = chain.size() - 1;
  if (!take_name(resolved, count, find_name(resolved.system->catalog(), chain.first(count)))) return false;
  // perf does not know libpfm's own names.
  if (resolved.dialect != Dialect::perf && resolved.targets.front().event.is_from(catalog::Origin::libpfm))
    resolved.targets.clear();
  return !resolved.targets.empty();
}

/// Gives the number of its words; 0 if there is no name.
std::size_t take_longest_name(Resolved& resolved) {
  const catalog::Catalog& catalog = resolved.system->catalog();
  const Words chain = resolved.event.chain;
  // Most names are an event and one umask, so start there unless a longer name may follow.
  std::size_t count = std::min<std::size_t>(chain.size(), 2);
  const catalog::Name* name = catalog.find(syntax::text_of(chain.first(count)));
  if (chain.size() > 2 && (name == nullptr || catalog.has_longer_name(*name))) {
    count = words_that_fit_a_name(chain);
    name = find_name(catalog, chain.first(count));
  }
  while (!take_name(resolved, count, name)) {
    if (--count == 0) break;
    name = find_name(catalog, chain.first(count));
  }
  return count;
}

/// Whether `word`, which makes `name` of the family, is a umask on a PMU that the event may be on.
bool is_umask(const Resolved& resolved, const catalog::Name& name, const Word& word) {
  const machine::System& system = *resolved.system;
  if (!resolved.prefix_pmus.empty()) {
    // On an uncore PMU, libpfm takes these after a umask as modifiers, even where the vendor has umasks `E` and `I`.
    const bool modifier =
        !resolved.prefix_pmus.front()->core && resolved.name.size() > 1 && (word.key == "e" || word.key == "i");
    return !modifier && resolved.prefix_family.empty() &&
           std::ranges::any_of(resolved.prefix_pmus, [&](const Pmu* pmu) { return pmu->find(name) != nullptr; });
  }
  if (!any_pmu_has(system, name)) return false;
  Targets targets;
  if (word.separator == '.') add_named_targets(system, system.catalog().text_of(name), &name, targets);
  return !is_borrowed(resolved, targets, word);
}

/// Sorts the words after a name into further umasks and modifiers.
Result<void> sort_rest(Words rest, Umasks& umasks, WordList& modifiers, const Resolved& resolved) {
  const machine::System& system = *resolved.system;
  const std::string_view family = resolved.event.chain[0].key;
  std::array<const catalog::Name*, most_umasks> named;
  std::size_t count = 0;
  for (const Word& word : rest) {
    const catalog::Name* name = word.has_value ? nullptr : find_umask(system.catalog(), family, word.key);
    if (name != nullptr && is_umask(resolved, *name, word)) {
      if (std::count(named.data(), named.data() + count, name) != 0) continue;
      if (count == most_umasks) return too_many_umasks(word.span());
      named[count++] = name;
      umasks.push_back({&word, name});
    } else if (!word.has_value && syntax::has_hex_prefix(word.key) && resolved.prefix_family.empty()) {
      umasks.push_back({&word, nullptr});
    } else {
      modifiers.emplace_back(&word);
    }
  }
  return {};
}

/// Whether the word after a name is no modifier, and was meant as a part of the name: `br_inst_retired.typo`.
bool continues_name(const Resolved& resolved, const Word& next) {
  if (next.key.empty() || is_modifier(next)) return false;
  const Pmu& pmu = *resolved.targets.front().event.pmu;
  if (next.separator == '.') return true;
  return resolved.name.size() == 1 && pmu.layout().find(next.key) == nullptr && has_family(pmu, resolved.name[0].key);
}

/// Whether a word that would be read as a modifier may be meant as a umask that this CPU lacks.
bool may_be_umask(const Resolved& resolved, const Word& word) {
  // After libpfm's name for a PMU, `C3` is a sleep state rather than Intel's suffix for a counter mask of 3.
  if (!resolved.prefix_pmus.empty() && word.key.size() > 1 && word.key[0] == 'C' && syntax::is_digit(word.key[1]))
    return true;
  const bool has_umask = resolved.name.size() > 1 || !resolved.umasks.empty();
  const bool whole_vendor_name = resolved.umasks.empty() && resolved.name.back().separator == '.';
  if (word.has_value || whole_vendor_name || (has_umask && word.key.size() == 1)) return false;
  const std::string_view family = resolved.event.chain[0].key;
  if (find_umask(catalog::builtin(), family, word.key) != nullptr) return true;
  // Hundreds of families have a umask `any`, which is also the any-thread field.
  return catalog::same_name(word.key, "any") && has_family(*resolved.targets.front().event.pmu, family);
}

/// The targets become the PMUs that have all the umasks.
[[gnu::cold]] Result<void> take_umasks(Resolved& resolved, Umasks& umasks) {
  // The name's own umask counts, unless it is only the default of a bare family.
  const catalog::Name* own = resolved.targets.empty() ? nullptr : resolved.targets.front().event.name;
  if (own != nullptr && resolved.name.size() > 1) umasks.insert(umasks.begin(), {&resolved.name.back(), own});
  const auto named = std::ranges::find_if(umasks, [](const Umask& umask) { return umask.name != nullptr; });

  resolved.targets.clear();
  const auto add = [&](const Pmu& pmu) {
    if (!has_umasks(pmu, resolved.event.chain[0].key, {umasks.data(), umasks.size()})) return;
    resolved.targets.push_back(
        {named != umasks.end() ? machine::in_table(pmu, *named->name) : machine::PmuEvent{&pmu}});
  };
  for (const Pmu* pmu : resolved.prefix_pmus) add(*pmu);
  if (resolved.prefix_pmus.empty()) {
    std::ranges::for_each(resolved.system->cores(), add);
    if (resolved.targets.empty()) std::ranges::for_each(resolved.system->others(), add);
    if (resolved.targets.size() > 1) prefer_vendors(resolved.targets);
  }
  if (!resolved.targets.empty()) {
    resolved.umasks.assign(umasks.begin(), umasks.end());
  } else if (named != umasks.end()) {
    return Error{Code::conflict, "no one PMU has all these umasks", syntax::span_of(resolved.event.chain)};
  }
  return {};
}

}  // namespace

void take_generic(Resolved& resolved, machine::Generic generic) {
  if (resolved.prefix_pmus.empty() || generic.type == PERF_TYPE_SOFTWARE)
    return add_generic_targets(*resolved.system, generic, resolved.targets);
  for (const Pmu* pmu : resolved.prefix_pmus) resolved.targets.push_back({{.pmu = pmu, .generic = generic}});
}

Result<void> resolve_name(Resolved& resolved) {
  const Words chain = resolved.event.chain;
  if (resolved.event.breakpoint) return {};
  if (resolve_with_perf_letters(resolved)) {
    resolved.leave_modifiers(chain.last(1));
    return {};
  }
  const std::size_t words = take_longest_name(resolved);
  // Numbers alone may be `TYPE:CONFIG`.
  if (words == chain.size() || (words == 0 && syntax::is_digit(chain[0].key.front()))) return {};

  // `a.b.c` may be another model's event, and must not turn into `a.b` and something more here.
  if (words > 0 && chain[words].separator == '.' && resolved.dialect != Dialect::libpfm &&
      longest_vendor_name(chain) > words) {
    return unknown_event(resolved);
  }
  Umasks umasks;
  WordList modifiers;
  const Words rest = chain.subspan(std::max<std::size_t>(words, 1));
  if (auto done = sort_rest(rest, umasks, modifiers, resolved); !done) return done;
  if (!umasks.empty()) {
    if (auto done = take_umasks(resolved, umasks); !done) return done;
  } else if (words > 0 && continues_name(resolved, chain[words])) {
    resolved.targets.clear();
  }
  if (resolved.targets.empty()) return {};
  for (const Word* word : modifiers) {
    if (may_be_umask(resolved, *word)) return unknown_umask(resolved, *word);
    resolved.modifiers.emplace_back(word);
  }
  return {};
}

Result<void> resolve_other_alias(Resolved& resolved) {
  const Words chain = resolved.event.chain;
  resolved.name = {chain.begin(), std::ranges::find(chain, ':', &Word::separator)};
  add_other_alias_targets(*resolved.system, syntax::text_of(resolved.name), resolved.targets);
  if (!resolved.targets.empty()) resolved.leave_modifiers(chain.subspan(resolved.name.size()));
  return {};
}

}  // namespace pmucat::encode
