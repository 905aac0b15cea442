// Opening a Group from perf_event_attr.
#include <pmucat/group.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

namespace pmucat {
namespace {

constexpr std::size_t largest_attr = 4096;
constexpr std::size_t config3_at = 128;

union AttrBytes {
  char bytes[largest_attr];
  perf_event_attr attr;
};

Encoding encoding_from(const AttrBytes& given) {
  const perf_event_attr& attr = given.attr;
  Encoding encoding{
      .type = attr.type,
      .config = {attr.config, attr.config1, attr.config2},
      .sample_period = attr.sample_period,
      .bp_type = attr.bp_type,
      .precise_ip = static_cast<std::uint8_t>(attr.precise_ip),
      .freq = attr.freq != 0,
      .exclude_user = attr.exclude_user != 0,
      .exclude_kernel = attr.exclude_kernel != 0,
      .exclude_hv = attr.exclude_hv != 0,
      .exclude_idle = attr.exclude_idle != 0,
      .exclude_host = attr.exclude_host != 0,
      .exclude_guest = attr.exclude_guest != 0,
      .pinned = attr.pinned != 0,
      .exclusive = attr.exclusive != 0,
  };
  std::memcpy(&encoding.config[3], given.bytes + config3_at, 2 * sizeof(std::uint64_t));
  return encoding;
}

/// Whether `encoding` says all that the attr does, but for the fields that the Group sets.
bool says_it_all(const Encoding& encoding, const AttrBytes& given) {
  AttrBytes again{};
  if (!to_attr(encoding, &again.attr, sizeof again)) return false;
  again.attr.size = given.attr.size;
  again.attr.disabled = given.attr.disabled;
  again.attr.read_format = given.attr.read_format;
  return std::ranges::equal(again.bytes, given.bytes);
}

}  // namespace

Result<Group> Group::open(const perf_event_attr* attrs, std::size_t count, std::size_t size) {
  if (attrs == nullptr || size < PERF_ATTR_SIZE_VER0 || size > largest_attr) {
    return Error{Code::invalid_argument, "attrs must not be NULL, and each has 64 to 4096 bytes"};
  }
  std::vector<Encoding> encodings;
  // One past the limit is enough to be refused.
  for (std::size_t i = 0; i < std::min(count, max_size + 1); ++i) {
    AttrBytes given{};
    std::memcpy(given.bytes, reinterpret_cast<const char*>(attrs) + i * size, size);
    if (!says_it_all(encodings.emplace_back(encoding_from(given)), given)) {
      return Error{Code::unsupported,
                   "attr " + std::to_string(i) + " sets a field that a group cannot honour, such as inherit"};
    }
  }
  return open(Events(encodings));
}

}  // namespace pmucat
