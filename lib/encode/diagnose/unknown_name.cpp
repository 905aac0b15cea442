#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/encode/names.hpp"
#include "lib/encode/portable.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/machine/unknown_cpu.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using machine::Pmu;
using machine::System;

void add_once(std::vector<std::string>& names, std::string_view name) {
  if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
}

/// For each table of the catalogue, whether it is of the PMU, or with no PMU of the machine's CPU.
std::vector<char> searched_tables(const System& system, const Pmu* pmu) {
  const catalog::Catalog& catalog = system.catalog();
  std::vector<char> searched;
  for (const catalog::Table& table : catalog.tables) {
    searched.push_back(static_cast<char>(pmu != nullptr
                                             ? std::ranges::count(pmu->tables, &table)
                                             : std::ranges::count(system.models(), &catalog.models[table.model])));
  }
  return searched;
}

/// Null unless some model has a family of this name, and no vendor has.
const catalog::Name* first_of_libpfms_family(std::string_view family) {
  if (family.size() > catalog::max_name_length) return nullptr;
  const auto members = catalog::builtin().names_from(catalog::folded(family) + '.');
  const auto vendors = [](const catalog::Name& member) { return is_vendors(catalog::builtin(), member); };
  return members.empty() || std::ranges::any_of(members, vendors) ? nullptr : members.data();
}

/// The event may be newer than the table.
std::string table_age(const System& system) {
  if (const std::string hint = system.models().empty() ? machine::hint_for_id(system.cpu()) : ""; !hint.empty()) {
    return "; " + hint;
  }
  return std::string(system.models().empty() ? ". The tables are" : ". The table is") + " from " +
         system.table_source() + "; --tables loads a newer one from Linux or the vendor";
}

/// A name that is looked for on one PMU, or on any if `pmu` is null.
struct Search {
  const System& system;
  const Pmu* pmu;
  std::string_view name;
  Span span;
  bool offers_libpfms = false;
  std::vector<char> searched = searched_tables(system, pmu);

  [[nodiscard]] bool has(const catalog::Name& candidate) const {
    return std::ranges::any_of(system.catalog().entries_of(candidate),
                               [&](catalog::Entry entry) { return searched[entry.table] != 0; });
  }

  /// Whether the name is one to offer: on the PMU in question, and not only libpfm's unless that is wanted.
  [[nodiscard]] bool offers(const catalog::Name& candidate) const {
    const catalog::Catalog& catalog = system.catalog();
    return std::ranges::any_of(catalog.entries_of(candidate), [&](catalog::Entry entry) {
      return searched[entry.table] != 0 &&
             (offers_libpfms || catalog.traits_of(entry).origin != catalog::Origin::libpfm);
    });
  }

  [[nodiscard]] std::vector<std::string> suggestions() const {
    syntax::Suggester suggester(name);
    if (pmu == nullptr || pmu->core) {
      for (const machine::GenericName& generic : machine::generic_names()) suggester.consider(generic.name);
    }
    for (const catalog::Name& candidate : system.catalog().names) {
      if (offers(candidate)) suggester.consider(system.catalog().text_of(candidate));
    }
    const auto consider_aliases = [&](const Pmu& other) {
      for (const std::string& alias : other.alias_names()) suggester.consider(alias);
    };
    if (pmu != nullptr) {
      consider_aliases(*pmu);
      for (const std::string& field : field_names(*pmu)) suggester.consider(field);
    } else {
      system.for_each_pmu(consider_aliases);
      if (const std::size_t colon = name.find(':'); colon != std::string_view::npos && system.tracefs().available()) {
        for (const std::string_view tracepoint : system.tracefs().names_in(name.substr(0, colon)))
          suggester.consider(tracepoint);
      }
    }
    return pmu == nullptr || pmu->core ? with_portable_event(name, suggester.best()) : suggester.best();
  }

  /// The nearest names of the same family. Another model's name is no typo, so the whole catalogue is not searched.
  [[nodiscard]] std::vector<std::string> relatives() const {
    syntax::Suggester suggester(name);
    const catalog::Catalog& catalog = system.catalog();
    for (const catalog::Name& candidate :
         catalog.names_from(catalog::folded(name.substr(0, name.find_first_of(".:"))))) {
      if (offers(candidate)) suggester.consider(catalog.text_of(candidate));
    }
    return suggester.best();
  }

  /// Another PMU of this machine has the name.
  [[nodiscard]] std::optional<Error> on_other_pmu() const {
    if (pmu == nullptr) return std::nullopt;
    std::vector<std::string> others;
    const catalog::Name* row = system.catalog().find(name);
    system.for_each_pmu([&](const Pmu& other) {
      if (event_on(other, name, row).names_event()) others.push_back(other.name);
    });
    if (others.empty()) return std::nullopt;
    return Error{Code::not_on_this_cpu,
                 pmu->name + " of " + system.description() + " has no event " + syntax::quoted(name) + ": it is on " +
                     syntax::listed(others, 4),
                 span};
  }

