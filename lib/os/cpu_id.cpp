#include "lib/os/cpu_id.hpp"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include <sys/auxv.h>

#include <array>
#include <charconv>
#include <cstdio>

#include "lib/os/cpu_list.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::os {
namespace {

/// The value on the first line of the form "key : value".
std::string_view value_of(std::string_view text, std::string_view key) {
  for (const std::string_view line : syntax::split(text, "\n")) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos && syntax::trimmed(line.substr(0, colon)) == key) {
      return syntax::trimmed(line.substr(colon + 1));
    }
  }
  return {};
}

/// What lies between `opening` and the next of the `closing` characters.
std::string_view between(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::size_t found = text.find(opening);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + opening.size());
  return text.substr(0, text.find_first_of(closing));
}

[[maybe_unused]] std::string text_or_empty(const std::string& path) {
  auto text = read_text(path, OnIoError::raise);
  return text ? *std::move(text) : "";
}

std::string x86_id_of(std::string_view vendor, unsigned family, unsigned model, unsigned stepping) {
  std::array<char, 32> numbers{};
  std::snprintf(numbers.data(), numbers.size(), "-%u-%X-%X", family, model, stepping);
  return std::string(vendor) + numbers.data();
}

/// A 32-bit kernel has no MIDR in sysfs, so this puts the first CPU's together from its parts.
std::string arm32_id(std::string_view cpuinfo) {
  std::uint64_t midr = 0xf'0000;
  for (const auto& [key, shift] :
       {std::pair{"CPU implementer", 24}, {"CPU variant", 20}, {"CPU part", 4}, {"CPU revision", 0}}) {
    const auto part = syntax::parse_number(value_of(cpuinfo, key), {});
    if (!part) return "";
    midr |= *part << shift;
  }
  return syntax::hex(midr);
}

/// The header of a perf.data has the family, model and stepping in decimal: "GenuineIntel,6,85,4".
std::string perf_data_id(std::string_view text) {
  const std::vector<std::string_view> parts = syntax::split(text, ", ");
  std::array<unsigned, 3> numbers{};
  if (parts.size() != numbers.size() + 1 || parts[0].size() != std::string_view("GenuineIntel").size()) return "";
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const char* end = parts[i + 1].data() + parts[i + 1].size();
    const auto [stop, error] = std::from_chars(parts[i + 1].data(), end, numbers[i]);
    if (error != std::errc{} || stop != end) return "";
  }
  return x86_id_of(parts[0], numbers[0], numbers[1], numbers[2]);
}

}  // namespace

std::string x86_id(std::string_view vendor, std::uint32_t signature) {
  unsigned family = signature >> 8 & 0xf;
  unsigned model = signature >> 4 & 0xf;
  if (family == 0xf) family += signature >> 20 & 0xff;
  if (family >= 6) model |= signature >> 12 & 0xf0;
  return x86_id_of(vendor, family, model, signature & 0xf);
}

std::string signature_id(std::string_view signature) {
  if (signature.find(',') != std::string_view::npos) return perf_data_id(signature);
  if (signature.starts_with("0x") || signature.starts_with("0X")) signature.remove_prefix(2);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(signature.data(), signature.data() + signature.size(), number, 16);
  if (error != std::errc{} || end != signature.data() + signature.size()) return "";
  if (signature.size() < 5 || signature.size() > 8) return "";
  // The fixed bits set a signature apart from a MIDR, which names an implementer in the top byte, and from the PVR of a
  // POWER CPU that has a table, whose major revision would be 15.
  const std::uint32_t family_and_zeros = number & 0xfff0'ff00;
  if (family_and_zeros == 0x600 || family_and_zeros == 0x30'0f00 || family_and_zeros == 0x40'0f00) {
    return x86_id("GenuineIntel", number);  // Families 6, 18 and 19
  }
  const bool zen = (number & 0xff80'ff00) == 0x80'0f00 && family_and_zeros != 0x90'0f00;  // From 23 on, but Hygon's 24
  return zen ? x86_id("AuthenticAMD", number) : "";
}

std::string arm64_id(const std::string& sysfs, std::string_view cpus) {
  const CpuSet set = parse_cpu_list(cpus).value_or(CpuSet());
  // A CPU that is offline has no registers to show.
  for (std::size_t cpu = 0, left = set.count(); left > 0; ++cpu) {
    if (!set[cpu]) continue;
    --left;
    auto id = read_text(sysfs + "/devices/system/cpu/cpu" + std::to_string(cpu) + "/regs/identification/midr_el1",
                        OnIoError::raise);
    if (id) return *std::move(id);
  }
  return "";
}

std::string cpuinfo_id(std::string_view cpuinfo) {
  const auto pvr = syntax::split(between(value_of(cpuinfo, "revision"), "(pvr ", ")"));
  if (pvr.size() == 2) return std::string("0x").append(pvr[0]).append(pvr[1]);
  if (value_of(cpuinfo, "CPU architecture") == "7") return arm32_id(cpuinfo);
  std::string id(value_of(cpuinfo, "mvendorid"));
  if (id.empty()) return id;
  return id.append("-").append(value_of(cpuinfo, "marchid")).append("-").append(value_of(cpuinfo, "mimpid"));
}

std::string s390_id(std::string_view sysinfo, std::string_view service_levels) {
  std::string id(value_of(sysinfo, "Manufacturer"));
  if (id.empty()) return id;
  const std::string_view counters = between(service_levels, "CPU-MF: Counter facility:", "\n");
  for (const std::string_view part : {value_of(sysinfo, "Type"), value_of(sysinfo, "Model"),
                                      between(counters, "version=", " "), between(counters, "authorization=", " ")}) {
    for (const std::string_view item : syntax::split(part)) id.append(",").append(item);
  }
  return id;
}

std::string host_cpu_id() {
#if defined(__x86_64__) || defined(__i386__)
  std::array<unsigned, 3> vendor{};
  std::array<unsigned, 4> leaf{};
  __cpuid(0, leaf[0], vendor[0], vendor[2], vendor[1]);
  __cpuid(1, leaf[0], leaf[1], leaf[2], leaf[3]);
  return x86_id({reinterpret_cast<const char*>(vendor.data()), sizeof vendor}, leaf[0]);
#else
#if defined(__powerpc__)
  // A POWER CPU that runs as an earlier one shows its own PVR, but has only the events that all of them have.
  const auto* platform = reinterpret_cast<const char*>(getauxval(AT_PLATFORM));
  const auto* base_platform = reinterpret_cast<const char*>(getauxval(AT_BASE_PLATFORM));
  if (platform != nullptr && base_platform != nullptr && std::string_view(platform) != base_platform)
    return "0x00ffffff";
#endif
  const std::string id = s390_id(text_or_empty("/proc/sysinfo"), text_or_empty("/proc/service_levels"));
  return id.empty() ? cpuinfo_id(text_or_empty("/proc/cpuinfo")) : id;
#endif
}

}  // namespace pmucat::os
