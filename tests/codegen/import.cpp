#include "tests/codegen/data_folder.hpp"

namespace pmucat::test {
namespace {

TEST(Import, WritesNamesAndNumbersOnlyOneEventALine) {
  const DataFolder folder;
  const std::string tree = folder.haswellx("tree", R"(
    {"BriefDescription": "Prose", "UMask": "0x1", "EventName": "A", "Counter": "0,1", "Errata": "HSD1"},
    {"MetricName": "m", "MetricExpr": "A"})");
  ASSERT_EQ(folder.import_tree(tree).status, 0);
  EXPECT_EQ(folder.read("data/linux/x86/haswellx/cache.json"),
            "[\n"
            R"({"EventName":"A","Counter":"0,1","Errata":"HSD1","UMask":"0x1"})"
            "\n]\n");
}

TEST(Import, SaysWhatChangedAndKeepsDroppedNames) {
  const DataFolder folder;
  const std::string first = folder.haswellx("first", R"(
    {"EventName": "SAME", "EventCode": "1"}, {"EventName": "MOVED", "EventCode": "2"}, {"EventName": "GONE", "EventCode": "3"})");
  const std::string second = folder.haswellx("second", R"(
    {"EventName": "SAME", "EventCode": "0x01"}, {"EventName": "MOVED", "EventCode": "4"}, {"EventName": "NEW", "EventCode": "5"})");
  ASSERT_EQ(folder.import_tree(first).status, 0);
  EXPECT_EQ(folder.import_tree(second).out,
            "re-encoded haswellx cpu/moved/ config=0x2 -> config=0x4\n"
            "added haswellx cpu/new/ config=0x5\n"
            "removed haswellx cpu/gone/ config=0x3 (the name keeps working)\n"
            "1 added, 1 removed, 1 re-encoded\n");
  EXPECT_EQ(folder.import_tree(second).out, "0 added, 0 removed, 0 re-encoded\n");
  const Outcome encoded =
      run_tool("pmu-encode", {"--cpu=haswellx", "--tables", folder.path() / "data/linux", "--format=raw", "gone"});
  EXPECT_EQ(encoded.out, "r3\n");
}

TEST(Import, GivesARenamedModelItsOldEventsAndInsistsOnItsOldName) {
  const DataFolder folder;
  ASSERT_EQ(folder.import_tree(folder.haswellx("old", R"({"EventName": "OLD", "EventCode": "1"})")).status, 0);
  folder.write("new/x86/mapfile.csv", "GenuineIntel-6-3F,v2,grantley,core\n");
  folder.write("new/x86/grantley/cache.json", R"([{"EventName": "NEW", "EventCode": "1"}])");
  EXPECT_THAT(folder.import_tree(folder.path() / "new").err, testing::HasSubstr("haswellx: Linux has renamed"));
  folder.write("data/rules/models.json", R"([{"Model": "grantley", "OtherNames": "haswellx"}])");
  ASSERT_EQ(folder.import_tree(folder.path() / "new").status, 0);
  EXPECT_THAT(folder.read("data/linux/x86/grantley/retired.json"), testing::HasSubstr("OLD"));
}

TEST(Import, ChangesNothingIfTheTreeIsBad) {
  const DataFolder folder;
  const std::string good = folder.haswellx("good", R"({"EventName": "A", "EventCode": "1"})");
  ASSERT_EQ(folder.import_tree(good).status, 0);
  const std::string before = folder.read("data/linux/x86/haswellx/cache.json");
  EXPECT_EQ(folder.import_tree(folder.haswellx("bad", R"({"EventName": "A", "EventCode": "0x100"})")).status, 1);
  EXPECT_EQ(folder.read("data/linux/x86/haswellx/cache.json"), before);
}

}  // namespace
}  // namespace pmucat::test
