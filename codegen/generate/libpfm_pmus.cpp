#include "codegen/generate/libpfm_data.hpp"

#include <algorithm>
#include <map>

#include "codegen/tables/layout.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

struct NumberRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// "3-5", "3" or nothing.
NumberRange parse_range(std::string_view text) {
  if (text.empty()) return {};
  const auto ends = cells(text, '-');
  const std::uint64_t first = parse_number(ends.front()).value();
  return {first, parse_number(ends.back()).value() - first + 1};
}

std::string number_or(std::string_view text, std::uint64_t otherwise) {
  return hex(text.empty() ? otherwise : parse_number(text).value());
}

/// Empty if the row is for none of `models`. A row's own list may also have names that only loaded tables use.
std::string model_names(const Record& pmu, std::span<const Model> models) {
  std::string names;
  for (const Model& model : models) {
    if (is_for_model(pmu, model)) names.append(names.empty() ? "" : " ").append(model.name);
  }
  return names.empty() || pmu["Model"].empty() ? names : std::string(pmu["Model"]);
}

bool has_use_for(const Model& model, const Record& modifier) {
  return is_for_model(modifier, model) && std::ranges::any_of(model.tables, [&](const Table& table) {
           return !table.core && (modifier["Pmu"].empty() || modifier["Pmu"] == table.pmu) &&
                  find_field(table.fields, modifier["Field"]);
         });
}

class LibpfmPmuWriter {
 public:
  LibpfmPmuWriter() { offset_of(""); }

  void add_pmu(const Record& pmu, std::string_view models) {
    NumberRange instances = parse_range(pmu["Instances"]);
    for (const std::string_view run : split(pmu["Numbers"])) {
      const NumberRange numbers = parse_range(run);
      pmus_.push_back(
          braced({offset_of(with_instance(pmu["Libpfm"], "")), offset_of(models),
                  offset_of(with_instance(pmu["Pmu"], "")), offset_of(pmu["Ids"]), hex(numbers.first),
                  hex(instances.first), hex(instances.count == 0 ? 0 : numbers.count), number_or(pmu["Counters"], 0),
                  number_or(pmu["FixedCounters"], 0), pmu["Type"] == "uncore" ? "true" : "false",
                  pmu["OwnNames"].empty() ? "false" : "true", pmu["NoLevels"].empty() ? "false" : "true"}));
      instances.first += numbers.count;
    }
  }

  void add_modifier(const Record& row) {
    const auto [enables, bit] = split_assignment(row["Enables"]);
    for (const std::string_view value : split(row["Values"].empty() ? "0" : row["Values"])) {
      modifiers_.push_back(
          braced({offset_of(row["Modifier"]), offset_of(row["Model"]), offset_of(row["Pmu"]), offset_of(row["Field"]),
                  number_or(row["Part"], UINT64_MAX), number_or(row["Mask"], 0), number_or(value, 0),
                  offset_of(enables), number_or(bit, 0), offset_of(row["Replaces"])}));
    }
  }

  [[nodiscard]] std::string source() const {
    return concat(
        {"// Generated from data/libpfm.\n#include <array>\n\n#include \"catalog/libpfm_pmus.hpp\"\n\n"
         "namespace pmucat::catalog {\n\nLibpfmPmus builtin_libpfm_pmus() {\n",
         array("LibpfmPmu", "pmus", pmus_), array("LibpfmModifier", "modifiers", modifiers_),
         "return {pmus, modifiers,\n", strings_, "};\n}\n\n}  // namespace pmucat::catalog\n"});
  }

 private:
  static std::string braced(std::initializer_list<std::string> members) {
    std::string text;
    for (const std::string& member : members) text.append(text.empty() ? "{" : ",").append(member);
    return text + "}";
  }

  static std::string array(std::string_view type, std::string_view name, std::span<const std::string> rows) {
    std::string text =
        concat({"static constexpr std::array<", type, ", ", std::to_string(rows.size()), "> ", name, "{"});
    for (const std::string& row : rows) text += concat({"\n", type, row, ","});
    return text + "};\n";
  }

  std::string offset_of(std::string_view text) {
    const auto [item, is_new] = offsets_.try_emplace(std::string(text), size_);
    if (is_new) {
      strings_ += concat({"\"", text, "\\0\"\n"});
      size_ += text.size() + 1;
    }
    return std::to_string(item->second);
  }

  std::map<std::string, std::size_t> offsets_;
  std::size_t size_ = 0;
  std::string strings_;
  std::vector<std::string> pmus_;
  std::vector<std::string> modifiers_;
};

}  // namespace

std::string emit_libpfm_pmus(const LibpfmData& data, std::span<const Model> models) {
  LibpfmPmuWriter writer;
  for (const Record& pmu : data.pmus) {
    if (const std::string names = model_names(pmu, models); !names.empty()) writer.add_pmu(pmu, names);
  }
  for (const Record& modifier : data.modifiers) {
    if (std::ranges::any_of(models, [&](const Model& model) { return has_use_for(model, modifier); }))
      writer.add_modifier(modifier);
  }
  return writer.source();
}

}  // namespace pmucat::codegen
