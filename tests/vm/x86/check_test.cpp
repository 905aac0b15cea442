// pmu-stat --check. The simulated PMU counts instructions exactly, and every other event at a made-up rate.
#include <sys/utsname.h>

#include "tests/read/events.hpp"
#include "tests/support/process.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

std::string check() { return run({"pmu-stat", "--check", "--format", "json"}).out; }

std::vector<std::string> core_pmus() {
  std::vector<std::string> pmus;
  for (const auto& entry : std::filesystem::directory_iterator("/sys/bus/event_source/devices")) {
    if (entry.path().filename().string().starts_with("cpu")) pmus.push_back(entry.path().filename());
  }
  return pmus;
}

void expect_on_each_core_type(const std::string& report, const std::string& event, const std::string& verdict) {
  for (const std::string& pmu : core_pmus()) {
    EXPECT_THAT(report, HasSubstr(R"("event":")" + event + R"(","verdict":")" + verdict + R"(","pmu":")" + pmu + '"'));
  }
}

TEST(Check, JudgesEachCoreTypeForAnUnprivilegedUser) {
  in_child([] {
    ASSERT_EQ(setuid(65534), 0);
    const std::string report = check();
    expect_on_each_core_type(report, "instructions:u", "right");
    expect_on_each_core_type(report, "cycles:u", "alive");
    expect_on_each_core_type(report, "portable::branches:u", "off");
    EXPECT_THAT(report, HasSubstr(R"({"check":"counts","ok":false)"));
    EXPECT_THAT(report, HasSubstr(R"({"check":"fast_path","ok":true)"));
  });
}

TEST(Check, FindsCountersThatOpenAndCountNothing) {
  simpmu(SIMPMU_CLOCK, 0);
  const std::string report = check();
  simpmu(SIMPMU_CLOCK, 1);
  for (const char* event : {"cycles:u", "instructions:u", "portable::branches:u"}) {
    expect_on_each_core_type(report, event, "dead");
  }
  EXPECT_THAT(report, HasSubstr(R"({"check":"counts","ok":false,"detail":"0 right, 0 off, )"));
}

TEST(Check, NamesTheCpuAndTheKernel) {
  utsname system{};
  uname(&system);
  const std::string report = check();
  EXPECT_THAT(report, testing::ContainsRegex(R"("cpu":"(GenuineIntel|AuthenticAMD)-)"));
  EXPECT_THAT(report, HasSubstr(R"("kernel":")" + std::string(system.release) + '"'));
}

}  // namespace
}  // namespace pmucat::test
