
#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/emit.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using catalog::LibpfmModifier;

class Translator {
 public:
  Translator(const machine::Pmu& pmu, const Encoding& event, Settings& out) : pmu_(pmu), event_(event), out_(out) {}

  Result<void> add(const Setting& setting) {
    bool for_other_events = false;
    for (const LibpfmModifier& row : all_.modifiers) {
      if (!setting.modifier || !catalog::same_name(all_.text(row.key), setting.word->key) || !is_for_pmu(row)) continue;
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

 private:
  [[nodiscard]] bool is_for_pmu(const LibpfmModifier& row) const {
    return (row.models == 0 || catalog::lists_name(all_.text(row.models), model_of(pmu_))) &&
           (row.pmu == 0 || all_.text(row.pmu) == kind_of(pmu_)) && pmu_.layout().find(all_.text(row.field)) != nullptr;
  }

  /// From bits of a field's value to bits of its word. A field that the PMU lacks is refused later.
  [[nodiscard]] std::uint64_t part_of(catalog::Text field, std::uint64_t bits) const {
    const machine::NamedField* named = pmu_.layout().find(all_.text(field));
    std::uint64_t part = 0;
    if (named != nullptr) (void)detail::deposit(named->field.mask, bits & detail::max_value(named->field), part);
    return part;
  }

  void translate(Setting setting, const LibpfmModifier& row) {
    // libpfm takes `:loc=0` as no choice between the two.
    if (row.replaces != 0 && setting.value == 0) return;
    setting.field = all_.text(row.field);
    setting.part = part_of(row.field, row.part);
    out_.push_back(setting);
    if (row.enables != 0) {
      out_.push_back({.word = setting.word,
                      .field = all_.text(row.enables),
                      .value = 1,
                      .part = part_of(row.enables, row.enabling_bit)});
    }
    if (row.replaces != 0) replaced_.push_back({.word = setting.word, .field = all_.text(row.replaces)});
  }

  const catalog::LibpfmPmus all_ = catalog::builtin_libpfm_pmus();
  const machine::Pmu& pmu_;
  const Encoding& event_;
  Settings& out_;
  Settings replaced_;
};

}  // namespace

Result<void> apply_uncore_settings(const machine::PmuEvent& event, const Settings& settings, Span span,
                                   Encoding& encoding) {
  Settings translated;
  Translator translator(*event.pmu, encoding, translated);
  for (const Setting& setting : settings) {
    if (auto done = translator.add(setting); !done) return done;
  }
  translator.clear_replaced();
  return apply_settings(event, translated, span, encoding);
}

}  // namespace pmucat::encode
