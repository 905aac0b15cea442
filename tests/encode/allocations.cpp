#include <cstdlib>
#include <new>

#include "tests/support/encodings.hpp"

namespace {
std::size_t allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace pmucat::test {
namespace {

TEST(WarmMachine, EncodesACoreEventWithNoAllocation) {
  const std::size_t at_start = allocations;
  const Machine machine = model("skylakex");
  ASSERT_TRUE(machine.encode("uops_issued.any:c=1"));
  ASSERT_GT(allocations, at_start);
  for (const char* event :
       {"l2_rqsts.all_demand_miss", "inst_retired.any:upp", "skx::MEM_LOAD_RETIRED:L1_HIT:u:c=1:i",
        "UOPS_EXECUTED.THREAD:c1:i1", "cpu/event=0x24,umask=0x27,period=5/k", "LLC-loads", "r1a8"}) {
    const std::size_t before = allocations;
    const bool encoded = machine.encode(event).has_value();
    EXPECT_EQ(allocations, before) << event;
    EXPECT_TRUE(encoded) << event;
  }
}

TEST(WarmMachine, AllocatesOnceForAHybridEvent) {
  const Machine machine = model("alderlake");
  ASSERT_TRUE(machine.encode_all("inst_retired.any"));
  const std::size_t before = allocations;
  const auto encodings = machine.encode_all("uops_issued.any:u");
  EXPECT_EQ(allocations, before + 1);
  EXPECT_EQ(encodings->size(), 2U);
}

}  // namespace
}  // namespace pmucat::test
