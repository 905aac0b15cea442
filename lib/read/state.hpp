// What a Group holds.
#pragma once

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <pmucat/group.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lib/read/guarded_read.hpp"

namespace pmucat::reading {

/// What the user sees as one counter.
struct Counter {
  std::string name;
  std::string unit;
  double scale = 1;
  bool core = false;
  /// Its group has topdown metrics. Each read(2) of that clears their counters and `slots`, and updates no page.
  bool with_topdown = false;
  bool kernel_only = false;  ///< RISC-V: its page would name a register that must not be read
  unsigned events = 0;       ///< How many kernel events it sums: one for each core type
  int map_error = 0;         ///< errno, if its page could not be mapped
  const volatile perf_event_mmap_page* page = nullptr;
};

class Descriptor {
 public:
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)), event_id_(other.event_id_) {}
  ~Descriptor() {
    // glibc's close() is a cancellation point, and a thread cannot unwind out of a destructor.
    if (get() >= 0) syscall(SYS_close, fd_);
  }

  /// -1 if the descriptor was protected, and is no longer the event's.
  [[nodiscard]] int get() const {
    std::uint64_t id = 0;
    return event_id_ == 0 || (ioctl(fd_, PERF_EVENT_IOC_ID, &id) == 0 && id == event_id_) ? fd_ : -1;
  }

  /// For the tracer, whose program does not know of the event and may close it. This moves it away from the low
  /// numbers that new files get, and makes every later use check it, at the cost of a system call.
  void protect() {
    const int high = fcntl(fd_, F_DUPFD_CLOEXEC, 512);
    if (high >= 0) syscall(SYS_close, std::exchange(fd_, high));
    ioctl(fd_, PERF_EVENT_IOC_ID, &event_id_);
  }

 private:
  int fd_;
  std::uint64_t event_id_ = 0;
};

struct Member {
  Descriptor fd;
  std::size_t counter = 0;
  perf_event_mmap_page* page = nullptr;
};

/// A pinned group of the kernel's, leader first. A Group has one for each core type and one for all other events.
using KernelGroup = std::vector<Member>;

/// The memory that reads as zeros in a forked child.
struct Reader : pmucat_detail_reader {
  const State* state = nullptr;
};

struct State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  [[nodiscard]] static const pmucat_detail_reader* reader_of(const Group& group) { return group.reader_; }
  [[nodiscard]] static State& of(Group& group) { return *group.state_; }

  Reader* reader = nullptr;
  std::uint64_t owner = 0;                    ///< The `thread_serial` of the counted thread
  bool guarded = false;                       ///< Registers are read by `read_guarded`, and never inline
  volatile struct rseq* rseq_area = nullptr;  ///< The counted thread's, if `guarded`
  std::vector<Counter> counters;
  std::vector<KernelGroup> groups;
};

/// A number that no other thread of the process ever had. A thread's address or id may come round again.
[[nodiscard]] std::uint64_t thread_serial();

/// As read(2) gives it.
struct GroupValues {
  std::uint64_t size;
  Times times;
  std::uint64_t values[Group::max_size];
};

// These two return 0 or a pmucat_code.
[[nodiscard]] int check_caller(const Reader& reader);
[[nodiscard]] int read_group(const KernelGroup& group, GroupValues& values);

}  // namespace pmucat::reading
