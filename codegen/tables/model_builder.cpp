#include "codegen/tables/model_builder.hpp"

#include <algorithm>
#include <bit>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/keys.hpp"
#include "codegen/tables/layout.hpp"
#include "codegen/tables/map_file.hpp"
#include "codegen/tables/terms.hpp"
#include "codegen/tables/traits.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// The event code by which Intel's uncore drivers know a fixed or free-running counter.
constexpr std::uint64_t uncore_fixed_event = 0xff;

std::uint8_t small_number(const Record& rule, std::string_view key) {
  return static_cast<std::uint8_t>(parse_number(rule[key]).value_or(0));
}

std::uint64_t lowest_bits(unsigned count) { return (std::uint64_t{1} << count) - 1; }

Record with_fact(Record facts, std::string_view key, std::string_view value) {
  facts.set(key, value);
  return facts;
}

bool is_field_key(std::string_view key) {
  return std::ranges::any_of(field_keys, [&](const FieldKey& known) { return catalog::same_name(known.key, key); });
}

bool is_known_key(std::string_view key) {
  return catalog::lists_name(used_keys, key) || catalog::lists_name(unused_keys, key) || is_field_key(key);
}

/// The values of these keys change what is counted, or what a count means.
void check_encoding_is_decided(const RawEvent& raw) {
  constexpr std::string_view keys =
      "EventCode UMask Unit MSRIndex MSRValue UMaskExt UMask2 ExtSel Filter FILTER_VALUE ScaleUnit Compat";
  for (const auto& [key, value] : raw.record.members) {
    if (catalog::same_name(value, "tbd") && (catalog::lists_name(keys, key) || is_field_key(key))) {
      raw.fail(key, concat({quote(value), " is a placeholder; give the value, or leave the key out"}));
    }
  }
}

/// In a vendor's table "tbd" means that a key does not apply, but an event cannot do without these.
bool has_no_code_yet(const RawEvent& raw) {
  return std::ranges::any_of(split("EventCode UMask MSRValue"),
                             [&](std::string_view key) { return catalog::same_name(trimmed(raw.record[key]), "tbd"); });
}

/// A fixed counter counts one thing, so the event's own terms give way. Only placeholders may be among them.
void check_nothing_is_dropped(const RawEvent& raw, bool core) {
  for (const std::string_view key : {"CounterMask", "Invert", "EdgeDetect"}) {
    if (raw.number(key) != 0) raw.fail(key, "the event is on a fixed counter, which has no such field");
  }
  if (const std::uint64_t code = raw.number("EventCode", 0); !core && code != 0 && code != uncore_fixed_event) {
    raw.fail("EventCode", "the event is on a fixed counter, whose code is 0xff; name a general counter, or none");
  }
}

/// Where no rule says how many counters a PMU has, those that its events name.
void infer_counters(Table& table) {
  if (table.general_counters != 0) return;
  std::uint64_t all = 0;
  for (const TableEvent& event : table.events) all |= event.counters;
  table.general_counters = static_cast<std::uint8_t>(std::bit_width(all & lowest_bits(first_fixed_bit)));
  table.fixed_counters |= static_cast<std::uint8_t>(all >> first_fixed_bit);
}

}  // namespace

ModelBuilder::ModelBuilder(Model model, const Rules& rules, Warn warn)
    : model_(std::move(model)),
      rules_(rules),
      warn_(std::move(warn)),
      facts_(facts_of(model_)),
      corrections_(rules.corrections, facts_),
      event_facts_(rules.event_facts, facts_) {
  for (Table& table : std::exchange(model_.tables, {})) {
    Draft& draft = draft_of_pmu(table.pmu, table.compat);
    if (table.core) fixed_cores_.append(fixed_cores_.empty() ? "" : " ").append(table.pmu);
    draft.table = std::move(table);
    for (const TableEvent& event : draft.table.events) draft.names.emplace(event.name, Place{draft.names.size()});
  }
}

void ModelBuilder::add(EventFile file) {
  for (Record& record : file.records) {
    if (file.format == FileFormat::linux_tree) corrections_.apply(record);
    event_facts_.apply(record);
    const RawEvent raw{record, file.path};
    report_unknown_keys(raw);
    if (file.is_users()) check_encoding_is_decided(raw);
    if (has_no_code_yet(raw)) {
      warn_(concat({raw.place(), ": its encoding is 'TBD', so the event is left out"}));
      continue;
    }
    add_event(raw, file);
  }
  if (file.general_counters != 0) draft_of_unit({Record{}, file.path}).table.general_counters = file.general_counters;
}

Model ModelBuilder::finish() && {
  const auto is_core = [](const auto& item) { return item.second.table.core; };
  if (!model_.soc && std::ranges::none_of(drafts_, is_core)) draft_of_unit({Record{}, ""});
  add_pmus_of_aliases();
  for (auto& [key, draft] : drafts_) {
    infer_counters(draft.table);
    add_driver_aliases(draft);
    if (draft.table.events.empty() && !draft.table.core) continue;
    model_.tables.push_back(std::move(draft.table));
  }
  // Of a hybrid CPU's core types, the fastest is the one that has the raw type.
  std::ranges::stable_partition(model_.tables, &Table::core);
  std::ranges::stable_partition(model_.tables, &Table::raw_type);
  apply_filters_and_refusals(model_, rules_);
  return std::move(model_);
}