  /// Of the CPU only the family is known, whose tables do not agree on the name.
  [[nodiscard]] std::optional<Error> differs_in_family() const {
    const catalog::Catalog& catalog = system.catalog();
    const catalog::Name* row = system.family().empty() ? nullptr : catalog.find(name);
    if (row == nullptr || any_pmu_has(system, *row)) return std::nullopt;
    std::vector<std::string> spellings;
    for (const catalog::Entry entry : catalog.entries_of(*row)) {
      const catalog::Model& model = catalog.models[catalog.tables[entry.table].model];
      if (std::ranges::count(system.family(), &model) == 0) continue;
      add_once(spellings, std::string(catalog.text(model.name)).append("::").append(name));
    }
    if (spellings.empty()) return std::nullopt;
    return Error{Code::unknown_cpu,
                 "no table has " + system.cpu() + ", and " + syntax::quoted(name) + " is not known to be the same on " +
                     system.family_text() + "; if you know which model this CPU is, name it, as in " + spellings.back(),
                 span};
  }

  /// This CPU's tables have the name, on a PMU that the kernel does not show.
  [[nodiscard]] std::optional<Error> on_absent_pmu() const {
    const catalog::Catalog& catalog = system.catalog();
    const catalog::Name* row = catalog.find(name);
    if (row == nullptr) return std::nullopt;
    for (const catalog::Entry entry : catalog.entries_of(*row)) {
      const catalog::Table& table = catalog.tables[entry.table];
      const bool soc = catalog.models[table.model].soc;
      if (!system.may_have(table) || (soc && system.arch() != catalog.models[table.model].arch)) continue;
      if (catalog.traits_of(entry).origin == catalog::Origin::libpfm && (table.core || any_pmu_has(system, *row)))
        continue;
      if (catalog.traits_of(entry).origin != catalog::Origin::driver) return absent_pmu(system, table, name, span);
      return Error{
          Code::pmu_absent,
          "this kernel's " + std::string(catalog.text(table.pmu)) + " driver does not offer " + syntax::quoted(name),
          span};
    }
    return std::nullopt;
  }

  /// The name is that of a family, such as `l2_rqsts`.
  [[nodiscard]] std::optional<Error> without_umask() const {
    if (name.size() > catalog::max_name_length) return std::nullopt;
    const catalog::Catalog& catalog = system.catalog();
    Error error{.code = Code::missing_parameter, .span = span};
    std::vector<std::string> umasks;
    const auto members = catalog.names_from(catalog::folded(name) + '.');
    for (const catalog::Name& member : members) {
      if (!offers(member)) continue;
      umasks.emplace_back(catalog.text_of(member).substr(name.size() + 1));
      if (umasks.size() <= 3) error.suggestions.emplace_back(catalog.text_of(member));
    }
    const bool libpfm_only = umasks.empty();
    for (const catalog::Name& member : members) {
      if (libpfm_only && has(member)) umasks.emplace_back(catalog.text_of(member).substr(name.size() + 1));
    }
    if (umasks.empty()) return std::nullopt;
    error.message = syntax::quoted(name) + " needs a umask; it has " + syntax::listed(umasks, 32);
    return error;
  }

  [[nodiscard]] std::optional<Error> on_other_models() const {
    const catalog::Catalog& builtin = catalog::builtin();
    const catalog::Name* row = builtin.find(name);
    if (row == nullptr) row = first_of_libpfms_family(name);
    if (row == nullptr) return std::nullopt;
    std::vector<std::string> models;
    const auto is_libpfms = [&](catalog::Entry entry) {
      return builtin.traits_of(entry).origin == catalog::Origin::libpfm;
    };
    const bool libpfm_only = !is_vendors(builtin, *row);
    for (const catalog::Entry entry : builtin.entries_of(*row)) {
      if (is_libpfms(entry) && !libpfm_only) continue;
      add_once(models, builtin.text(builtin.models[builtin.tables[entry.table].model].name));
    }
    if (system.models().empty()) {
      const std::string shared =
          system.family().empty() ? "" : ", and those on which " + system.family_text() + " agree";
      return Error{Code::unknown_cpu,
                   "no table has " + system.description() + ", so only generic, raw and sysfs events encode" + shared +
                       "; " + syntax::quoted(name) + " is an event of " + syntax::listed(models, 6) + table_age(system),
                   span};
    }
    const bool own = std::erase(models, system.description()) != 0;
    const std::string where = models.empty() ? "" : "; it is on " + syntax::listed(models, 16);
    return Error{Code::not_on_this_cpu,
                 (own ? "the loaded table of " : "") + system.description() + " has no event " + syntax::quoted(name) +
                     where + table_age(system),
                 span, relatives()};
  }

