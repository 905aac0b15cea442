// Events that any kernel counts exactly, and ways to cause them.
#pragma once

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <pmucat/group.hpp>

#include <cstdio>
#include <filesystem>

namespace pmucat::test {

inline Encoding user_event(std::uint32_t type, std::uint64_t config, std::string_view name) {
  return {.type = type, .config = {config}, .exclude_kernel = true, .exclude_hv = true, .name = name};
}
inline Encoding page_faults() { return user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, "page-faults"); }
inline Encoding task_clock() { return user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, "task-clock"); }
/// Counts nothing.
inline Encoding dummy() { return user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, "dummy"); }

/// Memory of which each page faults once.
class FreshPages {
 public:
  explicit FreshPages(std::size_t count)
      : bytes_(count * getpagesize()),
        memory_(static_cast<char*>(mmap(nullptr, bytes_, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    madvise(memory_, bytes_, MADV_NOHUGEPAGE);
  }
  ~FreshPages() { munmap(memory_, bytes_); }

  /// A sanitizer's shadow memory would fault too.
  [[gnu::no_sanitize_address]] void touch() const {
    for (std::size_t at = 0; at < bytes_; at += getpagesize()) static_cast<volatile char*>(memory_)[at] = 1;
  }

 private:
  std::size_t bytes_;
  char* memory_;
};

/// The faults that the counter sees for `pages` pages. A first round takes those of the code and the stack.
inline std::uint64_t faults_counted(const Group& group, std::size_t index, std::size_t pages) {
  std::uint64_t counted = 0;
  for (int round = 0; round < 2; ++round) {
    const FreshPages fresh(pages);
    const Count start = group.read(index);
    fresh.touch();
    counted = (group.read(index) - start).value();
  }
  return counted;
}

inline std::ptrdiff_t open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), std::filesystem::directory_iterator());
}

/// Runs `body`, with its expectations, in a forked child.
template <typename Body>
void in_child(Body body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    EXPECT_NO_THROW(body());
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

MATCHER_P2(FailsWith, code, words, "") {
  if (arg) return false;
  *result_listener << to_string(arg.error().code) << ": " << arg.error().message;
  return arg.error().code == code && arg.error().message.find(words) != std::string::npos;
}

/// Skips where the kernel lets this user count nothing, as Debian's does by default.
class NeedsPerfEvents : public testing::Test {
 protected:
  void SetUp() override {
    const auto group = Group::open({dummy()});
    if (!group && group.error().code == Code::permission) GTEST_SKIP() << group.error().message;
  }
};

}  // namespace pmucat::test
