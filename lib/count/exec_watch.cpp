#include "lib/count/exec_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include "lib/os/kernel.hpp"

namespace pmucat::count {
namespace {

std::size_t mapped_size() { return 2 * static_cast<std::size_t>(getpagesize()); }

}  // namespace

// The kernel writes a record for each exec (COMM), for each file of code that it maps, and for the counters' end
// (EXIT).
ExecWatch::ExecWatch(pid_t command) : owner_(getpid()) {
  perf_event_attr attr{.type = PERF_TYPE_SOFTWARE, .size = sizeof attr, .config = PERF_COUNT_SW_DUMMY};
  attr.exclude_kernel = attr.comm = attr.mmap = attr.task = attr.write_backward = 1;
  fd_ = os::perf_event_open(&attr, command, -1, -1);
  // If not even this opens, the user's own events will say why.
  if (fd_ < 0) return;
  void* pages = mmap(nullptr, mapped_size(), PROT_READ, MAP_SHARED, fd_, 0);
  if (pages != MAP_FAILED) pages_ = static_cast<perf_event_mmap_page*>(pages);
}

ExecWatch::~ExecWatch() {
  // A forked child does not have the pages.
  if (pages_ != nullptr && getpid() == owner_) munmap(pages_, mapped_size());
  if (fd_ >= 0) close(fd_);
}

bool ExecWatch::missed() const {
  if (pages_ == nullptr) return false;
  const auto header_at = [&](std::uint64_t position) {
    const auto size = static_cast<std::size_t>(getpagesize());
    perf_event_header header{};
    std::memcpy(&header, reinterpret_cast<const char*>(pages_) + size + position % size, sizeof header);
    return header;
  };
  const std::uint64_t head = __atomic_load_n(&pages_->data_head, __ATOMIC_ACQUIRE);
  const perf_event_header newest = header_at(head);
  const perf_event_header before = header_at(head + newest.size);
  // A program that is counted has its code mapped between the two.
  return newest.type == PERF_RECORD_EXIT && before.type == PERF_RECORD_COMM &&
         (before.misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
}

}  // namespace pmucat::count
