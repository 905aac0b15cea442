// Instructions per read, kernel included, as counted in the arm64 VM. Fails if a read of one counter costs more than
// 1.25 times a bare seqlock loop.
#include <pmucat/group.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>
#include <pmucat/group.hpp>
#include <pmucat/regions.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "tests/vm/pmu.hpp"

namespace {

using pmucat::Group;

constexpr pmucat::Encoding instructions{.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_INSTRUCTIONS}};

// clang-format off
#define COUNTER(n) case n: asm volatile("mrs %0, pmevcntr" #n "_el0" : "=r"(raw)); break;
[[gnu::always_inline]] inline std::uint64_t bare_register(std::uint32_t number) {
  std::uint64_t raw = 0;
  switch (number) {
    COUNTER(0) COUNTER(1) COUNTER(2) COUNTER(3) COUNTER(4) COUNTER(5) COUNTER(6) COUNTER(7) COUNTER(8) COUNTER(9)
    COUNTER(10) COUNTER(11) COUNTER(12) COUNTER(13) COUNTER(14) COUNTER(15) COUNTER(16) COUNTER(17) COUNTER(18)
    COUNTER(19) COUNTER(20) COUNTER(21) COUNTER(22) COUNTER(23) COUNTER(24) COUNTER(25) COUNTER(26) COUNTER(27)
    COUNTER(28) COUNTER(29) COUNTER(30)
    case 31: asm volatile("mrs %0, pmccntr_el0" : "=r"(raw)); break;
  }
  return raw;
}
// clang-format on

/// The loop that <linux/perf_event.h> describes. It has no check of thread or process, and no way to fail.
[[gnu::always_inline]] inline std::uint64_t bare_read(const volatile perf_event_mmap_page* page) {
  std::uint64_t count = 0;
  std::uint32_t lock = 0;
  do {
    lock = page->lock;
    const std::uint32_t index = page->index;
    count = page->offset;
    if (page->cap_user_rdpmc && index != 0) [[likely]] {
      const int shift = 64 - page->pmc_width;
      count += static_cast<std::int64_t>(bare_register(index - 1) << shift) >> shift;
    }
  } while (page->lock != lock);
  return count;
}

/// The least of several runs, which is one that no interrupt fell into.
template <typename Read>
[[gnu::noinline]] double with_loop(const Group& meter, Read read) {
  constexpr int reads = 200;
  std::uint64_t least = UINT64_MAX;
  for (int run = 0; run < 20; ++run) {
    const pmucat::Count start = meter.read(0);
    for (int i = 0; i < reads; ++i) asm volatile("" : : "r"(read()) : "memory");
    least = std::min(least, *(meter.read(0) - start));
  }
  return static_cast<double>(least) / reads;
}

template <typename Status>
[[gnu::always_inline]] inline void require(Status ok) {
  if (!ok) std::abort();
}

}  // namespace

int main() {
  const pmucat::test::KernelSetting user_access("perf_user_access", 1);
  const Group meter = Group::open({instructions}).value();
  const double loop = with_loop(meter, [] { return 0; });
  const auto cost = [&](const char* name, auto read) {
    const double count = with_loop(meter, read) - loop;
    std::printf("%-36s %7.1f\n", name, count);
    return count;
  };

  pmucat::Encoding readable = instructions;
  readable.config[1] = 2;  // rdpmc
  const int fd = pmucat::open_counter(readable, {}).value();
  const auto* page = static_cast<perf_event_mmap_page*>(mmap(nullptr, getpagesize(), PROT_READ, MAP_SHARED, fd, 0));
  ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
  require(page != MAP_FAILED && page->index != 0);

  const perf_event_attr attr = to_attr(instructions).value();
  pmucat_group* handle = pmucat_group_open_attrs(&attr, 1, sizeof attr, nullptr);
  require(pmucat_group_fast_path(handle, 0, nullptr) == 0);

  std::array<std::uint64_t, 4> values{};
  std::puts("Instructions per read");
  const double bare = cost("bare seqlock loop", [page] { return bare_read(page); });
  const double c = cost("pmucat_group_read", [handle] {
    std::uint64_t value = 0;
    require(pmucat_group_read(handle, 0, &value, nullptr) == 0);
    return value;
  });
  pmucat_group_close(handle);

  {
    const auto three = [&] {
      const Group group = Group::open("cycles,instructions,INST_RETIRED").value();
      return cost("two read_all of 3 counters",
                  [&] { return require(group.read_all(values)), require(group.read_all(values)), 0; });
    }();
    const auto regions = pmucat::Regions::open("cycles,instructions,INST_RETIRED").value();
    const double region = cost("entering and leaving a region", [&] { return (void)regions.measure("find", 1), 0; });
    std::printf("A region costs %.2f times its reads\n", region / three);
  }

  const Group group = Group::open(std::vector(4, instructions)).value();
  group.fast_path(0).value();
  const double cpp = cost("Group::read", [&] { return *group.read(0); });
  cost("Group::read_serialized", [&] { return *group.read_serialized(0); });
  cost("Group::read_all, 4 counters", [&] { return require(group.read_all(values)), 0; });
  cost("read(2), 1 counter", [&] { return require(read(fd, values.data(), sizeof values) > 0), 0; });

  // With a second CPU that the PMU lacks, the machine looks like one with two core types.
  close(fd);
  munmap(const_cast<perf_event_mmap_page*>(page), getpagesize());
  std::ofstream("/tmp/present") << "0-1\n";
  require(mount("/tmp/present", "/sys/devices/system/cpu/present", nullptr, MS_BIND, nullptr) == 0);
  const Group guarded = Group::open({instructions}).value();
  guarded.fast_path(0).value();
  cost("Group::read, several core types", [&] { return *guarded.read(0); });

  const double ratio = std::max(c, cpp) / bare;
  std::printf("One counter costs %.2f times the bare loop, and may cost 1.25\n", ratio);
  return ratio <= 1.25 ? 0 : 1;
}