  [[nodiscard]] std::optional<Error> unlisted_aliases() const {
    std::optional<Error> broken;
    system.for_each_pmu([&](const Pmu& other) {
      if (!broken && (pmu == nullptr || pmu == &other) && other.aliases_broken())
        broken = placed(*other.aliases_broken(), span);
    });
    return broken;
  }

  /// perf takes `L2-loads` for `LLC-loads`, which on most CPUs is the third level.
  [[nodiscard]] std::optional<Error> as_perfs_l2() const {
    const auto last_level = pmu == nullptr || pmu->core ? machine::find_perfs_l2(name) : std::nullopt;
    if (!last_level) return std::nullopt;
    const std::string llc(name_of(*last_level));
    const std::string portable = llc.ends_with("-misses") ? "portable::l2_demand_misses" : "portable::l2_accesses";
    return Error{Code::unknown_event,
                 "the kernel has no generic event for the L2 cache, and perf's " + syntax::quoted(name) +
                     " counts the last level; write " + llc + " for that, or " + portable + " for the L2",
                 span,
                 {llc, portable}};
  }

  /// Any cause but a typo.
  [[nodiscard]] std::optional<Error> known_cause() const {
    if (machine::alias_for(name) != name) {
      return Error{
          Code::not_on_this_cpu,
          (pmu != nullptr ? pmu->name : system.description()) + " has no top-down metric " + syntax::quoted(name),
          span};
    }
    for (const auto cause : {&Search::as_perfs_l2, &Search::on_other_pmu, &Search::differs_in_family,
                             &Search::on_absent_pmu, &Search::without_umask, &Search::on_other_models}) {
      if (auto error = (this->*cause)()) return error;
    }
    return std::nullopt;
  }

  [[nodiscard]] Error typo() const {
    Error error{Code::unknown_event, (pmu != nullptr ? pmu->name : system.description()) + " has no event ", span,
                suggestions()};
    error.message += (pmu != nullptr ? "or term " : "") + syntax::quoted(name);
    return error.suggestions.empty() ? unlisted_aliases().value_or(error) : error;
  }
};

bool is_tool_event(std::string_view name) {
  return catalog::lists_name(
      "duration_time user_time system_time has_pmem num_cores num_cpus num_cpus_online num_dies num_packages smt_on "
      "system_tsc_freq core_wide target_cpu",
      name);
}

/// `a:b` is also libpfm's way to write a family and a umask.
bool may_be_tracepoint(const System& system, syntax::Words name) {
  return name.size() == 2 && name[1].separator == ':' && !has_family(system.cores().front(), name[0].key);
}

/// What else the user may have meant by a name that is near no event.
std::string hint_for(const System& system, syntax::Words name) {
  const std::string_view text = syntax::text_of(name);
  if (is_tool_event(text)) return ": it is read from a clock and has no encoding; Counters and pmu-stat count it";
  if (name.size() == 1 && syntax::is_raw_code("r" + std::string(text)))
    return "; a raw code is written as r" + std::string(text.substr(syntax::has_hex_prefix(text) ? 2 : 0, 16));
  if (machine::has_wildcard(text))
    return "; wildcards match only PMUs, tracepoints and the alias in pmu/alias*/, and 'pmu-list PATTERN' searches "
           "events";
  return system.models().empty() ? "; no table has this CPU" + table_age(system) : "";
}

/// Whether the words are libpfm's list of umasks, of which the first is on other models only.
bool starts_with_other_models_umask(const System& system, syntax::Words words) {
  if (words[2].separator != ':' || find_name(catalog::builtin(), words) != nullptr) return false;
  const catalog::Name* here = find_name(system.catalog(), words.first(2));
  return find_name(catalog::builtin(), words.first(2)) != nullptr && (here == nullptr || !any_pmu_has(system, *here));
}

/// Whether the error is about words that follow a name here, and are a part of the name of some model's event.
bool is_within_longer_name(const Resolved& resolved, const Error& error) {
  if (resolved.targets.empty() || resolved.naming_term != nullptr || error.code == Code::not_on_this_cpu) return false;
  const std::size_t words = longest_vendor_name(resolved.event.chain);
  return words > resolved.name.size() && error.span.offset <= resolved.event.chain[words - 1].offset;
}

