// What a traced program is told of events from --tables.
#include "tools/trace/own_tables.hpp"

#include <pmucat/tables.hpp>

#include "tests/read/events.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::trace_tool {
namespace {

TEST(OwnTables, AnEventThatTheProgramLacksGoesInNumbersUnderItsName) {
  const test::TempDir folder;
  const std::vector<std::string> files = {
      folder.write("mine.json", R"([{"EventName": "my.stalls", "EventCode": "0xa3", "UMask": "0x7"}])")};
  const Machine machine = Machine::open({.cpu = "skylakex", .tables = open_tables(files).value()}).value();
  const Machine builtin = Machine::open({.cpu = "skylakex"}).value();

  const std::string events = for_builtin_tables(machine, builtin, "{l2_rqsts.miss,my.stalls}:u,my.stalls:k").value();
  EXPECT_THAT(events, testing::StartsWith("{l2_rqsts.miss,"));
  const Events encodings = builtin.encode_all(events).value();
  const auto label = [&](std::size_t i) { return encodings.list()[i].label; };
  EXPECT_EQ(label(1), "my.stalls");
  EXPECT_EQ(label(2), "my.stalls:k");
  EXPECT_EQ(encodings[1].config[0], 0x7a3);
  EXPECT_TRUE(encodings[1].exclude_kernel && encodings[2].exclude_user);
}

}  // namespace
}  // namespace pmucat::trace_tool
