// pmu-stat beside perf stat, where that is installed.
#include <sstream>

#include "tests/read/events.hpp"
#include "tests/tools/stat/shell.hpp"

namespace pmucat::test {
namespace {

using Table = std::vector<std::vector<std::string>>;

class BesidePerf : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome outcome = shell("perf stat -a -e cs true");
    if (outcome.status != 0) GTEST_SKIP() << "needs perf, and root or sysctl kernel.perf_event_paranoid=0";
  }

  /// The CSV of perf, and that of pmu-stat.
  static std::pair<Table, Table> both(const std::string& options, const std::string& start = "") {
    const auto table = [&](const std::string& program) {
      const std::string call = "LC_ALL=C " + program + " -x, -o report " + options;
      std::istringstream lines(shell((start.empty() ? call : start + '"' + call + '"') + "; cat report").out);
      Table rows;
      for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line.starts_with('#')) continue;
        std::istringstream cells(line + ',');
        rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
      }
      return rows;
    };
    return {table("perf stat"), table("pmu-stat")};
  }
};

/// Each cell but the two of the metric, with 9 for a whole part and for each digit after the point.
Table shape_of(Table rows) {
  for (auto& row : rows) {
    row.resize(row.size() - 2);
    // perf 7.2 gives duration_time no unit, and with -A names it tool/duration_time/.
    const auto time = std::ranges::find_if(
        row, [](const std::string& cell) { return cell.find("duration_time") != std::string::npos; });
    if (time != row.end()) time[0] = time[-1] = "duration_time";
    for (std::string& cell : row) {
      // perf 6.12 drops the padding of an interval's time, and with -A adds " [PMU]" to an event.
      cell.erase(0, cell.find_first_not_of(' '));
      cell = cell.substr(0, cell.find(" ["));
      if (cell.starts_with("CPU") || cell.starts_with('S')) continue;
      std::ranges::replace_if(cell, [](char c) { return c >= '0' && c <= '9'; }, '9');
      while (cell.starts_with("99")) cell.erase(0, 1);
    }
  }
  return rows;
}

TEST_F(BesidePerf, TheCsvHasTheSameRowsAndColumns) {
  for (const std::string options : {"", "-r 2", "-a", "-C 0", "-a -A", "-C 0 -A -I 60000", "-a --per-socket -r 2"}) {
    // With -I, perf 7.2 may print nothing for a command that ends at once.
    const auto [theirs, ours] = both(options + " -e page-faults,task-clock,duration_time sleep 0.1");
    EXPECT_GE(ours.size(), 3);
    EXPECT_EQ(shape_of(ours), shape_of(theirs)) << options;
  }
}

// perf orders the rows by core, and pmu-stat by event.
TEST_F(BesidePerf, TheCsvForEachCoreHasTheSameRows) {
  const auto [theirs, ours] = both("-a --per-core -e page-faults,task-clock true");
  EXPECT_THAT(shape_of(ours), testing::UnorderedElementsAreArray(shape_of(theirs)));
}

TEST_F(BesidePerf, TheCsvOfACgroupAndOfThreadsHasTheSameColumns) {
  const auto [their_cgroup, our_cgroup] = both("-a -e page-faults -G / true");
  EXPECT_EQ(our_cgroup.at(0).size(), their_cgroup.at(0).size());
  EXPECT_EQ(our_cgroup.at(0).at(3), their_cgroup.at(0).at(3));
  const auto [theirs, ours] = both("--per-thread -p " + std::to_string(getpid()) + " -e page-faults true");
  EXPECT_EQ(ours.at(0).size(), theirs.at(0).size());
  EXPECT_EQ(ours.at(0).at(0), theirs.at(0).at(0));
}

TEST_F(BesidePerf, PageFaultsAgree) {
  const auto [theirs, ours] = both("-r 3 -e page-faults:u bash -c 'printf -v x %4000000s'");
  const double expected = std::stod(theirs.at(0).at(0));
  EXPECT_NEAR(std::stod(ours.at(0).at(0)), expected, expected / 10);
}

TEST_F(BesidePerf, EachTracepointOfAWildcardHasTheSameNameAndCount) {
  if (shell(with_tracefs + "'ls /sys/kernel/tracing/events/syscalls'").status != 0)
    GTEST_SKIP() << "needs root, to mount tracefs";
  auto [theirs, ours] =
      both("-e 'syscalls:sys_e*_write' dd if=/dev/zero of=/dev/null count=1234 status=none", with_tracefs);
  for (Table* table : {&theirs, &ours}) {
    for (auto& row : *table) row.resize(3);
  }
  EXPECT_THAT(ours, testing::UnorderedElementsAreArray(theirs));
  EXPECT_EQ(ours, (Table{{"1234", "", "syscalls:sys_enter_write"}, {"1234", "", "syscalls:sys_exit_write"}}));
}

}  // namespace
}  // namespace pmucat::test
