#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using catalog::LibpfmModifier;

bool is_row_for(const catalog::LibpfmPmus& all, const LibpfmModifier& row, std::string_view key,
                const machine::Pmu& pmu) {
  return !key.empty() && all.strings[row.key] == catalog::fold(key[0]) && catalog::same_name(all.text(row.key), key) &&
         (row.models == 0 || catalog::lists_name(all.text(row.models), model_of(pmu))) &&
         (row.pmu == 0 || all.text(row.pmu) == kind_of(pmu)) && pmu.layout().find(all.text(row.field)) != nullptr;
}

/// Some bits of a field's value, as bits of its word. None if the PMU lacks the field, which is refused later.
detail::Field part_of(const machine::Pmu& pmu, catalog::Text field, std::uint64_t bits) {
  const machine::NamedField* named = pmu.layout().find(catalog::builtin_libpfm_pmus().text(field));
  if (named == nullptr) return {};
  detail::Field part{0, named->field.word};
  (void)detail::deposit(named->field.mask, bits & detail::max_value(named->field), part.mask);
  return part;
}

class Translator {
 public:
  Translator(const machine::Pmu& pmu, const Encoding& event, Settings& out) : pmu_(pmu), event_(event), out_(out) {}

  Result<void> add(const Setting& setting) {
    bool for_other_events = false;
    for (const LibpfmModifier& row : all_.modifiers) {
      if (!setting.modifier || !is_row_for(all_, row, setting.word->key, pmu_)) continue;
      for_other_events = true;
      if ((event_.config[0] & row.mask) != row.value) continue;
      translate(setting, row);
      return {};
    }
    if (for_other_events && !setting.turns_off && setting.field == setting.word->key) {
      return Error{Code::conflict,
                   "with these umasks, " + syntax::quoted(event_.name.empty() ? "the event" : event_.name) +
                       " has no use for " + syntax::quoted(setting.word->key) + ": the kernel would ignore the value",
                   setting.word->span()};
    }
    out_.push_back(setting);
    return {};
  }

  /// `:loc` means local and not remote, unless `:rem` is there too.
  void clear_replaced() {
    for (const Setting& cleared : replaced_) {
      if (std::ranges::find(out_, cleared.field, &Setting::field) == out_.end()) out_.push_back(cleared);
    }
  }

  /// `:cf=0` alone means core 0. In libpfm's full name of an event, `:tf=0:cf=0` means that there is no filter.
  void enable_lone_zero() {
    if (filters_ == 1) out_.insert(out_.end(), enabled_by_zero_.begin(), enabled_by_zero_.end());
  }

 private:
  void translate(Setting setting, const LibpfmModifier& row) {
    // libpfm takes `:loc=0` as no choice between the two.
    if (row.replaces != 0 && setting.value == 0) return;
    setting.field = all_.text(row.field);
    setting.part = part_of(pmu_, row.field, row.part).mask;
    out_.push_back(setting);
    if (row.enables != 0) {
      ++filters_;
      Settings& enabling = setting.value != 0 ? out_ : enabled_by_zero_;
      enabling.push_back({.word = setting.word,
                          .field = all_.text(row.enables),
                          .value = 1,
                          .part = part_of(pmu_, row.enables, row.enabling_bit).mask});
    }
    if (row.replaces != 0) replaced_.push_back({.word = setting.word, .field = all_.text(row.replaces)});
  }

  const catalog::LibpfmPmus all_ = catalog::builtin_libpfm_pmus();
  const machine::Pmu& pmu_;
  const Encoding& event_;
  Settings& out_;
  Settings replaced_;
  Settings enabled_by_zero_;
  int filters_ = 0;  ///< How many of the modifiers need an enabling bit
};

}  // namespace

std::optional<std::uint64_t> uncore_modifier_value(std::string_view key, const Encoding& encoding) {
  const machine::Pmu& pmu = *encoding.source.pmu;
  const catalog::LibpfmPmus all = catalog::builtin_libpfm_pmus();
  const auto field_of = [&](std::string_view modifier) -> std::optional<detail::Field> {
    for (const LibpfmModifier& row : all.modifiers) {
      if ((encoding.config[0] & row.mask) == row.value && is_row_for(all, row, modifier, pmu)) {
        return part_of(pmu, row.field, row.part);
      }
    }
    return std::nullopt;
  };
  std::optional<detail::Field> field = field_of(key);
  if (!field) return std::nullopt;
  if (key == "t") {
    // On some PCUs, the occupancy's edge and invert bits lie within the threshold.
    field->mask &= ~(field_of("e").value_or(detail::Field{}).mask | field_of("i").value_or(detail::Field{}).mask);
  }
  return detail::extract(*field, encoding.config);
}

Result<void> apply_uncore_settings(const machine::PmuEvent& event, const Settings& settings, Span span,
                                   Encoding& encoding) {
  Settings translated;
  Translator translator(*event.pmu, encoding, translated);
  for (const Setting& setting : settings) {
    if (auto done = translator.add(setting); !done) return done;
  }
  translator.clear_replaced();
  translator.enable_lone_zero();
  return apply_settings(event, translated, span, encoding);
}

}  // namespace pmucat::encode
