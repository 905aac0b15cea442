// The C text of a header: header_runtime.h, then the data that it reads.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "tools/encode/formats.hpp"
#include "tools/encode/header.hpp"

namespace pmucat::tools {
namespace {

constexpr std::string_view runtime =
#include "header_runtime.inc"
    ;

/// Users' text goes only here and into names, so that it can end no comment and form no trigraph.
std::string c_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    result += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return result + '"';
}

/// FNV-1a. Data is named and guarded by its content, so that two headers in one file share what they both have.
std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100'0000'01b3;
  return fmt::format("{:016x}", hash);
}

std::string guarded(std::string_view text) {
  return fmt::format("\n#ifndef PMU_DETAIL_{0}\n#define PMU_DETAIL_{0}\n{1}#endif\n", fingerprint(text), text);
}

/// The CPUs of a rule, as pmu_detail_rule has them.
struct KeyRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t steppings = 0;
};

KeyRange keys_of(const CpuRule& rule) {
  const std::uint32_t family = std::uint32_t{rule.family} << 8;
  if (!rule.vendor.empty()) {
    return {family | rule.first_model, family | std::min<std::uint32_t>(rule.last_model, 0xff), rule.steppings};
  }
  const std::uint32_t midr = rule.midr;
  const std::uint32_t key = (midr & 0xff00'0000) | (midr & 0xf'fff0) << 4 | (midr >> 16 & 0xf0) | (midr & 0xf);
  return midr != 0 ? KeyRange{key, key | 0xff, 1} : KeyRange{};
}

bool overlap(const CpuRule& left, const CpuRule& right) {
  const KeyRange a = keys_of(left);
  const KeyRange b = keys_of(right);
  return left.vendor == right.vendor && a.first <= b.last && b.first <= a.last && (a.steppings & b.steppings) != 0;
}

/// A rule of another model stays if it takes CPUs away from a later one that the header has.
std::string rules_text(const Header& header) {
  const auto is_held = [&](const CpuRule& rule) { return header.models.contains(rule.model); };
  std::string text;
  for (auto rule = header.rules.begin(); rule != header.rules.end(); ++rule) {
    const auto shadowed = [&](const CpuRule& later) { return is_held(later) && overlap(*rule, later); };
    if (!is_held(*rule) && std::none_of(rule, header.rules.end(), shadowed)) continue;
    const KeyRange keys = keys_of(*rule);
    text += fmt::format("  {{{}, {:#x}, {:#x}, {:#x}, {}}},\n", c_string(rule->vendor), keys.first, keys.last,
                        keys.steppings, c_string(is_held(*rule) ? rule->model : ""));
  }
  return text + "  {NULL, 0, 0, 0, NULL}\n";
}

const char* binding_of(const Encoding& encoding) {
  if (!encoding.core) return encoding.type ? "FIXED" : "CPU_WIDE";
  // The kernel has named the core PMUs of hybrid CPUs alike since it first had them.
  const bool hybrid = encoding.generic_type || encoding.pmu.starts_with("cpu_");
  return !hybrid && (encoding.type || encoding.accepts_raw) ? "CORE" : "NAMED";
}

/// A pmu_detail_row, less its models.
std::string row_text(const Encoding& encoding) {
  unsigned flags = 0;
  unsigned bit = 0;
  for (const auto& [name, value] : attr_flags(encoding)) {
    if (name != "precise_ip") flags |= value << bit++;
  }
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  const std::uint64_t config = encoding.generic_type ? encoding.config[0] & 0xffff'ffff : encoding.config[0];
  return fmt::format("{}, PMU_DETAIL_{}, {}, {:#x}, {:#x}, {:#x}, {}, {}, {}, {:#x}, {:#}, {}", c_string(encoding.pmu),
                     binding_of(encoding), type, config, encoding.config[1], encoding.config[2], encoding.sample_period,
                     encoding.bp_type, encoding.precise_ip, flags, encoding.scale, c_string(encoding.unit));
}

/// Models that agree on all their rows share them.
std::string rows_text(const HeaderEvent& event) {
  struct Shared {
    std::vector<std::string> rows;
    std::string models = " ";
  };
  std::vector<Shared> all;
  for (const auto& [model, encodings] : event.models) {
    std::vector<std::string> rows;
    std::ranges::transform(encodings, std::back_inserter(rows), row_text);
    auto shared = std::ranges::find(all, rows, &Shared::rows);
    if (shared == all.end()) shared = all.insert(shared, {rows});
    shared->models.append(model).append(" ");
  }
  std::string text;
  for (const auto& [rows, models] : all) {
    for (const std::string& row : rows) text += fmt::format("  {{{},\n   {}}},\n", c_string(models), row);
  }
  return text + "  {NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL}\n";
}

/// The `name=` term or else the event, in lower case, with `_` for each run of other characters.
std::string c_name(const HeaderEvent& event) {
  const Span label = event.models.front().encodings.front().label;
  std::string name;
  for (const unsigned char c : label.length != 0 ? event.text.substr(label.offset, label.length) : event.text) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "unnamed" : name;
}

}  // namespace

std::string header_text(const Header& header) {
  const std::string rules = rules_text(header);
  const std::string rules_name = "pmu_detail_rules_" + fingerprint(rules);
  std::string data =
      guarded(fmt::format("PMU_STATIC const struct pmu_detail_rule {}[] = {{\n{}}};\n", rules_name, rules));
  std::string contents;
  std::set<std::string> names;
  for (const HeaderEvent& event : header.events) {
    const std::string base = header.prefix + c_name(event);
    std::string name = base;
    for (int number = 2; !names.insert(name).second; ++number) name = fmt::format("{}_{}", base, number);
    contents += fmt::format(" *   {}\n", name);
    data +=
        guarded(fmt::format("PMU_STATIC const struct pmu_detail_row pmu_detail_rows_{0}[] = {{\n{1}}};\n"
                            "PMU_STATIC const struct pmu_event {0} = {{\n  {2}, pmu_detail_rows_{0}, {3}}};\n",
                            name, rows_text(event), c_string(event.text), rules_name));
  }
  return fmt::format("/* Generated by pmu-encode --format header. Its events, in the order given:\n *\n{} */\n{}{}",
                     contents, runtime, data);
}

}  // namespace pmucat::tools
