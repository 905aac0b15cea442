#include "lib/explore/list.hpp"

#include <algorithm>
#include <set>

#include "catalog/format.hpp"
#include "catalog/name.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/portable.hpp"
#include "lib/encode/stands_for.hpp"
#include "lib/encode/table_events.hpp"
#include "lib/explore/pattern.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/machine/pmu_rules.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace explore {
namespace {

using machine::Pmu;
using machine::PmuEvent;

std::string_view precise_text(catalog::Precise precise) {
  static constexpr char words[][12] = {"", "impossible", "possible", "required"};
  return words[static_cast<int>(precise)];
}

std::string_view topic_of(const PmuEvent& meaning) {
  if (meaning.generic) {
    const std::uint32_t type = meaning.generic->type;
    return type == PERF_TYPE_HARDWARE ? "hardware" : type == PERF_TYPE_SOFTWARE ? "software" : "cache";
  }
  const catalog::Catalog& catalog = meaning.pmu->catalog;
  return meaning.is_from(catalog::Origin::vendor) ? catalog.text(catalog.traits_of(*meaning.entry).topic) : "alias";
}

/// Where an event stands among the answers to a search; the lower the sooner.
struct Rank {
  enum Kind { named, portable, core, other } kind;
  Closeness closeness;
  bool deprecated;
  std::size_t parts;  ///< Of the name. With fewer it is the more general event
  std::size_t index;  ///< In the listing

  friend auto operator<=>(const Rank&, const Rank&) = default;
};

class Lister {
 public:
  Lister(const EventFilter& filter, Describe describe)
      : pattern_(filter.pattern), topic_(filter.topic), describe_(describe), libpfm_names_(filter.libpfm_names) {}

  void add_generic(const Pmu& pmu) {
    if (!pmu.core && pmu.type != PERF_TYPE_SOFTWARE) return;
    const machine::PmuRules rules(pmu);
    for (const auto& [name, event] : machine::generic_names()) {
      const bool of_this_kind = (event.type != PERF_TYPE_SOFTWARE) == pmu.core;
      if (of_this_kind && !rules.lacks(event)) add({.pmu = &pmu, .generic = event}, name);
    }
  }

  void add_own(const Pmu& pmu) {
    if (seen_tables_.insert(pmu.tables).second || pmu.core) {
      for (const PmuEvent& meaning : encode::table_events(pmu, libpfm_names_)) {
        const std::string_view name = pmu.catalog.text_of(*meaning.name);
        meaning.is_from(catalog::Origin::driver) ? add_alias(meaning, name) : add(meaning, name);
      }
    }
    for (const PmuEvent& meaning : encode::alias_events(pmu)) add_alias(meaning, meaning.alias->name);
  }

  void add_portable(const machine::System& system, const Pmu& pmu) {
    if (!pmu.core || !topic_.is_part_of("portable")) return;
    const std::vector<PortableInfo> rows = portable_events_on(pmu);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const PortableInfo& row = rows[i];
      if (row.event.empty()) continue;
      const Closeness closeness = pattern_.closeness(row.name, describe_ != nullptr ? row.means : "");
      if (closeness == Closeness::none) continue;
      const auto has_it = [&](const Pmu& core) { return encode::portable_target(core, i).event.names_event(); };
      const bool everywhere = std::ranges::all_of(system.cores(), has_it);
      const std::string name = everywhere ? std::string(row.name) : pmu.name + '/' + std::string(row.name) + '/';
      EventInfo& info = keep(info_of(encode::portable_target(pmu, i).event, name), Rank::portable, closeness);
      info.topic = "portable";
      info.encoding = row.encoding;
      if (describe_ != nullptr) info.description = system.keep(description_of(row));
    }
  }

  [[nodiscard]] std::vector<EventInfo> finish() && {
    if (!pattern_.ranks()) return std::move(events_);
    std::ranges::sort(ranks_);
    std::vector<EventInfo> ranked;
    ranked.reserve(ranks_.size());
    for (const Rank& rank : ranks_) ranked.push_back(std::move(events_[rank.index]));
    return ranked;
  }

 private:
  static std::string description_of(const PortableInfo& row) {
    std::string text = row.event + (row.close.empty() ? " (exact): " : " (close): ") + std::string(row.means);
    return row.close.empty() ? text : text.append("\n").append(row.close);
  }

  void add_alias(const PmuEvent& meaning, std::string_view alias) {
    if (meaning.pmu->core) {
      if (!machine::find_generic(alias)) add(meaning, alias);
      return;
    }
    // Many PMUs have an alias of one name, such as `clockticks`.
    const std::string name = std::string(kind_of(*meaning.pmu)).append("/").append(alias).append("/");
    if (seen_aliases_.insert(name).second) add(meaning, name, pattern_.is_part_of(alias));
  }

