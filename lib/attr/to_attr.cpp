#include <pmucat/encoding.hpp>

#include <algorithm>
#include <cstring>

namespace pmucat {
namespace {

// Fields are only ever appended to perf_event_attr, so these hold whatever headers the caller was built with.
constexpr std::size_t config3_offset = 128;
constexpr std::array<std::size_t, 4> size_for_word = {PERF_ATTR_SIZE_VER0, PERF_ATTR_SIZE_VER0, PERF_ATTR_SIZE_VER1,
                                                      config3_offset + sizeof(std::uint64_t)};
constexpr std::size_t largest_size = 4096;  // The kernel refuses more than a page.

Result<void> check_size(const Encoding& encoding, std::size_t size) {
  if (size < PERF_ATTR_SIZE_VER0 || size > largest_size) {
    return Error{Code::invalid_argument, "a perf_event_attr has 64 to 4096 bytes, not " + std::to_string(size)};
  }
  for (std::size_t word = 2; word < size_for_word.size(); ++word) {
    if (encoding.config[word] != 0 && size < size_for_word[word]) {
      return Error{Code::out_of_range,
                   "the event sets config" + std::to_string(word) + ", which needs a perf_event_attr of " +
                       std::to_string(size_for_word[word]) + " bytes, not " + std::to_string(size),
                   encoding.span};
    }
  }
  return {};
}

}  // namespace

Result<void> to_attr(const Encoding& encoding, perf_event_attr* attr, std::size_t size) {
  if (attr == nullptr) return Error{Code::invalid_argument, "attr must not be NULL"};
  if (auto fits = check_size(encoding, size); !fits) return fits;
  if (!encoding.type && (!encoding.accepts_raw || encoding.generic_type)) {
    return Error{Code::unknown_type,
                 "the kernel gives " + std::string(encoding.pmu) +
                     " its type at boot; open the machine with its sysfs, or bind the type that sysfs shows",
                 encoding.span};
  }

  perf_event_attr full{};
  full.type = encoding.type.value_or(PERF_TYPE_RAW);
  full.size = static_cast<std::uint32_t>(size);
  full.config = encoding.config[0];
  full.config1 = encoding.config[1];
  full.config2 = encoding.config[2];
  full.sample_period = encoding.sample_period;
  full.bp_type = encoding.bp_type;
  full.precise_ip = encoding.precise_ip & 3U;
  full.freq = encoding.freq;
  full.exclude_user = encoding.exclude_user;
  full.exclude_kernel = encoding.exclude_kernel;
  full.exclude_hv = encoding.exclude_hv;
  full.exclude_idle = encoding.exclude_idle;
  full.exclude_host = encoding.exclude_host;
  full.exclude_guest = encoding.exclude_guest;
  full.pinned = encoding.pinned;
  full.exclusive = encoding.exclusive;

  auto* bytes = reinterpret_cast<char*>(attr);
  std::memcpy(bytes, &full, std::min(size, sizeof full));
  if (size > sizeof full) std::memset(bytes + sizeof full, 0, size - sizeof full);
  if (encoding.config[3] != 0) std::memcpy(bytes + config3_offset, &encoding.config[3], sizeof(std::uint64_t));
  return {};
}

}  // namespace pmucat
