#include "codegen/generate/libpfm_data.hpp"

#include <algorithm>
#include <bit>

#include "catalog/format.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/raw_event.hpp"
#include "codegen/tables/rules.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

std::vector<LibpfmName> names_in(const RawEvent& raw) {
  const Record& record = raw.record;
  LibpfmName shared{.name = catalog::folded(raw.name()),
                    .same = catalog::folded(record["Same"]),
                    .config = {raw.number("Config"), raw.number("Config1")},
                    .extra_field = std::string(record["Field"]),
                    .excludes = std::string(record["Excludes"])};
  if (!record["Group"].empty()) shared.group = catalog::parse_field(record["Group"]).value();
  std::vector<LibpfmName> names;
  for (const std::string_view item : split(record["Umasks"])) {
    const auto [umask, bits] = split_assignment(item);
    LibpfmName& name = names.emplace_back(shared);
    name.name += '.' + catalog::folded(umask);
    name.config[shared.group.word] |= raw.parse("Umasks", bits);
  }
  if (names.empty()) names.push_back(std::move(shared));
  for (LibpfmName& name : names) {
    if (name.same.empty()) name.same = name.name;
  }
  return names;
}

/// `from` and `to` are fields of the same width.
void move_bits(detail::Field from, detail::Field to, detail::Config& config) {
  const std::uint64_t value = detail::extract(from, config);
  config[from.word] &= ~from.mask;
  if (!detail::deposit(to, value | detail::extract(to, config), config)) throw std::logic_error("Move loses bits");
}

/// The umask 1 << N becomes N.
void use_bit_number(LibpfmName& name) {
  const std::uint64_t number = std::countr_zero(detail::extract(name.group, name.config));
  name.config[0] = (name.config[0] & ~name.group.mask) | number << std::countr_zero(name.group.mask);
  name.group = {};
}

void apply_correction(const RawEvent& correction, LibpfmName& name) {
  name.corrected = true;
  if (correction.record.find("Config") != nullptr) name.config[0] = correction.number("Config");
  if (correction.record.find("BitNumber") != nullptr) use_bit_number(name);
  if (const auto bits = catalog::parse_field(correction.record["Clear"])) name.config[bits->word] &= ~bits->mask;
  if (const auto bits = catalog::parse_field(correction.record["Set"])) name.config[bits->word] |= bits->mask;
  const auto fields = split(correction.record["Move"]);
  if (fields.empty()) return;
  const detail::Field from = catalog::parse_field(fields.at(0)).value();
  const detail::Field to = catalog::parse_field(fields.at(1)).value();
  move_bits(from, to, name.config);
  if (from.word == to.word || name.group.word != from.word) return;
  detail::Config group{};
  group[from.word] = name.group.mask;
  move_bits(from, to, group);
  name.group = {group[to.word], to.word};
}

void apply_corrections(std::span<const Record> corrections, std::string_view pmu, std::vector<LibpfmName>& names) {
  for (const Record& correction : corrections) {
    if (!matches_any(correction["Libpfm"], pmu)) continue;
    const std::string_view globs = correction["EventName"];
    const auto is_meant = [&](const LibpfmName& name) { return matches_any(globs, name.name); };
    if (correction.find("Drop") != nullptr) std::erase_if(names, is_meant);
    for (LibpfmName& name : names) {
      if (is_meant(name)) apply_correction({correction, "data/libpfm/corrections.json"}, name);
    }
  }
}

}  // namespace

LibpfmData::LibpfmData(const std::string& folder)
    : pmus(read_json(folder + "/pmus.json").records), modifiers(read_json(folder + "/modifiers.json").records) {
  for (const std::string& path : {folder + "/events.json", folder + "/architectural.json"}) {
    for (const Record& record : read_json(path).records) {
      const std::vector<LibpfmName> names = names_in({record, path});
      for (const std::string_view pmu : split(record["Libpfm"])) {
        std::vector<LibpfmName>& all = names_[std::string(pmu)];
        all.insert(all.end(), names.begin(), names.end());
      }
    }
  }
  const Document corrections = read_json(folder + "/corrections.json");
  for (auto& [pmu, names] : names_) apply_corrections(corrections.records, pmu, names);
}

const std::vector<LibpfmName>& LibpfmData::names_of(const std::string& key) const {
  static const std::vector<LibpfmName> none;
  const auto found = names_.find(key);
  return found != names_.end() ? found->second : none;
}

bool is_for_model(const Record& row, const Model& model) { return !model.soc && applies(row, facts_of(model)); }

std::string with_instance(std::string_view pattern, std::string_view instance) {
  return pattern.ends_with('#') ? concat({pattern.substr(0, pattern.size() - 1), instance}) : std::string(pattern);
}

}  // namespace pmucat::codegen
