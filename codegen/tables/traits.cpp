#include "codegen/tables/traits.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "catalog/format.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || std::string_view("_.-=").find(c) != std::string_view::npos;
}

std::string read_name(const RawEvent& raw) {
  std::string name = catalog::folded(raw.name());
  if (name.empty()) raw.fail("EventName", "every event needs a name");
  if (name.size() > catalog::max_name_length || !std::ranges::all_of(name, is_name_character)) {
    raw.fail("EventName", concat({"a name is at most ", std::to_string(catalog::max_name_length),
                                  " letters, digits and the characters _ . - : ="}));
  }
  return name;
}

/// "0,1,2,3", "0-3", "Fixed counter 2", "FIXED", or 32 + N for fixed counter N.
std::uint64_t read_counters(const RawEvent& raw, std::string_view key) {
  const std::string text = catalog::folded(raw.text(key));
  if (text.empty()) return 0;
  std::uint64_t mask = 0;
  for (std::string_view item : cells(text, ',')) {
    if (item.empty()) continue;  // Some lists end in a comma.
    const bool fixed = item.starts_with("fixed");
    if (fixed) item = item == "fixed" ? "0" : split(item).back();
    const std::vector<std::string_view> range = cells(item, '-');
    const std::uint64_t low = raw.parse(key, range.size() == 2 ? range[0] : item);
    const std::uint64_t high = raw.parse(key, range.back());
    const unsigned first = fixed ? first_fixed_bit : 0;
    if (high >= 64 - first || low > high) raw.fail(key, concat({"there is no counter ", item}));
    for (std::uint64_t counter = low; counter <= high; ++counter) mask |= std::uint64_t{1} << (first + counter);
  }
  return mask;
}

catalog::Precise read_precise(const RawEvent& raw) {
  const std::uint64_t level = std::max(raw.number_up_to(2, "PEBS"), raw.number_up_to(1, "Precise"));
  if (level == 2 || raw.number("CollectPEBSRecord") == 3) return catalog::Precise::required;
  if (level == 1) return catalog::Precise::possible;
  return raw.text("PEBS").empty() && raw.text("Precise").empty() ? catalog::Precise::unknown : catalog::Precise::no;
}

/// Whether what follows a scale is more of a number, as in 1,024 or 1 024 or 1/64 or 2^10 or 0x40, and not a unit.
bool continues_number(std::string_view rest) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t digit = rest.find_first_of(digits);
  if (digit == std::string_view::npos) return false;
  const std::string_view between = trimmed(rest.substr(0, digit));
  // "1 4K pages" has a unit that starts with a digit. Thousands come in threes.
  if (between.empty()) return std::min(rest.find_first_not_of(digits, digit), rest.size()) - digit == 3;
  const auto is_letter = [](char c) { return catalog::fold(c) >= 'a' && catalog::fold(c) <= 'z'; };
  return catalog::lists_name("x e", between) || std::ranges::none_of(between, is_letter);
}

void read_scale(const RawEvent& raw, TableEvent& event) {
  const std::string_view text = raw.text("ScaleUnit");
  if (text.empty()) return;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), event.scale);
  if (error != std::errc{} || !std::isfinite(event.scale) || event.scale <= 0) {
    raw.fail("ScaleUnit", concat({quote(text), " does not start with a decimal number above 0"}));
  }
  check_scale_ends(text, raw.place());
  event.unit = trimmed(text.substr(end - text.data()));
}

/// Runs of white space and control characters become one space.
std::string one_line(std::string_view text) {
  std::string line;
  if (is_absent(text) || text == "0") return line;
  line.reserve(text.size());
  for (const char c : text) {
    if (static_cast<unsigned char>(c) > ' ' && c != '\x7f') {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

/// Ampere writes the word "Errata" before the number.
std::string read_errata(const RawEvent& raw) {
  constexpr std::string_view word = "Errata ";
  const std::string text = one_line(raw.record["Errata"]);
  return text.substr(text.starts_with(word) ? word.size() : 0);
}

}  // namespace

TableEvent read_traits(const RawEvent& raw) {
  TableEvent event{.name = read_name(raw),
                   .description = description_of(raw.record),
                   .umask_group = std::string(raw.text("UMaskGroup")),
                   .errata = read_errata(raw),
                   .counters = read_counters(raw, "Counter"),
                   .counters_smt_off = read_counters(raw, "CounterHTOff"),
                   .period = static_cast<std::uint32_t>(raw.number_up_to(UINT32_MAX, "SampleAfterValue")),
                   .precise = read_precise(raw),
                   .deprecated = raw.number("Deprecated") != 0,
                   .enumerated = raw.number("Enumerated") != 0};
  if (!event.umask_group.empty() && !catalog::parse_field(event.umask_group)) {
    raw.fail("UMaskGroup", "expected bits, such as config:13-15");
  }
  read_scale(raw, event);
  return event;
}

void check_scale_ends(std::string_view scale_unit, std::string_view place) {
  double scale = 0;
  const char* end = scale_unit.data() + scale_unit.size();
  const auto [unit, error] = std::from_chars(scale_unit.data(), end, scale);
  if (error != std::errc{} || !continues_number({unit, end})) return;
  throw BadFile(place, concat({"key ScaleUnit: ", quote(scale_unit),
                               " must be one decimal number and then the unit, as in 1024Bytes or 0.5MiB"}));
}

std::string description_of(const Record& record) {
  std::string brief = one_line(record[record.find("BriefDescription") != nullptr ? "BriefDescription" : "Description"]);
  std::string full = one_line(record["PublicDescription"]);
  if (brief.empty()) return full;
  if (full.empty() || brief.starts_with(full) || full == brief + ".") return brief;
  return concat({brief, "\n", full});
}

}  // namespace pmucat::codegen
