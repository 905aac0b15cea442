#include "lib/count/kernel_group.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pmucat::count {
namespace {

// A group reads as its size, the two times and the counts.
constexpr std::size_t enabled_at = 1;
constexpr std::size_t running_at = 2;
constexpr std::size_t counts_at = 3;

Error failed_call(const char* what) {
  const int number = errno;
  return {Code::system, what + (": " + std::generic_category().message(number)), {}, {}, number};
}

ssize_t read_words(int fd, std::span<std::uint64_t> words, bool wait) {
  // ECHILD passes if it is from a child that inherited the group and is half way through ending.
  for (int tries_left = wait ? 1000 : 0;; --tries_left) {
    const ssize_t got = read(fd, words.data(), words.size_bytes());
    if (got >= 0 || errno != ECHILD || tries_left == 0) return got;
    usleep(1000);
  }
}

}  // namespace

Descriptors& Descriptors::operator=(Descriptors&& other) noexcept {
  fds_.swap(other.fds_);
  return *this;
}

Descriptors::~Descriptors() { std::for_each(fds_.rbegin(), fds_.rend(), close); }

Result<void> Descriptors::add(const Encoding& encoding, CounterTarget target) {
  target.leader = leader();
  fds_.reserve(fds_.size() + 1);
  auto fd = open_counter(encoding, target);
  if (!fd) return std::move(fd).error();
  fds_.push_back(*fd);
  return {};
}

bool KernelGroup::may_be_multiplexed() const {
  return !pinned() && std::ranges::any_of(members, &Encoding::core, &Member::encoding);
}

Result<void> KernelGroup::set_enabled(bool enabled) const {
  for (const Descriptors& copy : copies) {
    if (ioctl(copy.leader(), enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0) {
      return failed_call(enabled ? "cannot start counting" : "cannot pause counting");
    }
  }
  return {};
}

Result<void> KernelGroup::update(bool wait) {
  Totals sum{.waited = now.waited, .counts = std::vector<std::uint64_t>(members.size())};
  std::vector<std::uint64_t> words(counts_at + members.size());
  for (const Descriptors& copy : copies) {
    const ssize_t got = read_words(copy.leader(), words, wait);
    if (got < 0) return failed_call("cannot read the counters");
    // A pinned group that lost the PMU reads as end-of-file. One whose CPU went offline has fallen apart.
    if (static_cast<std::size_t>(got) != words.size() * sizeof words[0]) {
      lost = true;
      return {};
    }
    sum.enabled += words[enabled_at];
    sum.running += words[running_at];
    for (std::size_t i = 0; i < members.size(); ++i) sum.counts[i] += words[counts_at + i];
  }
  now = std::move(sum);
  return {};
}

Sample KernelGroup::sample(std::size_t member) const {
  const auto growth = [](std::uint64_t from, std::uint64_t to) { return to - std::min(from, to); };
  Sample sample{growth(at_reset.counts[member], now.counts[member]),
                growth(at_reset.enabled, now.enabled),
                growth(at_reset.running, now.running),
                follows_threads,
                lost,
                growth(at_reset.waited, now.waited)};
  if (members[member].encoding.snapshot) {
    sample.count = now.counts[member];
    // A level does not grow with time, so it is not scaled.
    if (now.running != 0) sample.running = sample.enabled;
  }
  return sample;
}

}  // namespace pmucat::count
