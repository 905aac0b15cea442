#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "catalog/catalog.hpp"
#include "lib/machine/alias.hpp"
#include "lib/machine/layout.hpp"
#include "lib/machine/lazy.hpp"

namespace pmucat::catalog {
struct CounterRule;
}

namespace pmucat::machine {

/// What is known of a PMU before any of its files is read.
struct PmuFacts {
  std::string name;
  std::string folder;                         ///< In sysfs; empty for a built-in PMU
  std::vector<const catalog::Table*> tables;  ///< Those that name it. The first lays out a built-in PMU
  std::optional<std::uint32_t> type;          ///< Of a built-in PMU
  bool core = false;
  bool hybrid = false;   ///< One of several core PMUs
  bool assumed = false;  ///< Built in because the kernel shows no core PMU
  bool named = false;    ///< The user chose the CPU or the sysfs, so the tables may not be this host's
  /// A generic event cannot be aimed at this core type, so it gets the PMU's own code.
  bool lacks_extended_type = false;
  /// For a CPU of which only the family is known, that family's models. Only what they all agree on is found.
  std::span<const catalog::Model* const> family;
};

/// One PMU, whether sysfs or a built-in layout describes it. Its files are read when first needed.
class Pmu : public PmuFacts {
 public:
  Pmu(PmuFacts facts, const catalog::Catalog& tables_from) : PmuFacts(std::move(facts)), catalog(tables_from) {}

  [[nodiscard]] const Layout& layout() const {
    return layout_.get([this] {
      return folder.empty() ? builtin_layout(tables.empty() ? nullptr : tables.front(), type, catalog)
                            : read_layout(folder, catalog);
    });
  }

  /// What every encoding on this PMU starts from.
  [[nodiscard]] const Encoding& blank() const {
    return blank_.get([this] { return make_blank(); });
  }

  /// What a name of the catalogue means here; null if nothing.
  [[nodiscard]] const catalog::Entry* find(const catalog::Name& event) const;

  /// Ignores case; null if there is none. If `events/` cannot be listed, see `aliases_broken`.
  [[nodiscard]] const Alias* find_alias(std::string_view event) const;
  [[nodiscard]] std::span<const std::string> alias_names() const { return aliases().names; }
  [[nodiscard]] const std::optional<Error>& aliases_broken() const { return aliases().broken; }

  /// The names in its tables that have no umask, or are a driver's aliases.
  [[nodiscard]] std::span<const catalog::Name* const> plain_names() const;

  /// What a search through one family of events looks for: the family's first name, and two numbers of the searcher's.
  using Question = std::tuple<const catalog::Name*, std::uint64_t, std::uint64_t>;

  /// The event that `search` finds, or null. A family may have thousands, so each question is searched for once.
  template <typename Search>
  const catalog::Name* search_once(const Question& question, const Search& search) const {
    if (const auto known = recall(question)) return *known;
    return remember(question, search());
  }

  /// The second name that some drivers give in a file `alias`; usually empty.
  [[nodiscard]] const std::string& other_name() const;

  const catalog::Catalog& catalog;

 private:
  struct Aliases {
    std::vector<std::string> names;
    std::vector<Lazy<Alias>> contents;
    std::optional<Error> broken;
  };

  [[nodiscard]] Encoding make_blank() const;
  [[nodiscard]] bool family_agrees(const catalog::Name& event, catalog::Entry entry) const;
  [[nodiscard]] const Aliases& aliases() const;
  /// `tables`, less those for another `identifier`.
  [[nodiscard]] std::vector<const catalog::Table*> compatible_tables() const;
  [[nodiscard]] std::optional<const catalog::Name*> recall(const Question& question) const;
  const catalog::Name* remember(const Question& question, const catalog::Name* answer) const;

  Lazy<Layout> layout_;
  Lazy<Encoding> blank_;
  Lazy<Aliases> aliases_;
  Lazy<std::vector<const catalog::Table*>> compatible_tables_;
  Lazy<std::string> other_name_;
  friend class PmuRules;
  Lazy<std::vector<const catalog::CounterRule*>> counter_rules_;
  Lazy<std::vector<const catalog::Name*>> plain_names_;
  mutable std::mutex answers_mutex_;
  mutable std::map<Question, const catalog::Name*> answers_;
};

inline const catalog::Entry* Pmu::find(const catalog::Name& event) const {
  for (const catalog::Table* table : compatible_tables_.get([this] { return compatible_tables(); })) {
    const catalog::Entry* entry = catalog.find(event, *table);
    if (entry == nullptr || (!family.empty() && !family_agrees(event, *entry))) continue;
    // Where there is a sysfs, the driver speaks for itself.
    return folder.empty() || catalog.traits_of(*entry).origin != catalog::Origin::driver ? entry : nullptr;
  }
  return nullptr;
}

/// The name that a PMU shares with its other instances.
[[nodiscard]] std::string_view kind_of(const machine::Pmu& pmu);

/// The name of the model whose table the PMU has; empty if none.
[[nodiscard]] std::string_view model_of(const machine::Pmu& pmu);

}  // namespace pmucat::machine
