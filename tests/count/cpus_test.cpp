// Counters on CPUs. The clock of each CPU stands for an uncore PMU.
#include <chrono>
#include <ctime>
#include <set>
#include <thread>

#include "lib/count/target.hpp"
#include "lib/count/topology.hpp"
#include "tests/read/events.hpp"

namespace pmucat::count {
namespace {

class CpuWide : public testing::Test {
 protected:
  void SetUp() override {
    const auto counters = Counters::open("cpu-clock", {.cpus = "all"});
    if (!counters) GTEST_SKIP() << counters.error().message;
  }

  /// For each reading, how many clocks it sums: each counts the time for which it was enabled, which the test brackets.
  void expect_clocks(const std::vector<Encoding>& encodings, const std::string& cpus,
                     const std::vector<std::size_t>& clocks) const {
    using Nanoseconds = std::chrono::duration<double, std::nano>;
    constexpr std::chrono::milliseconds least(100);
    Counters counters = Counters::open(host, encodings, "ab", {.cpus = cpus}).value();
    const auto start = std::chrono::steady_clock::now();
    counters.start().value();
    std::this_thread::sleep_for(least);
    const auto readings = counters.read().value();
    const Nanoseconds most = std::chrono::steady_clock::now() - start;
    ASSERT_EQ(readings.size(), clocks.size());
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const double each = readings[i].value.value() / static_cast<double>(clocks[i]);
      EXPECT_GT(each, 0.9 * Nanoseconds(least).count());
      EXPECT_LT(each, 1.1 * most.count());
      EXPECT_EQ(readings[i].reason, "");
    }
  }

  [[nodiscard]] Encoding instance(std::string_view pmu, std::size_t leader_index) const {
    return {.type = PERF_TYPE_SOFTWARE,
            .cpu_wide = true,
            .pmu = pmu,
            .cpus = first_cpu,
            .leader_index = leader_index,
            .span = {0, 1}};
  }

  Machine host = Machine::open().value();
  std::vector<int> online = numbers_in(online_cpus().value());
  std::string first_cpu = std::to_string(online.front());
};

TEST_F(CpuWide, SumsInstancesOnTheirCpusAndCountsASoftwareEventOfTheirBracesOnEachCpu) {
  const auto clock = [](std::size_t leader_index) {
    return Encoding{
        .type = PERF_TYPE_SOFTWARE, .pmu = "software", .leader_index = leader_index, .event_index = 1, .span = {1, 1}};
  };
  expect_clocks({instance("box_0", 0), clock(0), instance("box_1", 2), clock(2)}, "all", {2, online.size()});
}

TEST_F(CpuWide, SumsTheAliasesOfAWildcardWithinOneGroup) {
  std::vector<Encoding> aliases(2, instance("box_0", 0));
  aliases[0].name = "read_0";
  aliases[1].name = "read_1";
  expect_clocks(aliases, "", {2});
}

TEST_F(CpuWide, AllMeansEachOnlineCpuUnlessTheEventNamesSome) {
  const std::string list = first_cpu + ",8191";
  const Encoding everywhere{.type = PERF_TYPE_SOFTWARE};
  const Encoding on_one{.type = PERF_TYPE_SOFTWARE, .cpu = online.front(), .leader_index = 1, .event_index = 1};
  const Encoding on_list{.type = PERF_TYPE_SOFTWARE, .cpu_list = list, .leader_index = 2, .event_index = 2};
  expect_clocks({everywhere, on_one, on_list}, " ALL ", {online.size(), 1, 1});
  expect_clocks({everywhere}, first_cpu + ", " + first_cpu, {1});
}

TEST_F(CpuWide, TakesAPerPackageEventOnceForEachPackage) {
  std::set<std::pair<int, int>> packages;
  for (const int cpu : online) packages.emplace(location_of(cpu)->socket, location_of(cpu)->die);
  expect_clocks({{.type = PERF_TYPE_SOFTWARE, .per_package = true}}, "all", {packages.size()});
}

TEST_F(CpuWide, ThePartsForCpusAndSocketsAddUpToTheTotal) {
  Counters counters = Counters::open("cpu-clock", {.cpus = "all"}).value();
  counters.start().value();
  counters.pause().value();
  const Reading total = counters.read().value().at(0);
  EXPECT_EQ(total.cpus, online.size());
  EXPECT_EQ(counters.read(Per::cpu).value().at(online.size() - 1).cpu, online.back());
  for (const Per per : {Per::cpu, Per::socket, Per::core}) {
    Reading sum;
    for (const Reading& part : counters.read(per).value()) {
      EXPECT_GE(per == Per::cpu ? part.cpu : per == Per::core ? part.core : part.socket, 0);
      sum.count += part.count;
      sum.cpus += part.cpus;
    }
    EXPECT_EQ(sum.count, total.count);
    EXPECT_EQ(sum.cpus, total.cpus);
  }
}

TEST_F(CpuWide, RefusesCpusThatAreNotOnlineUnitsThatDifferAndIndicesThatRepeat) {
  const auto open = [&](const std::vector<Encoding>& encodings) { return Counters::open(host, encodings, "a"); };
  Encoding other = instance("box_1", 1);
  EXPECT_THAT(open({other, other}), test::FailsWith(Code::invalid_argument, "event_index"));
  other.cpus = "8191";
  EXPECT_THAT(open({other}), test::FailsWith(Code::out_of_range, "online"));
  other.unit = "MiB";
  EXPECT_THAT(open({instance("box_0", 0), other}), test::FailsWith(Code::conflict, "units"));
}

TEST_F(CpuWide, APmuCountsOnThoseOfItsOwnCpusThatStandForTheOnesAskedFor) {
  if (online.size() < 2) GTEST_SKIP() << "needs two CPUs";
  const std::string second_cpu = std::to_string(online[1]);
  const std::string both = first_cpu + ',' + second_cpu;
  Encoding for_each_cpu = instance("box_0", 0);
  for_each_cpu.cpus = both;
  expect_clocks({for_each_cpu}, second_cpu, {1});
  expect_clocks({for_each_cpu}, "", {2});
  expect_clocks({instance("box_0", 0)}, second_cpu, {1});
}

TEST_F(CpuWide, AliasesThatFollowThreadsOnSeveralCpusAreNotScaled) {
  const std::string all = os::to_string(online_cpus().value());
  const auto alias = [&](std::string_view name, std::size_t leader_index) {
    return Encoding{.type = PERF_TYPE_SOFTWARE, .cpu_list = all, .name = name, .leader_index = leader_index};
  };
  Counters counters = Counters::open(host, std::vector{alias("a", 0), alias("b", 1)}, "").value();
  counters.start().value();
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 20;) continue;
  counters.pause().value();
  const Reading reading = counters.read().value().at(0);
  EXPECT_LT(reading.value.value(), 1.2 * static_cast<double>(reading.count));
}

}  // namespace
}  // namespace pmucat::count
