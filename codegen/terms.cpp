#include "codegen/terms.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/keys.hpp"
#include "codegen/layout.hpp"
#include "codegen/text.hpp"

namespace pmucat::codegen {

void TermReader::read(Dialect dialect, const Rules& rules) {
  const std::size_t position = read_register(rules);
  add("EventCode", "event", raw_.number("EventCode", position));
  add("ExtSel", "event", raw_.number_up_to(1, "ExtSel") << 8);
  read_umask(dialect, position);
  for (const auto& [key, fields] : field_keys) add(key, fields, raw_.number(key));
  add("FILTER_VALUE", "config1", raw_.number_up_to(UINT32_MAX, "FILTER_VALUE") << 32);
  // Intel's own Filter only says which register a user may want to set.
  const std::string_view filter = raw_.text("Filter");
  if (dialect != Dialect::intel || filter.find('=') != std::string_view::npos) read_list("Filter", filter);
  const std::string_view restriction = raw_.text("ProgrammingRestriction");
  if (!restriction.empty() && !catalog::lists_name("None MSRIndex-UMask MSRIndex-UMask-Counter", restriction)) {
    raw_.fail("ProgrammingRestriction", concat({quote(restriction), " is not understood"}));
  }
}

void TermReader::read_list(std::string_view key, std::string_view list) {
  if (list.empty()) return;
  for (const std::string_view item : cells(list, ',')) {
    const auto [name, value] = split_assignment(item);
    if (name.empty() || value.empty()) raw_.fail(key, concat({quote(item), " is not field=value"}));
    add(key, catalog::folded(name), raw_.parse(key, value));
  }
}

void TermReader::add(std::string_view key, std::string_view fields, std::uint64_t value) {
  if (value == 0) return;
  const auto own = std::ranges::find_if(
      table_.fields, [&](const NamedField& field) { return catalog::lists_name(fields, field.name); });
  const Term term{own != table_.fields.end() ? own->name : std::string(fields.substr(0, fields.find(' '))), value};
  if (const auto problem = place_term(term, table_.fields, spare_, terms_)) {
    raw_.fail(key, concat({*problem, " on ", table_.pmu}));
  }
}

/// Gives the place in the lists of EventCode and UMask that goes with the register.
std::size_t TermReader::read_register(const Rules& rules) {
  const std::uint64_t index = raw_.number("MSRIndex");
  const std::uint64_t value = raw_.number("MSRValue");
  if (index == 0) {
    if (value != 0) raw_.fail("MSRValue", "there is no MSRIndex to say which register takes it");
    return 0;
  }
  const auto rule = std::ranges::find(
      rules.registers, index, [](const Record& candidate) { return parse_number(candidate["MSRIndex"]).value(); });
  if (rule == rules.registers.end()) raw_.fail("MSRIndex", concat({"the register ", hex(index), " is not known"}));
  add("MSRValue", (*rule)["Field"], value);
  // A list of registers lines up with the other lists. A lone one keeps the place that it has in a full list.
  const bool alone = raw_.text("MSRIndex").find(',') == std::string_view::npos;
  return alone ? parse_number((*rule)["Position"]).value_or(0) : 0;
}

void TermReader::read_umask(Dialect dialect, std::size_t position) {
  // Linux has the extension in UMask already.
  add("UMask", "umask", raw_.number_up_to(dialect == Dialect::intel ? 0xff : UINT64_MAX, "UMask", position));
  for (const std::string_view key : {"UMaskExt", "UMask2"}) {
    add(key, "umask", raw_.number_up_to(UINT32_MAX, key, position) << 8);
  }
}

}  // namespace pmucat::codegen
