#include "codegen/generate/counter_rules.hpp"

#include <algorithm>
#include <map>

#include "catalog/cpu.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

using catalog::CounterRule;
using catalog::RuleKind;

constexpr std::string_view counter_rule_keys =
    "Rule Arch Vendor Model Pmu Core Case Precise Smt With PeriodBelow Mask Codes AnyOf Mask1 Value1 "
    "Counters Value Word Bits Holds Text";

// Each in the order of its enum.
constexpr std::string_view rule_kind_names =
    "core control watchdog general generic listed missing unmapped filter refused forwarded free metric partner "
    "reload alternative counters limit pair register doubt";
constexpr std::string_view setting_names = "period frequency exclusion config2";
constexpr std::string_view case_names = "both best worst";

[[noreturn]] void refuse_rule(std::string_view text, std::string_view fault) {
  throw BadFile("the counter rules in data/rules", concat({quote(text), " ", fault}));
}

template <typename Enum>
Enum enumerator(std::string_view name, std::string_view all) {
  const auto names = split(all);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse_rule(name, concat({"is not one of: ", all}));
  return static_cast<Enum>(found - names.begin());
}

std::uint64_t rule_number(std::string_view text, std::uint64_t otherwise = 0) {
  const auto number = text.empty() ? otherwise : parse_number(text);
  if (!number) refuse_rule(text, "is not a number");
  return *number;
}

/// "0x48" or "0x48-0x56".
std::pair<std::uint64_t, std::uint64_t> rule_range(std::string_view text) {
  const auto ends = split(text, "-");
  if (ends.empty()) return {};
  return {rule_number(ends.front()), rule_number(ends.back())};
}

catalog::WordTest word_test(std::string_view mask, std::string_view range) {
  const auto [first, last] = rule_range(range);
  return {rule_number(mask), first, last};
}

/// "f0 0-3", where `f0` is a fixed counter, or "any" for all general ones.
std::uint64_t counter_mask(std::string_view list) {
  constexpr std::uint64_t fixed_from = 32;
  std::uint64_t mask = 0;
  for (const std::string_view item : split(list)) {
    const bool fixed = item.starts_with('f');
    const auto [first, last] = rule_range(item == "any" ? "0-31" : item.substr(fixed ? 1 : 0));
    if (last >= fixed_from) refuse_rule(item, "is not a counter");
    for (auto counter = first; counter <= last; ++counter)
      mask |= std::uint64_t{1} << (counter + (fixed ? fixed_from : 0));
  }
  return mask;
}

class CounterRulePacker {
 public:
  void add_core(Record line) {
    line.set("Text", std::string(line["Core"]));
    line.set("Core", "");
    packed.rows.push_back(start_rule(RuleKind::core, line));
  }

  /// `Events` is like "cycles=0x3c LLC-loads=0x1b7,0x10001".
  void add_generic_events(const Record& line) {
    CounterRule& rule = packed.rows.emplace_back(start_rule(RuleKind::generic, line));
    rule.generic_codes.first = static_cast<std::uint32_t>(packed.generic_codes.size());
    for (const std::string_view event : split(line["Events"])) {
      auto parts = split(event, "=,");
      if (parts.size() != 2 && parts.size() != 3) refuse_rule(event, "is not NAME=CONFIG or NAME=CONFIG,CONFIG1");
      parts.resize(3);
      packed.generic_codes.push_back({offset_of(parts[0]), rule_number(parts[1]), rule_number(parts[2])});
      ++rule.generic_codes.count;
    }
  }

  void add_counter_rule(const Record& line) {
    for (const Record::Member& member : line.members) {
      if (!catalog::lists_name(counter_rule_keys, member.key)) refuse_rule(member.key, "is not a key");
    }
    CounterRule rule = start_rule(enumerator<RuleKind>(line["Rule"], rule_kind_names), line);
    if (!line["Case"].empty()) rule.only_in = enumerator<catalog::Case>(line["Case"], case_names);
    rule.precise = static_cast<std::uint8_t>(rule_number(line["Precise"]));
    rule.smt = rule_number(line["Smt"]) != 0;
    for (const std::string_view setting : split(line["With"]))
      rule.with = static_cast<std::uint8_t>(rule.with | 1U << enumerator<int>(setting, setting_names));
    rule.period_below = static_cast<std::uint32_t>(rule_number(line["PeriodBelow"]));
    rule.any_of = rule_number(line["AnyOf"]);
    rule.word = static_cast<std::uint8_t>(rule_number(line["Word"], 1));
    rule.counters = counter_mask(line["Counters"]);
    const bool has_bits = rule.kind == RuleKind::shared || rule.kind == RuleKind::filter;
    rule.value = has_bits ? rule_number(line["Bits"], UINT64_MAX) : rule_number(line["Value"]);
    for (const std::string_view bits : split(line["Holds"])) {
      rule.holds.at(rule.registers++) = bits == "any" ? UINT64_MAX : rule_number(bits);
    }
    rule.words[1] = word_test(line["Mask1"], line["Value1"]);
    for (const std::string_view codes : split(line["Codes"].empty() ? "0" : line["Codes"])) {
      rule.words[0] = word_test(line["Mask"], codes);
      packed.rows.push_back(rule);
      if (rule.own_register + 1 < rule.registers) ++rule.own_register;
    }
  }

  PackedCounterRules packed;

 private:
  CounterRule start_rule(RuleKind kind, const Record& line) {
    return {.kind = kind,
            .line = ++lines_,
            .facts = {offset_of(line["Arch"]), offset_of(line["Vendor"]), offset_of(line["Model"]),
                      offset_of(line["Pmu"]), offset_of(line["Core"])},
            .text = offset_of(line["Text"])};
  }

  /// Equal texts have equal offsets.
  catalog::Text offset_of(std::string_view text) {
    const std::string terminated = std::string(text) + '\0';
    if (packed.strings.find(terminated) == std::string::npos) packed.strings += terminated;
    return static_cast<catalog::Text>(packed.strings.find(terminated));
  }

  std::uint16_t lines_ = 0;
};

/// Tables with the same rules share one list.
void choose_for_tables(const catalog::Catalog& catalog, PackedCounterRules& packed) {
  if (packed.rows.size() > UINT16_MAX) throw BadFile("data/rules", "there are more than 65,535 counter rules");
  const catalog::CounterRules all{packed.rows, packed.generic_codes, packed.strings.c_str()};
  std::map<std::vector<std::uint16_t>, catalog::Range> lists;
  for (const catalog::Table& table : catalog.tables) {
    const std::vector<std::uint16_t> chosen = choose_rules(all, facts_of(catalog, table), table.core);
    const catalog::Range next{static_cast<std::uint32_t>(packed.chosen.size()),
                              static_cast<std::uint32_t>(chosen.size())};
    const auto [list, is_new] = lists.try_emplace(chosen, next);
    if (is_new) packed.chosen.insert(packed.chosen.end(), chosen.begin(), chosen.end());
    packed.of_table.push_back(list->second);
  }
}

}  // namespace

PackedCounterRules pack_counter_rules(const Rules& rules, const catalog::Catalog& catalog) {
  CounterRulePacker packer;
  for (const Record& line : rules.cores) packer.add_core(line);
  for (const Record& line : rules.generic_events) packer.add_generic_events(line);
  for (const Record& line : rules.counters) packer.add_counter_rule(line);
  choose_for_tables(catalog, packer.packed);
  return std::move(packer.packed);
}

}  // namespace pmucat::codegen