ModelBuilder::Draft ModelBuilder::new_draft(const std::string& pmu) const {
  Draft draft{.table = {.pmu = pmu}, .facts = with_fact(facts_, "Pmu", pmu)};
  const Record& core = first_rule(rules_.cores, draft.facts);
  draft.facts.set("Core", core["Core"]);
  const Record& layout = first_rule(rules_.layouts, draft.facts);
  draft.spare = parse_layout(layout["Spare"]);
  Table& table = draft.table;
  table.fields = parse_layout(layout["Fields"]);
  table.core = !core.members.empty();
  const Record& type = first_rule(rules_.raw_types, draft.facts);
  table.raw_type = type["RawType"] == "1";
  table.accepts_raw = type["AcceptsRaw"] == "1";
  table.general_counters = small_number(core, "General");
  table.general_counters_smt_off = small_number(core, "GeneralSmtOff");
  for (const std::string_view counter : split(core["Fixed"])) {
    table.fixed_counters |= static_cast<std::uint8_t>(1U << parse_number(counter).value());
  }
  return draft;
}

ModelBuilder::Draft& ModelBuilder::draft_of_pmu(const std::string& pmu, std::string_view compat) {
  const auto [item, is_new] = drafts_.try_emplace({pmu, std::string(compat)});
  if (is_new) {
    item->second = new_draft(pmu);
    item->second.table.compat = compat;
  }
  return item->second;
}

ModelBuilder::Draft& ModelBuilder::draft_of_unit(const RawEvent& raw) {
  const std::string unit = catalog::folded(raw.text("Unit"));
  const std::string compat(raw.text("Compat"));
  Draft*& draft = units_[{unit, compat}];
  if (draft != nullptr) return *draft;
  if (units_.size() > max_tables_per_model) {
    raw.fail("Unit", concat({"more than the limit of ", std::to_string(max_tables_per_model), " units in a model"}));
  }
  if (unit.size() > 64 || unit.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-, ") != std::string::npos) {
    raw.fail("Unit", concat({quote(unit), " cannot be the name of a PMU"}));
  }
  if (!compat.empty()) check_regex(compat, raw.place() + ": key Compat");
  const Record& rule = first_rule(rules_.units, with_fact(facts_, "Unit", unit.empty() ? "core" : unit));
  std::string pmu(rule["Pmu"]);
  if (pmu.ends_with('*')) pmu.replace(pmu.size() - 1, 1, unit);
  // A user may name any of the model's PMUs as sysfs does, such as `msr`.
  if (!fixed_cores_.empty() && !drafts_.contains({pmu, compat}) && drafts_.contains({unit, compat})) pmu = unit;
  std::ranges::replace_if(pmu, [](char c) { return c == ' ' || c == ','; }, '_');
  draft = &draft_of_pmu(pmu, compat);
  if (draft->table.core && !fixed_cores_.empty() && !catalog::lists_name(fixed_cores_, pmu)) {
    raw.fail("Unit", concat({model_.name, " has no PMU ", pmu, "; name one of its core PMUs: ", fixed_cores_}));
  }
  if (rule.find("OtherPmus") != nullptr) draft->table.other_pmus = rule["OtherPmus"];
  if (rule["NoDriver"] == "1") draft->table.no_driver = true;
  if (rule.find("FixedPmu") != nullptr) draft->fixed_pmu = rule["FixedPmu"];
  return *draft;
}

void ModelBuilder::add_event(const RawEvent& raw, const EventFile& file) {
  TableEvent event = read_traits(raw);
  event.topic = file.topic;
  const std::string_view type = raw.text("CounterType");
  if (!type.empty() && !catalog::lists_name("PGMABLE FIXED FREERUN", type)) {
    raw.fail("CounterType", concat({quote(type), " is not understood"}));
  }
  // Even codes that turn out to be placeholders must be well formed.
  Draft& draft = draft_of_unit(raw);
  TermReader terms(raw, draft.table, draft.spare, event.terms);
  terms.read(file.format, rules_);
  if (draft.table.core) {
    if (place_on_fixed_counter(raw, draft, event) && file.is_users()) check_nothing_is_dropped(raw, true);
  } else if (draft.table.pmu.find("free_running") != std::string::npos) {
    event.counters = 0;  // Counter was an index.
  } else if (catalog::same_name(type, "FREERUN") || event.name.ends_with("_freerun")) {
    add_free_running(raw, std::move(event));
    return;
  } else if (catalog::same_name(type, "FIXED") || event.counters >> first_fixed_bit != 0) {
    if (file.is_users()) check_nothing_is_dropped(raw, false);
    event.terms.clear();
    terms.add("Counter", "event", uncore_fixed_event);
    insert(raw, draft.fixed_pmu.empty() ? draft : draft_of_pmu(draft.fixed_pmu, ""), std::move(event));
    return;
  }
  insert(raw, draft, std::move(event));
}

