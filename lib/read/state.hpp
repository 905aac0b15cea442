// What a Group holds.
#pragma once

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
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  ~Descriptor() {
    // glibc's close() is a cancellation point, and a thread cannot unwind out of a destructor.
    if (fd_ >= 0) syscall(SYS_close, fd_);
  }

  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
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
