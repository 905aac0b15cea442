#include "codegen/tables/pack.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "catalog/format.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

template <typename Container>
std::uint32_t size_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit)
    throw BadFile("the event tables", concat({"more than the limit of ", std::to_string(limit), " ", what}));
}

void append_leb128(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

/// Stores each distinct run of bytes once.
class Pool {
 public:
  Pool(std::string& bytes, bool terminated) : bytes_(bytes), terminated_(terminated) {
    if (terminated) (*this)("");
  }

  std::uint32_t operator()(const std::string& text) {
    const auto [item, is_new] = offsets_.try_emplace(text, size_of(bytes_));
    if (is_new) bytes_.append(text).append(terminated_ ? 1 : 0, '\0');
    return item->second;
  }

 private:
  std::string& bytes_;
  bool terminated_;
  std::unordered_map<std::string, std::uint32_t> offsets_;
};

class Packer {
 public:
  Packed pack(std::span<const Model> models, const Rules& rules) && {
    for (std::size_t word = 0; word < catalog::config_words; ++word) term_index(std::string(catalog::word_name(word)));
    for (const Model& model : models) add_model(model);
    for (const auto& [order, rule] : cpu_rules_) out_.cpu_rules.push_back(rule);
    for (const Record& rule : rules.cpu_names) {
      out_.common_names.push_back({text_(std::string(rule["Names"])), text_(std::string(rule["Cpus"]))});
    }
    add_names();
    add_slots();
    if (out_.description_text.size() == 1) out_.description_offsets.clear();
    return std::move(out_);
  }

 private:
  struct EventEntry {
    const TableEvent* event;
    catalog::Entry entry;
  };

  void add_model(const Model& model) {
    const std::uint32_t index = size_of(out_.models);
    out_.models.push_back({text_(model.name),
                           text_(model.other_names),
                           text_(model.libpfm_names),
                           text_(model.source),
                           text_(model.date),
                           text_(model.version),
                           {size_of(out_.tables), size_of(model.tables)},
                           model.arch,
                           model.soc});
    for (const CpuIds& ids : model.ids) {
      cpu_rules_.emplace(ids.order,
                         catalog::CpuRule{index, text_(ids.vendor), ids.family, ids.first_model, ids.last_model,
                                          ids.steppings, ids.midr, text_(ids.pattern), text_(ids.lacks), ids.guess});
    }
    for (const Table& table : model.tables) add_table(table, index);
  }

  void add_table(const Table& table, std::uint32_t model) {
    const std::uint32_t index = size_of(out_.tables);
    out_.tables.push_back({model, text_(table.pmu), text_(table.other_pmus), text_(table.compat), layout(table.fields),
                           table.general_counters, table.fixed_counters, table.core, table.raw_type, table.accepts_raw,
                           table.general_counters_smt_off, table.no_driver});
    check_limit(out_.tables.size(), 1 << 10, "tables");
    for (const TableEvent& event : table.events)
      entries_.push_back({&event, {index & 0x3ff, recipe(event) & 0x3f'ffff}});
    check_limit(out_.recipes.size(), 1 << 22, "bytes of distinct encodings");
  }

  catalog::Range layout(const std::vector<NamedField>& fields) {
    std::string key;
    for (const auto& [name, field] : fields) key += concat({name, "=", catalog::to_string(field), " "});
    const auto [item, is_new] = layouts_.try_emplace(key, size_of(out_.fields));
    if (is_new) {
      for (const auto& [name, field] : fields) out_.fields.push_back({field.mask, field.word, term_index(name)});
    }
    return {item->second, size_of(fields)};
  }

  std::uint8_t term_index(const std::string& name) {
    const auto [item, is_new] = terms_.try_emplace(name, size_of(out_.terms));
    if (is_new) out_.terms.push_back(text_(name));
    check_limit(out_.terms.size(), 1 << 8, "field names");
    return static_cast<std::uint8_t>(item->second);
  }

  std::uint32_t traits_index(const TableEvent& event) {
    const catalog::Traits traits{event.counters,
                                 event.counters_smt_off,
                                 event.scale,
                                 event.period,
                                 text_(event.topic),
                                 text_(event.unit),
                                 text_(event.umask_group),
                                 text_(event.umask_excludes),
                                 text_(event.filters),
                                 text_(event.refusal),
                                 text_(event.errata),
                                 event.precise,
                                 event.origin,
                                 event.deprecated,
                                 event.enumerated};
    const auto [item, is_new] = traits_.try_emplace(traits, size_of(out_.traits));
    if (is_new) out_.traits.push_back(traits);
    return item->second;
  }

  std::uint32_t recipe(const TableEvent& event) {
    std::vector<std::pair<std::uint8_t, std::uint64_t>> terms;
    terms.reserve(event.terms.size());
    for (const auto& [name, value] : event.terms) terms.emplace_back(term_index(name), value);
    std::ranges::sort(terms);
    std::string bytes;
    append_leb128(bytes, traits_index(event));
    append_leb128(bytes, terms.size());
    for (const auto& [term, value] : terms) {
      append_leb128(bytes, term);
      append_leb128(bytes, value);
    }
    return recipe_(bytes);
  }

  void add_names() {
    std::ranges::sort(entries_, [](const EventEntry& left, const EventEntry& right) {
      const int order = left.event->name.compare(right.event->name);
      return order != 0 ? order < 0 : left.entry.table < right.entry.table;
    });
    const std::string* last = nullptr;
    for (const auto& [event, entry] : entries_) {
      if (last == nullptr || *last != event->name) {
        last = &event->name;
        out_.names.push_back({size_of(out_.name_text), size_of(out_.entries)});
        out_.name_text.append(event->name).push_back('\0');
        out_.letter_umasks |= catalog::letter_bit(std::string_view(*last).substr(last->rfind('.') + 1));
      }
      out_.entries.push_back(entry);
      out_.description_offsets.push_back(description_(event->description));
    }
    out_.names.push_back({size_of(out_.name_text), size_of(out_.entries)});
  }

  void add_slots() {
    const std::uint32_t count = size_of(out_.names) - 1;
    out_.slots.resize(catalog::first_slot(UINT32_MAX, count) + 2);
    for (std::uint32_t name = 0; name < count; ++name) {
      const std::uint32_t hash = catalog::hash_name(&out_.name_text[out_.names[name].text]);
      std::size_t slot = catalog::first_slot(hash, count);
      while (out_.slots[slot] != 0) ++slot;
      if (slot == out_.slots.size() - 1) out_.slots.push_back(0);
      out_.slots[slot] = (hash & ~catalog::slot_index_mask) | (name + 1);
    }
  }

  Packed out_;
  Pool text_{out_.strings, true};
  Pool description_{out_.description_text, true};
  Pool recipe_{out_.recipes, false};
  std::unordered_map<std::string, std::uint32_t> layouts_;
  std::unordered_map<std::string, std::uint32_t> terms_;
  std::map<catalog::Traits, std::uint32_t> traits_;
  std::multimap<std::int64_t, catalog::CpuRule> cpu_rules_;
  std::vector<EventEntry> entries_;
};

}  // namespace

catalog::Catalog Packed::view() const {
  return {.strings = strings.c_str(),
          .name_text = name_text.c_str(),
          .recipes = recipes.c_str(),
          .models = models,
          .cpu_rules = cpu_rules,
          .common_names = common_names,
          .tables = tables,
          .fields = fields,
          .terms = terms,
          .traits = traits,
          .names = std::span(names).first(names.size() - 1),
          .entries = entries,
          .slots = slots,
          .letter_umasks = letter_umasks,
          .descriptions = {description_offsets, description_text.c_str()}};
}

Packed pack(std::span<const Model> models, const Rules& rules) { return Packer().pack(models, rules); }

}  // namespace pmucat::codegen
