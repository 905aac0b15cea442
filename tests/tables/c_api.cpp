#include <pmucat/tables.h>

#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

TEST(OpenWithTables, EncodesAndPassesWarningsOn) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c", "NewKey": "1"})");
  const char* path = tree.path().c_str();
  std::string heard;
  const auto listen = [](const char* message, void* context) { *static_cast<std::string*>(context) = message; };
  pmucat_machine* machine = pmucat_open_with_tables("futurelake", nullptr, &path, 1, listen, &heard, nullptr);
  perf_event_attr attr{};
  EXPECT_EQ(pmucat_encode(machine, "a.b", &attr, sizeof attr, nullptr), 0);
  EXPECT_EQ(attr.config, 0x3c);
  EXPECT_THAT(heard, testing::HasSubstr("NewKey"));
  pmucat_close(machine);

  pmucat_error error{};
  EXPECT_EQ(pmucat_open_with_tables("futurelake", nullptr, &path, 1, nullptr, nullptr, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_BAD_FILE);
}

TEST(OpenWithTables, RefusesNullPaths) {
  const char* none = nullptr;
  for (const char* const* paths : {&none, static_cast<const char**>(nullptr)}) {
    pmucat_error error{};
    EXPECT_EQ(pmucat_open_with_tables("skylakex", nullptr, paths, 1, nullptr, nullptr, &error), nullptr);
    EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace pmucat::test
