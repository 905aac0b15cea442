// The user's own values for fields. They replace the table's; none is cut short, merged or dropped.
#include <algorithm>
#include <bit>

#include "catalog/format.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/emit.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using machine::NamedField;

/// A setting, placed in its word.
struct Placement {
  const Setting* setting;
  const NamedField* named;
  detail::Field field;
  std::uint64_t bits;
};
using Placements = boost::container::small_vector<Placement, 8>;

/// A modifier stands for the field under whichever name an uncore driver gives it.
const NamedField* other_field_for(const Setting& setting, const machine::Pmu& pmu) {
  const machine::Layout& layout = pmu.layout();
  static constexpr char others[][2][12] = {{"cmask", "thresh"}, {"cmask", "threshold"}, {"filter_opc", "filter_opc0"}};
  for (const auto& [usual, other] : others) {
    const NamedField* named = setting.modifier && !pmu.core && setting.field == usual ? layout.find(other) : nullptr;
    if (named != nullptr) return named;
  }
  return nullptr;
}

[[gnu::cold]] Error bad_value(const Setting& setting, const NamedField& named, detail::Field field,
                              const machine::Pmu& pmu) {
  const syntax::Word& word = *setting.word;
  const std::uint64_t largest = detail::max_value(field);
  const std::string range = "0 to " + std::to_string(largest) + " (" + syntax::hex(largest) + ")";
  if (setting.bare)
    return {Code::missing_parameter, syntax::quoted(word.key) + " needs a value, from " + range, word.span()};
  return {Code::out_of_range,
          named.name + " of " + pmu.name + " is " + catalog::to_string(field) + " and takes " + range,
          word.has_value ? word.value_span() : word.span()};
}

[[gnu::cold]] Error no_field_on_generic(const Setting& setting, const NamedField& named) {
  return {Code::unknown_term,
          "a generic event has no field " + syntax::quoted(named.name) + "; use the vendor's name for the event",
          setting.word->span()};
}

Result<void> place(const Setting& setting, const NamedField& named, const machine::PmuEvent& event,
                   Placement& placement) {
  if (named.broken) return placed(*named.broken, setting.word->span());
  const detail::Field field{named.field.mask & setting.part, named.field.word};
  if (event.generic && field.word == 0 && (named.name != "config" || event.pmu->hybrid)) {
    return no_field_on_generic(setting, named);
  }
  placement = {&setting, &named, field, 0};
  if ((setting.bare && !std::has_single_bit(field.mask)) ||
      !detail::deposit(field.mask, setting.value, placement.bits)) {
    return bad_value(setting, named, field, *event.pmu);
  }
  return {};
}

/// Two settings may share bits if they agree on them, or if one fills a part that a wider one left 0.
bool agree(const Placement& left, const Placement& right) {
  const std::uint64_t shared = left.field.word == right.field.word ? left.field.mask & right.field.mask : 0;
  if (((left.bits ^ right.bits) & shared) == 0) return true;
  if (left.field.mask == right.field.mask) return false;
  const Placement& wider = std::popcount(left.field.mask) > std::popcount(right.field.mask) ? left : right;
  return (wider.bits & shared) == 0;
}

[[gnu::cold]] Result<void> add_overlapping(const Placement& next, Placements& placements) {
  for (const Placement& earlier : placements) {
    if (!agree(earlier, next)) {
      return Error{Code::conflict,
                   syntax::quoted(earlier.setting->word->text()) + " and " +
                       syntax::quoted(next.setting->word->text()) + " give the same bits different values",
                   next.setting->word->span()};
    }
    if (earlier.named == next.named && earlier.field == next.field) return {};
  }
  placements.push_back(next);
  return {};
}

[[gnu::cold]] Result<void> check_effects(const machine::PmuEvent& event, std::uint64_t own_fields,
                                         const Encoding& encoding, const Placements& placements) {
  for (const Placement& placement : placements) {
    const bool sets_bits = placement.bits != 0 && event.names_event();
    const char* why = sets_bits ? why_no_effect(event, own_fields, encoding, *placement.named) : nullptr;
    if (why == nullptr) continue;
    const syntax::Word& word = *placement.setting->word;
    const std::string subject = encoding.name.empty() ? "the event of this umask" : syntax::quoted(encoding.name);
    return Error{Code::conflict, subject + " has no use for " + syntax::quoted(word.key) + ": " + why, word.span()};
  }
  return {};
}

[[gnu::cold]] Result<void> check_parameters(const machine::Alias& alias, const Placements& placements, Span span) {
  std::vector<std::string> missing;
  for (const NamedField* parameter : alias.parameters) {
    if (std::ranges::find(placements, parameter, &Placement::named) == placements.end())
      missing.push_back(parameter->name);
  }
  if (missing.empty()) return {};
  return Error{Code::missing_parameter,
               syntax::quoted(alias.name) + " needs a value for " + syntax::listed(missing) + ", as in " + alias.name +
                   '/' + missing.front() + "=0/",
               span};
}

}  // namespace

Result<void> apply_settings(const machine::PmuEvent& event, const Settings& settings, Span span, Encoding& encoding) {
  const machine::Layout& layout = event.pmu->layout();
  const std::uint64_t own_fields = encoding.source.fields;
  Placements placements;
  detail::Config given{};
  for (const Setting& setting : settings) {
    const NamedField* named = layout.find(setting.field);
    if (named == nullptr) named = other_field_for(setting, *event.pmu);
    if (named == nullptr && setting.turns_off) continue;
    if (named == nullptr) return unknown_term(setting, event);
    Placement placement;
    if (auto done = place(setting, *named, event, placement); !done) return done;
    const auto [mask, word] = placement.field;
    if ((given[word] & mask) == 0) {
      placements.push_back(placement);
    } else if (auto done = add_overlapping(placement, placements); !done) {
      return done;
    }
    std::uint64_t& bits = encoding.config[word];
    bits = (bits & (~mask | given[word])) | placement.bits;
    given[word] |= mask;
    encoding.source.fields |= layout.bit_of(*named);
  }
  if (given[1] != 0) clear_replaced_filters(event, given[1], encoding);
  if (may_be_pseudo_event(encoding) || given[1] != 0) {
    if (auto done = check_effects(event, own_fields, encoding, placements); !done) return done;
  }
  return event.alias == nullptr ? Result<void>() : check_parameters(*event.alias, placements, span);
}

}  // namespace pmucat::encode
