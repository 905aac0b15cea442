#include "tests/codegen/data_folder.hpp"

namespace pmucat::test {
namespace {

TEST(Import, WritesNamesAndNumbersOnlyOneEventALine) {
  const DataFolder folder;
  const std::string tree = folder.haswellx("tree", R"(
    {"BriefDescription": "Prose", "UMask": "0x1", "EventName": "A", "Counter": "0,1", "Errata": "HSD1"},
    {"MetricName": "m", "MetricExpr": "A"})");
  ASSERT_EQ(folder.import_trees(tree, tree).status, 0);
  EXPECT_EQ(folder.read("data/linux/x86/haswellx/cache.json"),
            "[\n"
            R"({"EventName":"A","Counter":"0,1","UMask":"0x1"})"
            "\n]\n");
}

TEST(Import, SaysWhatChangedAndKeepsDroppedNames) {
  const DataFolder folder;
  const std::string first = folder.haswellx("first", R"(
    {"EventName": "SAME", "EventCode": "1"}, {"EventName": "MOVED", "EventCode": "2"}, {"EventName": "GONE", "EventCode": "3"})");
  const std::string second = folder.haswellx("second", R"(
    {"EventName": "SAME", "EventCode": "0x01"}, {"EventName": "MOVED", "EventCode": "4"}, {"EventName": "NEW", "EventCode": "5"})");
  ASSERT_EQ(folder.import_trees(first, first).status, 0);
  EXPECT_EQ(folder.import_trees(second, first).out,
            "re-encoded haswellx cpu/moved/ config=0x2 -> config=0x4\n"
            "added haswellx cpu/new/ config=0x5\n"
            "removed haswellx cpu/gone/ config=0x3 (the name keeps working)\n"
            "1 added, 1 removed, 1 re-encoded\n");
  EXPECT_EQ(folder.import_trees(second, first).out, "0 added, 0 removed, 0 re-encoded\n");
  const Outcome encoded =
      run_tool("pmu-encode", {"--cpu=haswellx", "--tables", folder.path() / "data/linux", "--format=raw", "gone"});
  EXPECT_EQ(encoded.out, "r3\n");
}

TEST(Import, RestoresBitsThatTheOlderTreeHasEvenForAModelThatItLacks) {
  const DataFolder folder;
  const std::string older = folder.haswellx("older", R"(
    {"EventName": "UNC_Q.A", "Unit": "QPI LL", "EventCode": "2", "UMask": "8", "ExtSel": "1"},
    {"EventName": "UNC_Q.B", "Unit": "QPI LL", "EventCode": "2", "UMask": "4", "ExtSel": "1"})");
  folder.write("tree/x86/mapfile.csv", "GenuineIntel-6-4F,v1,broadwellx,core\n");
  folder.write("tree/x86/broadwellx/uncore.json", R"([
    {"EventName": "UNC_Q.A", "Unit": "QPI", "EventCode": "2", "UMask": "8"},
    {"EventName": "UNC_Q.B", "Unit": "QPI", "EventCode": "3", "UMask": "4"}])");
  EXPECT_EQ(folder.import_trees(folder.path() / "tree", older).out,
            "added broadwellx uncore_qpi/unc_q.a/ config=0x200802\n"
            "added broadwellx uncore_qpi/unc_q.b/ config=0x403\n"
            "2 added, 0 removed, 0 re-encoded\n");
}

TEST(Import, ChangesNothingIfTheTreeIsBad) {
  const DataFolder folder;
  const std::string good = folder.haswellx("good", R"({"EventName": "A", "EventCode": "1"})");
  ASSERT_EQ(folder.import_trees(good, good).status, 0);
  const std::string before = folder.read("data/linux/x86/haswellx/cache.json");
  EXPECT_EQ(folder.import_trees(folder.haswellx("bad", R"({"EventName": "A", "EventCode": "0x100"})"), good).status, 1);
  EXPECT_EQ(folder.read("data/linux/x86/haswellx/cache.json"), before);
}

}  // namespace
}  // namespace pmucat::test
