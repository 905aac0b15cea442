// Counters, pmu-stat and the generated header on Linux's x86 drivers. With the clock stopped, only `work` counts.
#include <sched.h>
#include <pmucat/counters.hpp>
#include <pmucat/regions.hpp>

#include <numeric>

#include "tests/support/process.hpp"
#include "tests/tools/stat/report_line.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr double instructions_per_unit = 1024;
constexpr double cycles_per_unit = 2048;

bool is_hybrid() { return std::filesystem::exists("/sys/bus/event_source/devices/cpu_core"); }
bool is_amd() { return vm_model().starts_with("amd"); }

unsigned branches_per_unit() { return simpmu_rate(is_amd() ? 0xc2 : 0xc4, 0, is_amd()); }

std::string copies(int count, const std::string& event) {
  return count == 1 ? event : event + "," + copies(count - 1, event);
}

void work_on(int cpu, std::uint64_t units) {
  cpu_set_t set{};
  CPU_SET(cpu, &set);
  ASSERT_EQ(sched_setaffinity(0, sizeof set, &set), 0);
  simpmu(SIMPMU_USER_WORK, units);
}

/// Both outputs of a shell command.
std::string output_of(const std::string& command) { return run({"sh", "-c", "exec 2>&1; " + command}).out; }

class ExactCounts : public testing::Test {
 protected:
  void SetUp() override {
    simpmu(SIMPMU_CLOCK, 0);
    work_on(0, 0);
  }
  void TearDown() override { simpmu(SIMPMU_CLOCK, 1); }

  /// What Counters give for one unit of work on CPU 0, and ten on CPU 1 in another thread. Nothing may be scaled.
  static std::vector<double> count_on_both_cpus(const std::string& events) {
    Counters counters = Counters::open(events).value();
    counters.start().value();
    work_on(0, 1);
    simpmu(SIMPMU_KERNEL_WORK, 100);
    std::thread([] { work_on(1, 10); }).join();
    std::vector<double> values;
    for (const Reading& reading : counters.read().value()) {
      EXPECT_FALSE(reading.scaled) << reading.name;
      values.push_back(reading.value.value_or(-1));
    }
    return values;
  }
};

TEST_F(ExactCounts, CountersSumThreadsAndCoreTypes) {
  EXPECT_THAT(count_on_both_cpus("instructions:u,cycles:u,instructions:k"),
              ElementsAre(11 * instructions_per_unit, 11 * cycles_per_unit, 100 * instructions_per_unit));
  EXPECT_THAT(count_on_both_cpus("{cycles:u,branches:u}"),
              ElementsAre(11 * cycles_per_unit, 11.0 * branches_per_unit()));
}

TEST_F(ExactCounts, AnEventOfSomeCpusCountsOnlyThere) {
  const std::string events = is_hybrid() ? "cpu_core/cycles/u,cpu_atom/cycles/u" : "cycles/cpu=0/u,cycles/cpu=1/u";
  EXPECT_THAT(count_on_both_cpus(events), ElementsAre(cycles_per_unit, 10 * cycles_per_unit));
}

TEST_F(ExactCounts, RegionsMarkAnEventOfOneCoreTypeWhereTheyRanOnAnother) {
  if (!is_hybrid()) return;
  const Regions regions = Regions::open("cpu_core/cycles/u,cycles:u").value();
  const auto measure = [&](const char* name, const std::vector<int>& cpus) {
    work_on(cpus.front(), 0);
    const auto scope = regions.measure(name);
    for (const int cpu : cpus) work_on(cpu, 1);
  };
  measure("there", {0, 0});
  measure("elsewhere", {1});
  measure("both", {0, 1, 0});
  measure("back", {0});
  const std::vector<RegionRow> rows = regions.rows();
  const auto is = [](std::optional<double> total, bool is_marked) {
    return testing::Truly(
        [=](const RegionValue& value) { return value.total == total && value.reason.empty() != is_marked; });
  };
  EXPECT_THAT(rows.at(0).values[1], is(2 * cycles_per_unit, false));
  EXPECT_THAT(rows.at(1).values[1], is(std::nullopt, true));
  EXPECT_THAT(rows.at(2).values[1], is(2 * cycles_per_unit, true));
  EXPECT_THAT(rows.at(2).values[2], is(3 * cycles_per_unit, false));
  EXPECT_THAT(rows.at(3).values[1], is(cycles_per_unit, false));
}

