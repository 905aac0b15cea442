#include "catalog/cpu.hpp"

#include <regex.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <new>
#include <string>

#include "catalog/name.hpp"

namespace pmucat::catalog {
namespace {

/// Removes and gives the text before the first `separator`.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> hex_number(std::string_view text) {
  return same_name(text.substr(0, 2), "0x") ? whole_number(text.substr(2), 16) : std::nullopt;
}

struct X86Id {
  std::string_view vendor;
  std::uint64_t family;
  std::uint64_t model;
  std::optional<std::uint64_t> stepping;
};

constexpr unsigned stepping_count = 16;

std::optional<X86Id> parse_x86(std::string_view id) {
  if (id.ends_with('-')) return std::nullopt;
  const std::string_view vendor = take_part(id, '-');
  const auto family = whole_number(take_part(id, '-'), 10);
  const auto model = whole_number(take_part(id, '-'), 16);
  const auto stepping = whole_number(id, 16);
  if (vendor.empty() || !family || !model) return std::nullopt;
  if (!id.empty() && (!stepping || *stepping >= stepping_count)) return std::nullopt;
  return X86Id{vendor, *family, *model, stepping};
}

template <typename Matches>
const CpuRule* first_match(const Catalog& catalog, Arch arch, Matches matches) {
  for (const CpuRule& rule : catalog.cpu_rules) {
    if (catalog.models[rule.model].arch == arch && matches(rule)) return &rule;
  }
  return nullptr;
}

const CpuRule* find_x86(const Catalog& catalog, const X86Id& id) {
  const auto with_stepping = [&](std::uint64_t stepping) {
    return first_match(catalog, Arch::x86, [&](const CpuRule& rule) {
      return rule.family == id.family && rule.first_model <= id.model && id.model <= rule.last_model &&
             (rule.steppings >> stepping & 1) != 0 && same_name(catalog.text(rule.vendor), id.vendor);
    });
  };
  const CpuRule* rule = with_stepping(id.stepping.value_or(0));
  for (unsigned stepping = 1; rule != nullptr && !id.stepping && stepping < stepping_count; ++stepping) {
    const CpuRule* other = with_stepping(stepping);
    if (other == nullptr || other->model != rule->model) return nullptr;
  }
  return rule;
}

const CpuRule* find_arm64(const Catalog& catalog, std::uint64_t midr) {
  constexpr std::uint64_t release = 0x00f0'000f;  // Variant and revision: a rule holds from its own release on.
  return first_match(catalog, Arch::arm64, [&](const CpuRule& rule) {
    return (rule.midr & ~release) == (midr & ~release) && (rule.midr & release) <= (midr & release);
  });
}

const CpuRule* find_by_pattern(const Catalog& catalog, Arch arch, std::string_view id) {
  return first_match(catalog, arch, [&](const CpuRule& rule) { return matches_regex(catalog.text(rule.pattern), id); });
}

const CpuRule* find_by_id(const Catalog& catalog, Arch arch, std::string_view id) {
  if (arch == Arch::x86) return find_x86(catalog, *parse_x86(id));
  if (arch == Arch::arm64) return find_arm64(catalog, *hex_number(id));
  if (arch != Arch::powerpc) return find_by_pattern(catalog, arch, id);
  std::array<char, 11> padded{};
  std::snprintf(padded.data(), padded.size(), "0x%08x", static_cast<unsigned>(*hex_number(id)));
  return find_by_pattern(catalog, arch, padded.data());
}

}  // namespace

std::optional<Arch> arch_of_id(std::string_view id) {
  if (same_name(id.substr(0, 4), "IBM,")) return Arch::s390;
  if (const auto number = hex_number(id)) {
    // Every MIDR names an implementer and has 0xf for its architecture; sysfs pads it to 16 digits.
    const bool midr = *number >> 24 != 0 && (*number >> 16 & 0xf) == 0xf;
    return midr || id.size() > 10 ? Arch::arm64 : Arch::powerpc;
  }
  if (std::string_view rest = id; hex_number(take_part(rest, '-'))) {
    return hex_number(take_part(rest, '-')) && hex_number(rest) ? std::optional(Arch::riscv) : std::nullopt;
  }
  return parse_x86(id) ? std::optional(Arch::x86) : std::nullopt;
}

const CpuRule* find_rule(const Catalog& catalog, std::string_view id) {
  const auto arch = arch_of_id(id);
  return arch ? find_by_id(catalog, *arch, id) : nullptr;
}

std::vector<const Model*> family_of(const Catalog& catalog, const CpuRule& rule) {
  std::vector<const Model*> models;
  for (const CpuRule& other : catalog.cpu_rules) {
    const Model* model = &catalog.models[other.model];
    const bool same_family = other.family == rule.family && catalog.text(other.vendor) == catalog.text(rule.vendor);
    if (same_family && other.model != rule.model && std::ranges::count(models, model) == 0) models.push_back(model);
  }
  models.push_back(&catalog.models[rule.model]);
  return models;
}

bool has_pmuv3(const Catalog& catalog, std::string_view midr) {
  const std::uint64_t implementer = hex_number(midr).value_or(0) >> 24;
  return std::ranges::none_of(catalog.cpu_rules, [&](const CpuRule& rule) {
    return rule.midr >> 24 == implementer && lists_name(catalog.text(rule.lacks), arm_pmu);
  });
}

bool could_be(const Catalog& catalog, std::string_view id, const Model& model) {
  if (arch_of_id(id) != model.arch) return false;
  if (model.arch == Arch::arm64) {
    const bool model_has_pmuv3 = std::ranges::none_of(catalog.cpu_rules, [&](const CpuRule& rule) {
      return &catalog.models[rule.model] == &model && lists_name(catalog.text(rule.lacks), arm_pmu);
    });
    return has_pmuv3(catalog, id) == model_has_pmuv3;
  }
  if (model.arch != Arch::x86) return true;
  const std::string_view vendor = take_part(id, '-');
  return std::ranges::any_of(catalog.cpu_rules, [&](const CpuRule& rule) {
    return &catalog.models[rule.model] == &model && same_name(catalog.text(rule.vendor), vendor);
  });
}

bool lists_name(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    if (same_name(take_part(list, ' '), name)) return true;
  }
  return false;
}

bool matches_regex(std::string_view pattern, std::string_view text) {
  const std::string pattern_string(pattern);
  const std::string text_string(text);
  // glibc's regexec answers "no match" when it runs out of memory, and only errno tells. A malloc that succeeds may set
  // errno too, so there is a second attempt.
  for (int attempt = 0; attempt < 2; ++attempt) {
    errno = 0;
    regex_t regex;
    regmatch_t match{};
    bool found = false;
    if (regcomp(&regex, pattern_string.c_str(), REG_EXTENDED | REG_ICASE) == 0) {
      found = regexec(&regex, text_string.c_str(), 1, &match, 0) == 0;
      regfree(&regex);
    }
    if (errno != ENOMEM) return found && match.rm_so == 0 && static_cast<std::size_t>(match.rm_eo) == text.size();
  }
  throw std::bad_alloc();
}

std::string_view to_string(Arch arch) {
  static constexpr char names[][8] = {"x86", "arm64", "powerpc", "s390", "riscv"};
  return names[static_cast<std::size_t>(arch)];
}

}  // namespace pmucat::catalog
