#include "lib/count/kernel_group.hpp"

#include <fcntl.h>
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

Result<void> Descriptors::add_folder(const std::string& path) {
  const std::string what = "cannot open the cgroup " + path;
  fds_.reserve(fds_.size() + 1);
  const int fd = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return failed_call(what.c_str());
  fds_.push_back(fd);
  return {};
}

Result<void> KernelGroup::add_copy(const CounterTarget& target, const Member*& culprit) {
  Copy copy;
  copy.now.counts = copy.at_reset.counts = std::vector<std::uint64_t>(members.size());
  for (const Member& member : members) {
    culprit = &member;
    if (auto added = copy.descriptors.add(member.encoding, target); !added) return added;
  }
  copies.emplace(target.pid, std::move(copy));
  return {};
}

bool KernelGroup::may_be_multiplexed() const {
  return !pinned() && std::ranges::any_of(members, &Encoding::core, &Member::encoding);
}

Result<void> KernelGroup::set_enabled(bool enabled) const {
  for (const auto& [thread, copy] : copies) {
    if (ioctl(copy.descriptors.leader(), enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0) {
      return failed_call(enabled ? "cannot start counting" : "cannot pause counting");
    }
  }
  return {};
}

Result<void> KernelGroup::update(bool wait) {
  std::vector<std::uint64_t> words(counts_at + members.size());
  for (auto& [thread, copy] : copies) {
    const ssize_t got = read_words(copy.descriptors.leader(), words, wait);
    if (got < 0) return failed_call("cannot read the counters");
    // A pinned group that lost the PMU reads as end-of-file. One whose CPU went offline has fallen apart.
    if (static_cast<std::size_t>(got) != words.size() * sizeof words[0]) {
      lost = true;
      return {};
    }
    copy.now.enabled = words[enabled_at];
    copy.now.running = words[running_at];
    copy.now.counts.assign(words.begin() + counts_at, words.end());
  }
  return {};
}

std::uint64_t KernelGroup::time(std::uint64_t Totals::* which, pid_t thread) const {
  std::uint64_t sum = 0;
  for (auto [at, end] = copies_of(thread); at != end; ++at) sum += at->second.now.*which;
  return sum;
}

Sample KernelGroup::sample(std::size_t member, pid_t thread) const {
  const auto growth = [](std::uint64_t from, std::uint64_t to) { return to - std::min(from, to); };
  const bool is_level = members[member].encoding.snapshot;
  Sample sample{.follows_threads = follows_threads, .lost = lost};
  for (auto [at, end] = copies_of(thread); at != end; ++at) {
    const auto& [descriptors, now, at_reset] = at->second;
    const std::uint64_t enabled = growth(at_reset.enabled, now.enabled);
    sample.count += growth(is_level ? 0 : at_reset.counts[member], now.counts[member]);
    sample.enabled += enabled;
    // A level does not grow with time, so it is not scaled.
    sample.running += is_level && now.running != 0 ? enabled : growth(at_reset.running, now.running);
    sample.waited += growth(at_reset.waited, now.waited);
  }
  return sample;
}

}  // namespace pmucat::count