TEST_F(ExactCounts, StatCountsACommandThatChangesCpu) {
  const std::string report = output_of("pmu-stat --format json -e instructions:u,cycles:k -- work c0 u1 c1 u10 k5");
  EXPECT_THAT(numbers_of(report, "instructions:u"), ElementsAre(11 * instructions_per_unit));
  EXPECT_THAT(numbers_of(report, "cycles:k"), ElementsAre(5 * cycles_per_unit));
}

TEST_F(ExactCounts, StatCountsOnlyWhatRunsInACgroup) {
  const std::string report = output_of(
      "mount -t cgroup -o perf_event none /sys/fs/cgroup; mkdir /sys/fs/cgroup/service; "
      "pmu-stat --format json --per-core -G service -e instructions:u -- sh -c "
      "'work c0 u500; sh -c \"echo 0 >/sys/fs/cgroup/service/cgroup.procs; work c0 u3 c1 u40\"; work c1 u6000'");
  const std::vector<double> counts = numbers_of(report, "instructions:u");
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), 43 * instructions_per_unit) << report;
  EXPECT_THAT(report, HasSubstr(R"("place":"S0-D0-C0","cgroup":"service")"));
  EXPECT_THAT(output_of("pmu-stat -G absent -e cycles true"),
              HasSubstr("cannot open the cgroup /sys/fs/cgroup/absent"));
}

TEST_F(ExactCounts, StatGivesNoValueForACgroupThatItLost) {
  const std::string count =
      "mount -t cgroup -o perf_event none /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir -p lost; "
      "pmu-stat -G lost -e faults -- sh -c ";
  EXPECT_THAT(output_of(count + "'rmdir lost; mkdir lost'"), HasSubstr("made anew"));
  EXPECT_THAT(output_of(count + "'cd /sys/devices/system/cpu/cpu1; echo 0 >online; sleep 1; echo 1 >online'"),
              HasSubstr("CPU 1 went offline"));
  EXPECT_THAT(output_of(count + "'sleep 1'"), testing::Not(HasSubstr("not counted")));
}

TEST_F(ExactCounts, StatProgramsTheVendorsCode) {
  const std::map<std::string, std::pair<std::string, std::uint64_t>> events = {
      {"skylakex", {"l2_rqsts.all_demand_miss:u", 0x2724}},
      {"sapphirerapids", {"l2_rqsts.all_demand_miss:u", 0x2724}},
      {"alderlake", {"cpu_core/l2_rqsts.all_demand_miss/u", 0x2724}},
      {"arrowlake-h", {"cpu_core/l2_rqsts.miss/u", 0x3f24}},
      {"amdzen4", {"de_no_dispatch_per_slot.no_ops_from_frontend:u", 0x1'0000'01a0}}};
  const auto& [event, code] = events.at(vm_model());
  const std::string report = output_of("pmu-stat --format json -e " + event + " -- work c0 u7");
  EXPECT_THAT(numbers_of(report, event), ElementsAre(7.0 * simpmu_rate(code, 0, is_amd())));
}

TEST_F(ExactCounts, TheGeneratedHeaderCountsOnEachCoreType) {
  const std::string lines = output_of("count_by_header");
  const std::string branches = std::to_string(branches_per_unit());
  for (const std::string& pmu :
       is_hybrid() ? std::vector<std::string>{"cpu_core", "cpu_atom"} : std::vector<std::string>{"cpu"}) {
    EXPECT_THAT(lines, HasSubstr("generic " + pmu + " 2048\n"));
    EXPECT_THAT(lines, HasSubstr("portable " + pmu + " " + branches + "\n"));
  }
  // The driver pads this alias with NUL bytes.
  const std::string stores = std::to_string(simpmu_rate(0x6d0, 0, 0));
  EXPECT_THAT(lines, HasSubstr(is_hybrid() ? "padded cpu_atom " + stores + "\n" : "padded: this CPU lacks"));
}