  void add(const PmuEvent& meaning, std::string_view name, bool alias_matches = false) {
    if (!topic_.is_part_of(topic_of(meaning))) return;
    const std::string_view description = describe_ != nullptr && meaning.entry != nullptr ? describe_(meaning) : "";
    const Pmu& pmu = *meaning.pmu;
    std::string context;
    if (pattern_.has_several_words()) context.append(topic_of(meaning)).append(" ").append(pmu.core ? "" : pmu.name);
    const Closeness closeness =
        alias_matches ? Closeness::part_of_name : pattern_.closeness(name, description, context);
    if (closeness == Closeness::none) return;
    keep(info_of(meaning, name), pmu.core || meaning.generic ? Rank::core : Rank::other, closeness).description =
        description;
  }

  EventInfo& keep(EventInfo info, Rank::Kind kind, Closeness closeness) {
    // The names that have one word stay in their order, which keeps each family of events together.
    const bool by_words = pattern_.has_several_words();
    ranks_.push_back({closeness == Closeness::whole_name ? Rank::named : kind, closeness,
                      by_words && info.encoding && info.encoding->deprecated,
                      by_words ? syntax::split(info.name, "_.-/").size() : 0, events_.size()});
    return events_.emplace_back(std::move(info));
  }

  Pattern pattern_;
  Pattern topic_;
  Describe describe_;
  bool libpfm_names_;
  std::set<std::vector<const catalog::Table*>> seen_tables_;
  std::set<std::string> seen_aliases_;
  std::vector<EventInfo> events_;
  std::vector<Rank> ranks_;
};

Error no_such_pmu(const machine::System& system, std::string_view name) {
  std::vector<std::string> kinds;
  system.for_each_pmu([&](const Pmu& pmu) {
    if (std::ranges::find(kinds, kind_of(pmu)) == kinds.end()) kinds.emplace_back(kind_of(pmu));
  });
  return {Code::unknown_pmu,
          "this machine has no PMU " + syntax::quoted(name) + "; it has " + syntax::listed(kinds, 30)};
}

}  // namespace

bool is_called(const Pmu& pmu, std::string_view pattern) {
  if (pattern.empty()) return true;
  for (const std::string_view name : {std::string_view(pmu.name), kind_of(pmu)}) {
    if (machine::matches_pmu(pattern, name) || machine::matches_pmu(pattern, machine::short_name(name))) return true;
  }
  // With no sysfs, a PMU stands for all its instances.
  return pmu.folder.empty() && machine::is_instance(machine::short_name(pattern), machine::short_name(pmu.name));
}

EventInfo info_of(const PmuEvent& meaning, std::string_view name) {
  EventInfo info{.name = std::string(name),
                 .pmu = std::string(kind_of(*meaning.pmu)),
                 .topic = topic_of(meaning),
                 .encoding = encode::encoding_of(meaning)};
  if (info.encoding) info.stands_for = encode::stands_for(*info.encoding);
  if (meaning.entry == nullptr) return info;
  if (info.encoding && !encode::check_filters(meaning, {}, *info.encoding)) info.encoding.reset();
  const catalog::Catalog& catalog = meaning.pmu->catalog;
  const catalog::Traits& traits = catalog.traits_of(*meaning.entry);
  info.model = catalog.text(catalog.models[catalog.tables[meaning.entry->table].model].name);
  info.counters = machine::counters_text(traits.counters);
  info.precise = precise_text(traits.precise);
  info.errata = catalog.text(traits.errata);
  return info;
}

Result<std::vector<EventInfo>> list_matching(const machine::System& system, const EventFilter& filter,
                                             Describe describe) {
  if (std::max(filter.pattern.size(), filter.topic.size()) > longest_pattern) {
    return Error{Code::too_long, "a pattern has at most " + std::to_string(longest_pattern) + " bytes"};
  }
  const std::string_view wanted = syntax::trimmed(filter.pmu);
  std::vector<const Pmu*> pmus;
  system.for_each_pmu([&](const Pmu& pmu) {
    if (is_called(pmu, wanted)) pmus.push_back(&pmu);
  });
  if (pmus.empty()) return no_such_pmu(system, wanted);
  Lister lister(filter, describe);
  for (const Pmu* pmu : pmus) lister.add_generic(*pmu);
  for (const Pmu* pmu : pmus) lister.add_own(*pmu);
  if (filter.portable) {
    for (const Pmu* pmu : pmus) lister.add_portable(system, *pmu);
  }
  return std::move(lister).finish();
}

}  // namespace explore

Result<std::vector<EventInfo>> list_events(const Machine& machine, const EventFilter& filter) {
  return os::catch_read_failure([&]() -> Result<std::vector<EventInfo>> {
    return explore::list_matching(machine::System::of(machine), filter, nullptr);
  });
}

std::vector<FieldValue> list_terms(const Encoding& encoding) {
  std::vector<FieldValue> terms;
  if (!encode::is_in_layout(encoding)) return terms;
  for (const auto& [name, field, broken] : encoding.source.pmu->layout().named()) {
    if (broken) continue;
    terms.push_back({name, catalog::to_string(field), field.word, field.mask, detail::extract(field, encoding.config)});
  }
  return terms;
}

}  // namespace pmucat
