#include <pmucat/tables.h>

#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

/// The tables are freed before this returns.
pmucat_machine* open_futurelake(const char* path, pmucat_on_warning* on_warning, void* context, pmucat_error* error) {
  pmucat_tables* tables = pmucat_open_tables(&path, 1, on_warning, context, error);
  const pmucat_machine_options options{.cpu = "futurelake", .tables = tables};
  pmucat_machine* machine = pmucat_open_with(&options, sizeof options, error);
  pmucat_tables_free(tables);
  return machine;
}

TEST(TablesInC, EncodesAndPassesWarningsOn) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c", "NewKey": "0"})");
  const char* path = tree.path().c_str();
  std::string heard;
  const auto listen = [](const char* message, void* context) { *static_cast<std::string*>(context) = message; };
  pmucat_machine* machine = open_futurelake(path, listen, &heard, nullptr);
  perf_event_attr attr{};
  EXPECT_EQ(pmucat_encode(machine, "a.b", &attr, sizeof attr, nullptr), 0);
  EXPECT_EQ(attr.config, 0x3c);
  EXPECT_THAT(heard, testing::HasSubstr("NewKey"));
  pmucat_close(machine);

  pmucat_error error{};
  EXPECT_EQ(open_futurelake(path, nullptr, nullptr, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_BAD_FILE);
}

TEST(TablesInC, RefusesNullPaths) {
  const char* none = nullptr;
  for (const char* const* paths : {&none, static_cast<const char**>(nullptr)}) {
    pmucat_error error{};
    EXPECT_EQ(pmucat_open_tables(paths, 1, nullptr, nullptr, &error), nullptr);
    EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace pmucat::test