/// For a name after a prefix whose PMU has only a few names of its own.
Error unknown_in_family(const Resolved& resolved) {
  const syntax::Word& word = resolved.event.chain.front();
  const Pmu& pmu = *resolved.prefix_pmus.front();
  syntax::Suggester suggester(word.key);
  std::vector<std::string> names;
  for (const catalog::Name* member : family_on(pmu, resolved.prefix_family)) {
    const std::string_view name = pmu.catalog.text_of(*member).substr(resolved.prefix_family.size() + 1);
    suggester.consider(name);
    names.emplace_back(name);
  }
  return {Code::unknown_event,
          std::string(resolved.prefix_family) + " has no event " +
              syntax::quoted(syntax::text_of(resolved.event.chain)) + "; it has " + syntax::listed(names, 16),
          syntax::span_of(resolved.event.chain), suggester.best()};
}

}  // namespace

Error unknown_event(const Resolved& resolved) {
  const System& system = *resolved.system;
  const syntax::Event& event = resolved.event;
  if (!resolved.prefix_family.empty()) return unknown_in_family(resolved);
  // The name ends at the first modifier, unless that follows a dot and may be a umask, as in `l2_lines_in.e`.
  const auto ends_name = [](const syntax::Word& word) {
    return word.has_value || (word.separator == ':' && (word.key.empty() || is_modifier(word)));
  };
  const auto start = event.chain.subspan(std::max<std::size_t>(longest_vendor_name(event.chain), 1)).begin();
  syntax::Words words(event.chain.begin(), std::find_if(start, event.chain.end(), ends_name));
  if (words.size() > 2 && starts_with_other_models_umask(system, words)) words = words.first(2);
  const catalog::Name* keyed = words.size() > 1 && words[1].has_value ? find_name(catalog::builtin(), words) : nullptr;
  const std::string_view text = keyed != nullptr ? catalog::builtin().text_of(*keyed) : syntax::text_of(words);
  const Pmu* pmu = resolved.prefix_pmus.empty() ? nullptr : resolved.prefix_pmus.front();
  if (pmu == nullptr && event.has_terms && is_sysfs_only_pmu(syntax::text_of(event.chain)))
    return unknown_pmu(system, syntax::text_of(event.chain), syntax::span_of(event.chain));
  if (pmu == nullptr && is_sysfs_only_pmu(text) && find_name(catalog::builtin(), words) == nullptr) {
    return {Code::unknown_event,
            syntax::quoted(text) + " is a PMU, not an event; write " + std::string(text) +
                "/TERMS/, which needs a sysfs that shows it",
            syntax::span_of(words)};
  }
  const Search search{system, pmu, text, syntax::span_of(words), pmu != nullptr};
  if (auto error = search.known_cause()) return *std::move(error);
  Error error = search.typo();
  if (event.has_terms && pmu == nullptr) {
    // Before slashes stands a PMU's name or an event's.
    Error as_pmu = unknown_pmu(system, syntax::text_of(event.chain), syntax::span_of(event.chain));
    const bool names_event = std::ranges::any_of(event.terms, [&](const syntax::Word& term) {
      return term.has_value ? catalog::same_name(term.key, "event")
                            : system.cores().front().layout().find(term.key) == nullptr;
    });
    if (as_pmu.code == Code::pmu_absent || !as_pmu.suggestions.empty() || error.suggestions.empty() || names_event)
      return as_pmu;
  }
  if (error.code != Code::unknown_event) return error;
  if (error.suggestions.empty() && may_be_tracepoint(system, words)) {
    if (const auto tracefs = system.tracefs().available(); !tracefs) {
      if (tracefs.error().code == Code::permission) error = placed(tracefs.error(), error.span);
      error.message += error.code == Code::permission ? "; tracepoints need it"
                                                      : "; a tracepoint would need " + tracefs.error().message;
      return error;
    }
  }
  if (!error.suggestions.empty()) return error;
  const std::string hint = hint_for(system, words);
  error.message += hint.empty() ? table_age(system) : hint;
  return error;
}

Result<void> with_likeliest_cause(const Resolved& resolved, Result<void> failure) {
  Error error = std::move(failure).error();
  if (is_within_longer_name(resolved, error)) {
    if (Error other = unknown_event(resolved); other.code == Code::not_on_this_cpu) return other;
  }
  explain_other_tools_event(resolved, error);
  return error;
}

std::vector<std::string> nearest_events(const System& system, std::string_view name) {
  return Search{system, nullptr, name}.suggestions();
}

Error unknown_name_on(const System& system, const Pmu& pmu, std::string_view name, Span span) {
  if (is_recording_term(name)) return recording_term(name, span);
  const Search search{system, &pmu, name, span};
  if (auto error = search.known_cause()) return *std::move(error);
  Error error = search.typo();
  if (!error.suggestions.empty() && pmu.layout().find(error.suggestions.front()) != nullptr)
    error.code = Code::unknown_term;
  if (error.code == Code::unknown_event && error.suggestions.empty() && !pmu.tables.empty())
    error.message += table_age(system);
  return error;
}

}  // namespace pmucat::encode
