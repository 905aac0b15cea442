#include <fmt/format.h>
#include <pmucat/explain.hpp>

#include <algorithm>
#include <bit>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/encode/formats.hpp"

namespace pmucat::tools {
namespace {

std::string summary(const Encoding& encoding, std::size_t index, std::string_view event) {
  std::string text = encoding.type ? fmt::format("type {}", *encoding.type) : "type set at boot";
  if (encoding.generic_type && !encoding.type)
    text = fmt::format("type {} with the PMU's type in bits 32-63", *encoding.generic_type);
  for (std::size_t word = 0; word < config_names.size(); ++word) {
    if (word == 0 || encoding.config[word] != 0)
      text += fmt::format(", {} {:#x}", config_names[word], encoding.config[word]);
  }
  if (encoding.bp_type != 0) text += fmt::format(", bp_type {}", encoding.bp_type);
  if (encoding.sample_period != 0)
    text += fmt::format(", {} {}", encoding.freq ? "sample_freq" : "sample_period", encoding.sample_period);
  for (const auto& [name, value] : attr_flags(encoding)) {
    if (value != 0) text += name == "precise_ip" ? fmt::format(", {} {}", name, value) : fmt::format(", {}", name);
  }
  text += opener_text(encoding, event);
  if (encoding.scale != 1) text += fmt::format(", scale {:g}", encoding.scale);
  if (!encoding.unit.empty()) text += fmt::format(", unit {}", encoding.unit);
  if (encoding.snapshot) text += ", snapshot";
  if (encoding.per_package) text += ", per_package";
  if (encoding.leader_index != index) text += ", member of the group above";
  return text;
}

/// The bits of `value` under `mask`, a byte at a time, with dots for the others.
std::string bit_row(std::uint64_t value, std::uint64_t mask, int bytes) {
  std::string row;
  for (int bit = bytes * 8 - 1; bit >= 0; --bit) {
    row += (mask >> bit & 1) == 0 ? '.' : static_cast<char>('0' + (value >> bit & 1));
    if (bit % 8 == 0 && bit != 0) row += ' ';
  }
  return row;
}

struct DrawnRow {
  std::string label;
  std::string bits;
  std::string value;
};

/// If a terminal has no room for all three in a line, the bits go under their label and value.
void print_rows(std::span<const DrawnRow> rows, std::size_t label_width) {
  const auto line_of = [&](const DrawnRow& row) {
    return fmt::format("    {:{}}  {}{}", row.label, label_width, row.bits, row.value);
  };
  const std::size_t room = cli::terminal_width(stdout);
  const bool fit =
      room == 0 || std::ranges::all_of(rows, [&](const DrawnRow& row) { return cli::width_of(line_of(row)) <= room; });
  for (const DrawnRow& row : rows) {
    fmt::print("{}\n", fit ? line_of(row) : fmt::format("    {}{}\n      {}", row.label, row.value, row.bits));
  }
}

void draw_word(const Explanation& explanation, unsigned word, std::uint64_t value) {
  const int bytes = std::max((static_cast<int>(std::bit_width(value)) + 7) / 8, 2);
  std::string ruler;
  for (int byte = bytes - 1; byte >= 0; --byte) ruler += fmt::format(" {:>8}", byte * 8);
  std::vector<DrawnRow> rows{{"bit", ruler.substr(1), ""}};
  std::size_t width = config_names[word].size();
  for (const FieldValue& field : explanation.fields) {
    width = std::max(width, field.name.size());
    if (field.word != word) continue;
    rows.push_back({cli::printable(field.name), bit_row(value, field.mask, bytes),
                    fmt::format("  {:#x}  ({})", field.value, field.bits)});
  }
  if (rows.size() == 1) return;
  rows.push_back(
      {std::string(config_names[word]), bit_row(value, ~std::uint64_t{0}, bytes), fmt::format("  {:#x}", value)});
  print_rows(rows, width);
}

void print_explanation(const Encoding& encoding) {
  const Explanation explanation = explain(encoding);
  for (unsigned word = 0; word < config_names.size(); ++word) draw_word(explanation, word, encoding.config[word]);
  if (!explanation.stands_for.empty()) cli::print_wrapped(stdout, "    stands for: ", explanation.stands_for);
  if (!explanation.errata.empty()) cli::print_wrapped(stdout, "    errata: ", explanation.errata);
  if (!explanation.model.empty()) {
    const std::string table =
        explanation.version.empty() ? explanation.model : explanation.model + ' ' + explanation.version;
    cli::print_wrapped(stdout, "    table: ", fmt::format("{}, from {}", table, explanation.source));
  }
  fmt::print("    layout: {}\n", explanation.layout.empty() ? "built in" : cli::printable(explanation.layout));
  if (encoding.suggested_period != 0) fmt::print("    suggested period: {}\n", encoding.suggested_period);
  cli::print_wrapped(stdout, "    canonical: ", canonical(encoding));
}

}  // namespace

std::string opener_text(const Encoding& encoding, std::string_view event) {
  std::string text;
  for (const auto& [name, value] : opener_flags(encoding)) {
    if (value != 0) text += fmt::format(", {}", name);
  }
  if (encoding.cpu) text += fmt::format(", cpu {}", *encoding.cpu);
  if (!encoding.cpu_list.empty()) text += fmt::format(", cpus {}", encoding.cpu_list);
  if (encoding.label.length != 0)
    text += fmt::format(", name {}", event.substr(encoding.label.offset, encoding.label.length));
  return text;
}

void print_text(const Answer& answer) {
  cli::print_wrapped(stdout, "", answer.event);
  for (std::size_t i = 0; i < answer.encodings.size(); ++i) {
    const Encoding& encoding = answer.encodings[i];
    const std::string pmu = encoding.pmu.empty() ? "" : std::string(encoding.pmu) + ": ";
    cli::print_wrapped(stdout, "  " + pmu, summary(encoding, i, answer.event));
    if (answer.explain) print_explanation(encoding);
  }
}

}  // namespace pmucat::tools
