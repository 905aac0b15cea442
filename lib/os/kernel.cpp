#include "lib/os/kernel.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>

#include "lib/os/cpu_id.hpp"

namespace pmucat::os {
namespace {

bool has_core_name(std::string_view name) {
  return name == "cpu" || name.starts_with("cpu_") || name == "cpum_cf" || name.starts_with("armv");
}

}  // namespace

std::string pmu_folder(std::string_view pmu, std::string_view sysfs) {
  return std::string(sysfs).append("/bus/event_source/devices/").append(pmu);
}

// Going by the name saves looking into hundreds of uncore folders. Some arm64 drivers, such as Apple's, have names of
// their own, and their `cpus` file tells them apart.
std::vector<std::string> core_pmus(std::span<const std::string> pmus, const std::string& sysfs) {
  const bool by_name = std::ranges::any_of(pmus, has_core_name) || arm64_id(sysfs, "0-3").empty();
  std::vector<std::string> cores;
  for (const std::string& pmu : pmus) {
    if (by_name ? has_core_name(pmu) : read_text(pmu_folder(pmu, sysfs) + "/cpus", OnIoError::raise).has_value())
      cores.push_back(pmu);
  }
  return cores;
}

Result<std::vector<std::string>> pmu_names() { return list_optional_folder(pmu_folder("")); }

Result<std::vector<std::string>> core_pmu_names() {
  const auto pmus = pmu_names();
  if (!pmus) return pmus.error();
  return catch_read_failure([&]() -> Result<std::vector<std::string>> { return core_pmus(*pmus, host_sysfs); });
}

Result<std::optional<std::uint32_t>> type_of_pmu(std::string_view pmu) {
  const auto type = read_number(pmu_folder(pmu) + "/type", UINT32_MAX);
  if (type) return {static_cast<std::uint32_t>(*type)};
  if (type.error().system_error == ENOENT) return {std::nullopt};
  return type.error();
}

Result<bool> pmu_has_file(std::string_view pmu, const std::string& file) {
  const auto text = read_text(pmu_folder(pmu) + '/' + file);
  if (text || text.error().system_error == ENOENT) return text.has_value();
  return text.error();
}

std::optional<long> kernel_setting(const char* name) {
  const auto text = read_text(std::string("/proc/sys/kernel/") + name);
  long number = 0;
  if (!text || std::from_chars(text->data(), text->data() + text->size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

int perf_event_open(const perf_event_attr* attr, pid_t pid, int cpu, int leader, unsigned long flags) {
  const long fd = syscall(SYS_perf_event_open, attr, pid, cpu, leader, flags | PERF_FLAG_FD_CLOEXEC);
  return fd < 0 ? -errno : static_cast<int>(fd);
}

}  // namespace pmucat::os