TEST(Stat, GivesNoSumOfAllCpusThatLacksOne) {
  const std::string online = " >/sys/devices/system/cpu/cpu1/online";
  const std::string report =
      output_of("echo 0" + online + "; pmu-stat -a -e cpu-clock -- sh -c 'echo 1" + online + "'");
  EXPECT_THAT(report, testing::ContainsRegex("<not counted> +cpu-clock.*CPU 1 came online"));
}

TEST(Stat, GivesTopDownForEachCoreType) {
  const std::string report = output_of("pmu-stat -M topdown -- work c0 s1 c1 s1 c2 s1");
  EXPECT_THAT(report, Not(HasSubstr("unknown")));
  // The simulated PMU's share of retiring slots is 0x55 of 255.
  const bool has_slots = is_hybrid() || vm_model() == "sapphirerapids";
  EXPECT_THAT(report,
              testing::ContainsRegex(has_slots ? "portable::retiring[ (a-z_)]* 33.3 %" : "portable::retiring "));
}

TEST(Stat, GivesTopDownForTheCpusOfOneCoreType) {
  const std::string report = output_of("pmu-stat -C 0 -M topdown -- work c0 s1");
  EXPECT_THAT(report, testing::ContainsRegex("portable::retiring( .cpu_core.)? +[0-9.]+ %"));
}

TEST(Stat, ScalesAMultiplexedEventToTheTimeOnItsCpus) {
  const std::string event = is_hybrid() ? "cpu_core/branches/" : "branches/cpu=0/";
  const auto report_of = [](const std::string& events) {
    return output_of("taskset 1 pmu-stat --format json -e " + events + " -- work s90 c1 s30");
  };
  const std::string alone = report_of(event);
  const std::string crowded = report_of(copies(20, event));
  const double exact = numbers_of(alone, event).at(0);
  EXPECT_THAT(alone, HasSubstr(R"("scaled":false)"));
  EXPECT_THAT(crowded, Not(HasSubstr(R"("scaled":false)")));
  EXPECT_THAT(numbers_of(crowded, event), testing::AllOf(testing::SizeIs(20), Each(DoubleNear(exact, exact / 20))));
}

TEST(Stat, SplitsAWeakGroupThatTheWatchdogLeavesNoRoomFor) {
  // Cycles and as many others as there are general counters fit an empty Intel PMU; AMD has no fixed counter.
  const std::map<std::string, int> general = {
      {"skylakex", 4}, {"sapphirerapids", 8}, {"alderlake", 8}, {"arrowlake-h", 10}, {"amdzen4", 5}};
  const std::string group = "'{cycles," + copies(general.at(vm_model()), "branches") + ",page-faults}:W'";
  const std::string command = "pmu-stat --format json -e " + group + " -- work c0 s20";
  const std::string whole = output_of(command);
  const std::string split =
      output_of("sysctl -q kernel.nmi_watchdog=1; " + command + "; sysctl -q kernel.nmi_watchdog=0");
  const double branches = numbers_of(whole, "branches").at(0);
  EXPECT_THAT(numbers_of(split, "branches"), Each(DoubleNear(branches, branches / 10)));
  const double faults = numbers_of(whole, "page-faults").at(0);
  EXPECT_THAT(numbers_of(split, "page-faults"), ElementsAre(DoubleNear(faults, faults / 4)));
}

TEST(Stat, SaysWhichSettingAnAnyThreadEventNeeds) {
  if (vm_model() != "skylakex") return;
  const std::string add_user =
      "mkdir -p /etc; echo user:x:1000:1000::/:/bin/sh >/etc/passwd; echo user:x:1000: >/etc/group; ";
  const std::string count = "su user -c '/run/pmu-stat -e int_misc.recovery_cycles_any:u -- /run/work s1'";
  EXPECT_THAT(output_of(add_user + count), HasSubstr("sysctl kernel.perf_event_paranoid=0"));
  EXPECT_EQ(run({"sh", "-c", "sysctl kernel.perf_event_paranoid=0; " + count}).status, 0);
}

}  // namespace
}  // namespace pmucat::test
