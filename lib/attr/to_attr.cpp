#include <pmucat/encoding.hpp>

#include <algorithm>
#include <cstring>

namespace pmucat {
namespace {

// Fields are only ever appended to perf_event_attr, so these hold whatever headers the caller was built with.
constexpr std::array<std::size_t, 3> offsets_from_config2 = {64, 128, 136};
constexpr std::size_t largest_size = 4096;  // The kernel refuses more than a page.

[[gnu::cold, gnu::noinline]] Result<void> check_size(const Encoding& encoding, std::size_t size) {
  if (size < PERF_ATTR_SIZE_VER0 || size > largest_size) {
    return Error{Code::invalid_argument, "a perf_event_attr has 64 to 4096 bytes, not " + std::to_string(size)};
  }
  for (std::size_t i = 0; i < offsets_from_config2.size(); ++i) {
    const std::size_t needed = offsets_from_config2[i] + sizeof(std::uint64_t);
    if (encoding.config[i + 2] == 0 || size >= needed) continue;
    return Error{Code::out_of_range,
                 "the event sets config" + std::to_string(i + 2) + ", which needs a perf_event_attr of " +
                     std::to_string(needed) + " bytes, not " + std::to_string(size),
                 encoding.span};
  }
  return {};
}

[[gnu::cold, gnu::noinline]] Error unknown_type(const Encoding& encoding) {
  return {Code::unknown_type,
          "the kernel gives " + std::string(encoding.pmu) +
              " its type at boot; open the machine with its sysfs, or bind the type that sysfs shows",
          encoding.span};
}

}  // namespace

Result<void> to_attr(const Encoding& encoding, perf_event_attr* attr, std::size_t size) {
  if (attr == nullptr) return Error{Code::invalid_argument, "attr must not be NULL"};
  const bool has_late_words = (encoding.config[2] | encoding.config[3] | encoding.config[4]) != 0;
  if (has_late_words || size < PERF_ATTR_SIZE_VER0 || size > largest_size) {
    if (auto fits = check_size(encoding, size); !fits) return fits;
  }
  if (!encoding.type && (!encoding.accepts_raw || encoding.generic_type)) return unknown_type(encoding);

  // Every attr has the members that are named here.
  std::memset(attr, 0, size);
  attr->type = encoding.type.value_or(PERF_TYPE_RAW);
  attr->size = static_cast<std::uint32_t>(size);
  attr->config = encoding.config[0];
  attr->config1 = encoding.config[1];
  attr->sample_period = encoding.sample_period;
  attr->bp_type = encoding.bp_type;
  attr->precise_ip = encoding.precise_ip & 3U;
  attr->freq = encoding.freq;
  attr->exclude_user = encoding.exclude_user;
  attr->exclude_kernel = encoding.exclude_kernel;
  attr->exclude_hv = encoding.exclude_hv;
  attr->exclude_idle = encoding.exclude_idle;
  attr->exclude_host = encoding.exclude_host;
  attr->exclude_guest = encoding.exclude_guest;
  attr->pinned = encoding.pinned;
  attr->exclusive = encoding.exclusive;

  for (std::size_t i = 0; has_late_words && i < offsets_from_config2.size(); ++i) {
    const std::uint64_t word = encoding.config[i + 2];
    if (word != 0) std::memcpy(reinterpret_cast<char*>(attr) + offsets_from_config2[i], &word, sizeof word);
  }
  return {};
}

}  // namespace pmucat
