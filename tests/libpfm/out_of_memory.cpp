// Each allocation of a call fails in turn. This program has an allocator of its own for that.
#include <gtest/gtest.h>
#include <linux/perf_event.h>
#include <perfmon/pfmlib_perf_event.h>

#include <cstdlib>
#include <new>

namespace {

long allocations = 0;
long first_to_fail = -1;

/// Runs `call` with ever more memory until it has enough, and gives its status then. What it keeps stays kept, so the
/// steps grow.
template <typename Call>
int with_ever_more_memory(const Call& call) {
  for (long allowed = 0;; allowed += 1 + allowed / 8) {
    first_to_fail = allocations + allowed;
    const int status = call();
    const bool ran_out = allocations > first_to_fail;
    first_to_fail = -1;
    if (!ran_out) return allowed > 0 ? status : PFM_ERR_NOMEM;
    EXPECT_EQ(status, PFM_ERR_NOMEM) << "after " << allowed << " allocations";
  }
}

TEST(OutOfMemory, IsAnErrorThatALaterCallGetsOver) {
  setenv("LIBPFM_FORCE_PMU", "amdzen4", 1);
  setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
  ASSERT_EQ(with_ever_more_memory(pfm_initialize), PFM_SUCCESS);
  perf_event_attr attr{};
  const auto encode = [&](const char* text) {
    return with_ever_more_memory([&] { return pfm_get_perf_event_encoding(text, PFM_PLM3, &attr, nullptr, nullptr); });
  };
  EXPECT_EQ(encode("RETIRED_INSTRUCTIONS"), PFM_SUCCESS);
  EXPECT_EQ(attr.config, 0xc0);
  EXPECT_EQ(encode("slm::UNHALTED_CORE_CYCLES"), PFM_SUCCESS);
  EXPECT_EQ(attr.config, 0x3c);
  EXPECT_EQ(encode("RETIRED_INSTRUCTIONS:nothing"), PFM_ERR_ATTR);
  pfm_pmu_info_t pmu{};
  EXPECT_EQ(pfm_get_pmu_info(PFM_PMU_INTEL_SKX_UNC_UBOX, &pmu), PFM_SUCCESS);
  pfm_event_info_t event{};
  EXPECT_EQ(with_ever_more_memory([&] { return pfm_get_event_info(pmu.first_event, PFM_OS_NONE, &event); }),
            PFM_SUCCESS);

  const long before = allocations;
  for (const char* text : {"RETIRED_INSTRUCTIONS", "ls_dispatch.ld_dispatch:u", "amd64_fam19h_zen4::EX_RET_INSTR:c=1",
                           "RETIRED_X87_FP_OPS:MUL_OPS:c=1"}) {
    EXPECT_EQ(pfm_get_perf_event_encoding(text, PFM_PLM3, &attr, nullptr, nullptr), PFM_SUCCESS);
  }
  EXPECT_EQ(allocations, before) << "encoding a name allocates";
}

}  // namespace

[[gnu::visibility("default")]] void* operator new(std::size_t size) {
  const bool fails = allocations++ >= first_to_fail && first_to_fail >= 0;
  void* memory = fails ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::visibility("default")]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::visibility("default")]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