/// Intel's files give such an event no code, only its place among the unit's free-running counters.
void ModelBuilder::add_free_running(const RawEvent& raw, TableEvent event) {
  const Record& rule = first_rule(rules_.free_running, with_fact(facts_, "EventName", event.name));
  if (rule["Absent"] == "1") return;
  if (rule["Pmu"].empty()) {
    warn_(raw.place() + " is left out: its free-running counter is not known");
    return;
  }
  std::uint64_t umask = small_number(rule, "UMask");
  if (rule.find("FirstCounter") != nullptr) {
    const std::uint64_t index = raw.number("Counter", 0) - small_number(rule, "FirstCounter");
    if (index > 0xf) raw.fail("Counter", "there is no such free-running counter");
    umask += index;
  }
  Draft& draft = draft_of_pmu(std::string(rule["Pmu"]), "");
  event.terms.clear();
  TermReader terms(raw, draft.table, draft.spare, event.terms);
  terms.add("Counter", "event", uncore_fixed_event);
  terms.add("Counter", "umask", umask);
  event.counters = 0;
  insert(raw, draft, std::move(event));
}

/// The codes of a fixed counter's events are placeholders and its number varies, so both come from the name.
bool ModelBuilder::place_on_fixed_counter(const RawEvent& raw, Draft& draft, TableEvent& event) const {
  const bool stated = event.counters != 0;
  if (stated && event.counters >> first_fixed_bit == 0) return false;
  const Record& rule = first_rule(rules_.fixed_counters, with_fact(draft.facts, "EventName", event.name));
  if (rule.members.empty()) return false;
  if (!stated && !catalog::lists_name(rule["Placeholders"], hex(raw.number("EventCode", 0)))) return false;
  event.terms.clear();
  TermReader(raw, draft.table, draft.spare, event.terms).read_list("EventName", rule["Terms"]);
  const std::uint64_t fixed = std::uint64_t{1} << (first_fixed_bit + small_number(rule, "Counter"));
  const auto counters = [&](unsigned general) { return fixed | (rule["OrGeneral"] == "1" ? lowest_bits(general) : 0); };
  event.counters = counters(draft.table.general_counters);
  const unsigned smt_off = draft.table.general_counters_smt_off;
  event.counters_smt_off = smt_off != 0 ? counters(smt_off) : 0;
  return true;
}

/// A rule with no `Core` names its PMUs in full, and the model has them even if no table of the vendor does.
void ModelBuilder::add_pmus_of_aliases() {
  for (const Record& rule : rules_.driver_aliases) {
    if (rule.find("Core") != nullptr || !applies(rule, facts_)) continue;
    for (const std::string_view pmu : split(rule["Pmu"])) draft_of_pmu(std::string(pmu), "");
  }
}

void ModelBuilder::add_driver_aliases(Draft& draft) const {
  for (const Record& rule : rules_.driver_aliases) {
    if (!applies(rule, draft.facts)) continue;
    const RawEvent raw{rule, "data/rules/driver-aliases.json"};
    TableEvent event = read_traits(raw);
    if (draft.names.contains(event.name)) continue;
    event.origin = catalog::Origin::driver;
    TermReader(raw, draft.table, draft.spare, event.terms).read_list("Terms", rule["Terms"]);
    insert(raw, draft, std::move(event));
  }
}

void ModelBuilder::report_unknown_keys(const RawEvent& raw) {
  for (const auto& [key, value] : raw.record.members) {
    if (seen_keys_.size() > 2 * max_keys) raw.fail(quote(key), "the model's events have too many different keys");
    if (seen_keys_.insert(key).second && !is_known_key(key)) {
      unknown_keys_.emplace_back(key);
      warn_(concat({raw.place(), ": the key ", quote(key), " is not known, and may be meant to change the encoding"}));
    }
  }
}

void ModelBuilder::insert(const RawEvent& raw, Draft& draft, TableEvent event) const {
  std::vector<TableEvent>& events = draft.table.events;
  Place& place = draft.names.try_emplace(event.name, Place{events.size()}).first->second;
  if (place.index == events.size()) events.emplace_back();
  // Linux has an event twice, alike, where two of its unit names stand for one PMU.
  const std::string unit = catalog::folded(raw.text("Unit"));
  if (place.unit && (place.unit == unit || events[place.index].terms != event.terms)) {
    raw.fail("EventName", concat({"duplicate name: ", draft.table.pmu, " has it already"}));
  }
  place.unit = unit;
  // A new field of a register first shows as a new key with a number.
  for (const std::string& key : unknown_keys_) {
    if (parse_number(raw.text(key)).value_or(0) == 0) continue;
    event.refusal = concat({"its table gives it ", quote(key), ", a key that this release does not know"});
  }
  events[place.index] = std::move(event);
}

Model build_model(const Listing& listing, const Rules& rules, const Warn& warn) {
  ModelBuilder builder(listing.model, rules, warn);
  for (EventFile& file : listing.read()) builder.add(std::move(file));
  return std::move(builder).finish();
}

}  // namespace pmucat::codegen
