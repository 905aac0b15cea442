#include <pmucat/group.h>

#include "tests/read/events.hpp"
#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using GroupInC = NeedsPerfEvents;
using testing::HasSubstr;

TEST_F(GroupInC, OutlivesItsMachineAndDescribesItsCounters) {
  pmucat_error error{};
  pmucat_machine* machine = pmucat_open(nullptr, nullptr, &error);
  pmucat_group* group = pmucat_group_open_on(machine, "dummy:u,page-faults:u", &error);
  pmucat_close(machine);
  ASSERT_NE(group, nullptr) << error.message;
  EXPECT_EQ(pmucat_group_size(group), 2);
  EXPECT_STREQ(pmucat_group_name(group, 1), "page-faults:u");
  EXPECT_STREQ(pmucat_group_unit(group, 1), "");
  EXPECT_EQ(pmucat_group_scale(group, 1), 1);
  EXPECT_EQ(pmucat_group_name(group, 2), nullptr);
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  EXPECT_EQ(pmucat_group_times(group, 1, &enabled, &running, &error), 0);
  EXPECT_GT(running, 0);
  EXPECT_EQ(pmucat_group_fast_path(group, 1, &error), PMUCAT_UNSUPPORTED);
  EXPECT_THAT(error.message, HasSubstr("read(2)"));
  pmucat_group_close(group);
}

TEST_F(GroupInC, AFailedReadFillsTheErrorAndLeavesTheValue) {
  pmucat_group* group = pmucat_group_open("dummy:u", nullptr);
  std::uint64_t value = 42;
  in_child([&] {
    pmucat_error error{};
    EXPECT_EQ(pmucat_group_read_serialized(group, 0, &value, &error), PMUCAT_FORKED);
    EXPECT_THAT(error.message, HasSubstr("fork"));
    EXPECT_STREQ(pmucat_code_name(error.code), "forked");
    EXPECT_EQ(value, 42);
  });
  EXPECT_EQ(pmucat_group_read_all_serialized(group, &value, 1, nullptr), 0);
  EXPECT_EQ(value, 0);
  pmucat_group_close(group);
}

TEST_F(GroupInC, RefusesNull) {
  pmucat_error error{};
  std::uint64_t value = 0;
  EXPECT_EQ(pmucat_group_read(nullptr, 0, &value, &error), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_group_read_all(nullptr, &value, 1, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_group_read_since(nullptr, &value, &value, 1, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_group_times(nullptr, 0, &value, &value, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_group_fast_path(nullptr, 0, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_group_open(nullptr, nullptr), nullptr);
  EXPECT_EQ(pmucat_group_open_on(nullptr, "dummy:u", nullptr), nullptr);
  EXPECT_EQ(pmucat_group_open_attrs(nullptr, 1, sizeof(perf_event_attr), nullptr), nullptr);
  pmucat_group_close(nullptr);
}

TEST_F(GroupInC, AC99ProgramCountsFromAnAttr) { EXPECT_EQ(run({READ_ATTRS_PROGRAM}).out, "16 faults\n"); }

// The linker's map lists each object that it took from the archive, before it drops unused sections.
TEST(Linking, OpeningFromAttrsOrEncodingsTakesNoTables) {
  const std::string map = run({"cat", READ_ATTRS_PROGRAM ".map"}).out;
  // It has the list of CPUs, `builtin_cpus`, but not the event tables, `builtin`.
  // Each function has a section with its mangled name, whether or not the linker demangles symbols.
  EXPECT_THAT(map, HasSubstr("6pmucat5Group4open"));
  for (const char* unwanted : {"6pmucat7Machine", "7catalog7builtinEv"}) {
    EXPECT_EQ(map.find(unwanted), std::string::npos) << unwanted;
  }
}

}  // namespace
}  // namespace pmucat::test
