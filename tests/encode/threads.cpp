#include <latch>
#include <thread>

#include "lib/encode/other_model.hpp"
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

void encode_from_many_threads(const Machine& cold, std::initializer_list<Case> cases) {
  constexpr std::size_t thread_count = 8;
  std::latch start(thread_count);
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (std::size_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      for (std::size_t i = 0; i < 3 * cases.size(); ++i)
        expect_encodings(cold, {cases.begin()[(i + thread) % cases.size()]});
    });
  }
}

TEST(Threads, ShareAMachineWhileItReadsSysfs) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4, {{"events/mem-stores", "event=0xd0,umask=0x82"}})
      .intel_pmu("uncore_imc_0", 9, {{"events/ticks", "event=0xff"}});
  sysfs.write("kernel/tracing/events/sched/sched_switch/id", "316\n");
  for (int round = 0; round < 10; ++round) {
    encode_from_many_threads(sysfs.open("skylakex"), {{"uops_issued.any", "4:0x10e"},
                                                      {"mem-stores", "4:0x82d0"},
                                                      {"unc_m_cas_count.rd", "9:0x304"},
                                                      {"ticks", "9:0xff"},
                                                      {"sched:*", "2:0x13c"},
                                                      {"cs", "1:0x3"},
                                                      {"cycels", "unknown_event"}});
  }
}

TEST(Threads, ShareTheModelsAndInstancesThatStringsName) {
  encode_from_many_threads(model("skylakex"),
                           {{"imc_1/event=1/", "uncore_imc_1:0x1"}, {"imc_2/event=1/", "uncore_imc_2:0x1"}});
  const Machine host = Machine::open().value();
  const auto encode = [&] {
    for (const char* event : {"hsw::UOPS_ISSUED:ANY", "spr::UOPS_ISSUED:ANY"}) {
      EXPECT_NE(encoded(encode::other_machine_for(host, event).value_or(host), event).find("4:0x1"), std::string::npos);
    }
  };
  const std::jthread first(encode);
  const std::jthread second(encode);
}

}  // namespace
}  // namespace pmucat::test
