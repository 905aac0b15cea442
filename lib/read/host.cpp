#include "lib/read/host.hpp"

#include <dirent.h>
#include <unistd.h>
#include <pmucat/detail/system_error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "lib/machine/host_model.hpp"

namespace pmucat::reading {
namespace {

Error cannot_read(const std::string& path, int cause) {
  return {
      .code = detail::code_of_errno(cause),
      .message = "cannot read " + path + ": " + std::strerror(cause) + (cause == EMFILE ? "; raise 'ulimit -n'" : ""),
      .system_error = cause};
}

Result<std::optional<long>> number_in_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr && errno == ENOENT) return {std::nullopt};
  if (file == nullptr) return cannot_read(path, errno);
  long number = 0;
  errno = 0;
  const bool found = std::fscanf(file, "%ld", &number) == 1;
  const int cause = errno;
  std::fclose(file);
  if (found) return {number};
  return cause != 0 ? cannot_read(path, cause) : Error{Code::bad_file, path + " holds no number"};
}

Result<bool> is_core_type(std::uint32_t type) {
  if (type < PERF_TYPE_MAX) return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
  const auto types = core_pmu_types();
  if (!types) return types.error();
  return std::ranges::count(*types, static_cast<long>(type)) != 0;
}

/// Generic and software events, tracepoints and breakpoints mean the same on every CPU.
Result<void> check_model(const Encoding& encoding) {
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  if (encoding.source.model == nullptr || (type < PERF_TYPE_MAX && type != PERF_TYPE_RAW)) return {};
  return machine::check_host_is(encoding.source.model, encoding.core ? encoding.cpus : "");
}

Result<void> bind_type(Encoding& encoding) {
  const auto type = type_of_pmu(encoding.pmu);
  if (!type) return type.error();
  if (*type) {
    encoding.bind(static_cast<std::uint32_t>(**type));
  } else if (encoding.accepts_raw && !encoding.generic_type) {
    encoding.type = PERF_TYPE_RAW;
  } else if (encoding.pmu.empty()) {
    return Error{Code::unknown_type, "the encoding has neither a type nor the name of a PMU"};
  } else {
    return Error{Code::pmu_absent, "this kernel shows no PMU named " + std::string(encoding.pmu)};
  }
  return {};
}

}  // namespace

std::optional<long> kernel_setting(const char* name) {
  const auto number = number_in_file(std::string("/proc/sys/kernel/") + name);
  return number ? *number : std::nullopt;
}

Result<std::optional<long>> type_of_pmu(std::string_view pmu) {
  return number_in_file(devices_folder + std::string(pmu) + "/type");
}

Result<bool> pmu_has_file(const std::string& pmu, const std::string& file) {
  const std::string path = devices_folder + pmu + '/' + file;
  if (access(path.c_str(), F_OK) == 0) return true;
  if (errno == ENOENT) return false;
  return cannot_read(path, errno);
}

Result<std::vector<std::string>> pmu_names() {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(devices_folder), closedir);
  for (const dirent* entry = nullptr; folder && (errno = 0, (entry = readdir(folder.get())) != nullptr);) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  if (const int cause = errno; cause != 0 && cause != ENOENT) return cannot_read(devices_folder, cause);
  return names;
}

/// A core PMU is named `cpu` or, on s390, `cpum_cf`, or has a `cpus` file.
Result<std::vector<long>> core_pmu_types() {
  const auto names = pmu_names();
  if (!names) return names.error();
  std::vector<long> types;
  for (const std::string& name : *names) {
    const auto core = name == "cpu" || name == "cpum_cf" ? true : pmu_has_file(name, "cpus");
    if (!core) return core.error();
    if (!*core) continue;
    const auto type = type_of_pmu(name);
    if (!type) return type.error();
    if (*type) types.push_back(**type);
  }
  return types;
}

Result<Encoding> bind_to_host(Encoding encoding) {
  const auto placed = [&](Error error) {
    error.span = encoding.span;
    return error;
  };
  if (auto same = check_model(encoding); !same) return placed(std::move(same).error());
  if (auto done = encoding.type ? Result<void>() : bind_type(encoding); !done) return placed(std::move(done).error());
  const auto core = encoding.core ? true : is_core_type(*encoding.type);
  if (!core) return placed(core.error());
  encoding.core = *core;
  return encoding;
}

}  // namespace pmucat::reading
