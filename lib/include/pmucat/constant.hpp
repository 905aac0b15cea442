// A perf_event_attr at compile time. Include <pmucat/models/MODEL.hpp>; nothing has to be linked.
//
//   constexpr perf_event_attr attr = pmucat::attr_of<"skylakex">("l2_rqsts.all_demand_miss", {.user = true});
#pragma once

#include <linux/perf_event.h>
#include <pmucat/detail/constant.hpp>

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace pmucat {

/// What follows an event's name in a string. C++ wants the members named in this order.
struct Modifiers {
  /// A whole number, or nothing: the table's value then stays.
  struct Value {
    constexpr Value() = default;
    template <typename Integer>
      requires std::is_integral_v<Integer>
    constexpr Value(Integer value)
        : number(static_cast<std::uint64_t>(value)), given(true), negative(value < Integer{}) {}

    std::uint64_t number = 0;
    bool given = false;
    bool negative = false;
  };
  struct Term {
    const char* field;
    Value value;
  };

  // Naming any of these three leaves the others out: `:u`, `:k`, `:h`.
  bool user = false;
  bool kernel = false;
  bool hypervisor = false;
  // And of these two: `:H`, `:G`.
  bool host = false;
  bool guest = false;
  bool exclude_idle = false;
  bool pinned = false;
  bool exclusive = false;
  Value precise = {};
  Value period = {};
  Value freq = {};
  Value cmask = {};
  Value edge = {};
  Value inv = {};
  std::initializer_list<Term> terms = {};  ///< Any field of the PMU, by its name in sysfs: `{{"ldlat", 30}}`
};

namespace detail {

/// None of these is constexpr, so the compiler stops at a call and prints the name.
namespace refusal {
[[noreturn]] inline void the_model_has_no_core_event_of_this_name() { __builtin_trap(); }
[[noreturn]] inline void write_the_name_with_dots_and_give_modifiers_as_the_second_argument() { __builtin_trap(); }
[[noreturn]] inline void the_model_has_no_core_pmu_of_this_name() { __builtin_trap(); }
[[noreturn]] inline void only_another_core_type_has_this_event() { __builtin_trap(); }
[[noreturn]] inline void several_core_types_have_this_event_so_name_a_pmu_after_the_model() { __builtin_trap(); }
[[noreturn]] inline void only_some_core_types_have_this_event_so_name_a_pmu_after_the_model() { __builtin_trap(); }
[[noreturn]] inline void the_pmu_has_no_field_of_this_name() { __builtin_trap(); }
[[noreturn]] inline void a_generic_event_has_no_such_field_so_use_the_vendors_name() { __builtin_trap(); }
[[noreturn]] inline void the_value_does_not_fit_its_field() { __builtin_trap(); }
[[noreturn]] inline void two_modifiers_give_the_same_bits_different_values() { __builtin_trap(); }
[[noreturn]] inline void give_a_period_or_a_freq_but_not_both() { __builtin_trap(); }
[[noreturn]] inline void this_pmu_gets_its_type_at_boot_so_use_encoding_of() { __builtin_trap(); }
[[noreturn]] inline void this_event_sets_config3_so_use_encoding_of() { __builtin_trap(); }
[[noreturn]] inline void this_event_needs_a_value_for_offcore_rsp() { __builtin_trap(); }
[[noreturn]] inline void the_table_has_wrong_bits_for_this_event_and_pmu_encode_says_why() { __builtin_trap(); }
}  // namespace refusal

/// An event on one PMU, with the user's values in its fields.
struct ConstantEvent {
  const ConstantTable* table = nullptr;
  ConstantRow row;
  bool generic = false;
  bool hybrid = false;
};

/// Whether a name in upper case is the vendor's, as s390's INSTRUCTIONS is. It is then no generic name.
[[nodiscard]] constexpr bool is_vendors_spelling(const ConstantTable& table, const char* name) {
  const char* line = *name >= 'A' && *name <= 'Z' ? find_line(table, name) : nullptr;
  return line != nullptr && read_row(line).vendors != 0;
}

template <std::size_t count>
[[nodiscard]] constexpr ConstantEvent find_event(const ConstantTable (&tables)[count], const char* pmu,
                                                 const char* name) {
  const char* concept_name = after_portable_prefix(name);
  const bool portable = concept_name != nullptr;
  for (const char* next = portable ? concept_name : name; *next != '\0'; ++next) {
    if (*next == ':' || *next == '/') refusal::write_the_name_with_dots_and_give_modifiers_as_the_second_argument();
  }
  const int generic = is_vendors_spelling(tables[0], name) ? -1 : find_generic_number(name);
  ConstantEvent event{nullptr, {{static_cast<std::uint64_t>(generic)}}, generic >= 0, count > 1};
  int chosen = 0;
  int having = 0;
  int matches = 0;
  for (const ConstantTable& table : tables) {
    const char* line = event.generic ? nullptr : find_line(table, name);
    const bool has = event.generic || line != nullptr;
    const bool wanted = *pmu == '\0' || compare_to_word(pmu, table.pmu) == 0;
    having += has;
    chosen += wanted;
    if (!has || !wanted) continue;
    ++matches;
    event.table = &table;
    if (!event.generic) event.row = read_row(line);
  }
  if (chosen == 0) refusal::the_model_has_no_core_pmu_of_this_name();
  if (having == 0) refusal::the_model_has_no_core_event_of_this_name();
  if (matches == 0) refusal::only_another_core_type_has_this_event();
  if (portable && matches < chosen) refusal::only_some_core_types_have_this_event_so_name_a_pmu_after_the_model();
  if (matches > 1) refusal::several_core_types_have_this_event_so_name_a_pmu_after_the_model();
  return event;
}

/// `given` has the bits that earlier terms set.
constexpr void set_term(ConstantEvent& event, Modifiers::Term term, Config& given) {
  if (!term.value.given) return;
  const ConstantField* named = event.table->fields;
  while (named->name != nullptr && compare_to_word(term.field, named->name) != 0) ++named;
  if (named->name == nullptr) refusal::the_pmu_has_no_field_of_this_name();
  const Field field = named->field;
  if (event.generic && field.word == 0) refusal::a_generic_event_has_no_such_field_so_use_the_vendors_name();
  Config& config = event.row.config;
  const std::uint64_t before = config[field.word];
  if (term.value.negative || !deposit(field, term.value.number, config)) refusal::the_value_does_not_fit_its_field();
  if (((before ^ config[field.word]) & given[field.word]) != 0) {
    refusal::two_modifiers_give_the_same_bits_different_values();
  }
  given[field.word] |= field.mask;
}

template <std::size_t count>
[[nodiscard]] constexpr ConstantEvent constant_event(const ConstantTable (&tables)[count], const char* pmu,
                                                     const char* name, const Modifiers& modifiers) {
  ConstantEvent event = find_event(tables, pmu, name);
  Config given{};
  set_term(event, {"cmask", modifiers.cmask}, given);
  set_term(event, {"edge", modifiers.edge}, given);
  set_term(event, {"inv", modifiers.inv}, given);
  for (const Modifiers::Term& term : modifiers.terms) set_term(event, term, given);
  if (event.row.refused != 0) refusal::the_table_has_wrong_bits_for_this_event_and_pmu_encode_says_why();
  if (event.row.needs_config1 != 0 && event.row.config[1] == 0) refusal::this_event_needs_a_value_for_offcore_rsp();
  return event;
}

/// Sets the members that a perf_event_attr and an Encoding both have.
template <typename Target>
constexpr void set_flags(const Modifiers& modifiers, Target& target) {
  const std::uint64_t period = modifiers.period.number | modifiers.freq.number;
  if (modifiers.period.given && modifiers.freq.given) refusal::give_a_period_or_a_freq_but_not_both();
  if (modifiers.precise.number > 3 || period >> 63 != 0) refusal::the_value_does_not_fit_its_field();
  const bool some_level = modifiers.user || modifiers.kernel || modifiers.hypervisor;
  target.exclude_user = some_level && !modifiers.user;
  target.exclude_kernel = some_level && !modifiers.kernel;
  target.exclude_hv = some_level && !modifiers.hypervisor;
  target.exclude_host = modifiers.guest && !modifiers.host;
  target.exclude_guest = modifiers.host && !modifiers.guest;
  target.exclude_idle = modifiers.exclude_idle;
  target.pinned = modifiers.pinned;
  target.exclusive = modifiers.exclusive;
  target.precise_ip = modifiers.precise.number & 3;
  target.freq = modifiers.freq.given;
  target.sample_period = period;
}

[[nodiscard]] constexpr perf_event_attr constant_attr(const ConstantEvent& event, const Modifiers& modifiers) {
  const bool needs_type = event.hybrid || (!event.generic && !event.table->accepts_raw);
  if (needs_type && !event.table->raw_type) refusal::this_pmu_gets_its_type_at_boot_so_use_encoding_of();
  if (event.row.config[3] != 0) refusal::this_event_sets_config3_so_use_encoding_of();
  perf_event_attr attr{};
  attr.type = event.generic ? PERF_TYPE_HARDWARE : PERF_TYPE_RAW;
  attr.size = sizeof attr;
  attr.config = event.row.config[0] | (event.generic && event.hybrid ? std::uint64_t{PERF_TYPE_RAW} << 32 : 0);
  attr.config1 = event.row.config[1];
  attr.config2 = event.row.config[2];
  set_flags(modifiers, attr);
  return attr;
}

}  // namespace detail

/// The attr of a core event, by a name that `pmu-list --cpu MODEL` shows, in any case, or by a generic one such as
/// "cycles" or a portable one such as "portable::loads". A mistake fails to compile. `pmu` chooses the core type where
/// several have the event: "cpu_core". Nothing checks that the program then runs on this model.
template <detail::Literal model, detail::Literal pmu = "">
[[nodiscard]] consteval perf_event_attr attr_of(const char* event, const Modifiers& modifiers = {}) {
  return detail::constant_attr(detail::constant_event(detail::ConstantModel<model>::tables, pmu.text, event, modifiers),
                               modifiers);
}

}  // namespace pmucat
