// An Encoding at compile time, for Group::open. Include <pmucat/models/MODEL.hpp> too. Neither links any table.
#pragma once

#include <pmucat/constant.hpp>
#include <pmucat/encoding.hpp>

namespace pmucat {
namespace detail {

[[nodiscard]] constexpr Encoding constant_encoding(const ConstantEvent& event, const char* model, const char* name,
                                                   const Modifiers& modifiers) {
  const ConstantTable& table = *event.table;
  Encoding encoding;
  encoding.config = event.row.config;
  if (event.generic) (event.hybrid ? encoding.generic_type : encoding.type) = std::uint32_t{PERF_TYPE_HARDWARE};
  if (table.raw_type && !encoding.type) encoding.bind(PERF_TYPE_RAW);
  set_flags(modifiers, encoding);
  encoding.core = true;
  encoding.accepts_raw = !event.generic && (table.raw_type || (table.accepts_raw && !event.hybrid));
  encoding.deprecated = event.row.deprecated != 0;
  encoding.pmu = table.pmu;
  // The caller's string: one that pointed into the table would bring all of it into the program.
  encoding.name = name;
  encoding.unit = table.units[event.row.unit].name;
  encoding.scale = table.units[event.row.unit].scale;
  encoding.suggested_period = event.row.period;
  encoding.source.model = model;
  return encoding;
}

}  // namespace detail

/// Like `attr_of`, and also for a core type whose PMU gets its type at boot: Group::open reads that from sysfs.
/// On a host that is known to be another model, opening it gives `Code::not_on_this_cpu`.
/// No Machine made the Encoding, so it is not for `canonical` or `explain`.
template <detail::Literal model, detail::Literal pmu = "">
[[nodiscard]] consteval Encoding encoding_of(const char* event, const Modifiers& modifiers = {}) {
  const auto found = detail::constant_event(detail::ConstantModel<model>::tables, pmu.text, event, modifiers);
  return detail::constant_encoding(found, detail::ConstantModel<model>::name, event, modifiers);
}

}  // namespace pmucat
