#include "tests/codegen/data_folder.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Generate, FailsNamingFileEventAndKey) {
  const DataFolder folder;
  for (const auto& [events, message] : {
           std::pair{R"({"EventName": "A", "UMask": "0xg"})",
                     "cache.json: event 'A': key UMask: '0xg' is not a number"},
           {R"({"EventName": "A", "UMask": "0x100"})", "cache.json: event 'A': key UMask: 0x100 is too wide"},
           {R"({"EventName": "A"}, {"EventName": "a"})", "cache.json: event 'a': key EventName: duplicate"},
       }) {
    folder.haswellx("data/linux", events);
    const Outcome outcome = folder.generate();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Generate, ReportsKeysThatItDoesNotKnow) {
  const DataFolder folder;
  folder.haswellx("data/linux", R"({"EventName": "A", "NewKey": "1"})");
  const Outcome outcome = folder.generate();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("'NewKey'"));
}

TEST(Generate, DependsOnNeitherTheFolderNorTheOrderOfKeys) {
  const DataFolder one;
  const DataFolder other;
  one.haswellx("data/linux", R"({"EventName": "A", "EventCode": "0x3c", "UMask": "1"})");
  other.haswellx("data/linux", R"({"UMask": 1, "EventCode": 60, "EventName": "a"})");
  ASSERT_EQ(one.generate().status + other.generate().status, 0);
  EXPECT_EQ(one.read("out/builtin.cpp"), other.read("out/builtin.cpp"));
}

TEST(Generate, KeepsOnlyTheChosenModels) {
  const DataFolder folder;
  folder.haswellx("data/linux", R"({"EventName": "ON_X86"})");
  folder.write("data/linux/powerpc/mapfile.csv", "0x004e[[:xdigit:]]{4},1,power9,core\n");
  folder.write("data/linux/powerpc/power9/other.json", R"([{"EventName": "ON_POWER"}])");
  for (const char* choice : {"--model=powerpc", "--model=POWER9"}) {
    ASSERT_EQ(folder.generate({choice}).status, 0);
    EXPECT_THAT(folder.read("out/builtin.cpp"), testing::AllOf(HasSubstr("on_power"), Not(HasSubstr("on_x86"))));
  }
  const Outcome outcome = folder.generate({"--model=power99"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("'power99'"));
}

TEST(Generate, KeepsLibpfmsNamesPmusAndModifiersOnlyForTheChosenModels) {
  const DataFolder folder;
  folder.haswellx("data/linux", R"({"EventName": "UNC_C_OWN", "EventCode": "1", "Unit": "CBO"})");
  folder.write("data/linux/powerpc/mapfile.csv", "0x004e[[:xdigit:]]{4},1,power9,core\n");
  folder.write("data/linux/powerpc/power9/other.json", R"([{"EventName": "ON_POWER"}])");
  folder.write("data/libpfm/pmus.json", R"([{"Libpfm": "box#", "Model": "haswellx", "Pmu": "uncore_cbox_#",
                                             "Instances": "0-1", "Numbers": "7-8", "Type": "uncore"}])");
  folder.write("data/libpfm/modifiers.json", R"([{"Modifier": "nodes", "Field": "filter_nid"}])");
  folder.write("data/libpfm/events.json", R"([{"EventName": "THEIRS", "Config": "0x2", "Libpfm": "box#"}])");
  const auto output = [&](const char* flag) {
    EXPECT_EQ(folder.generate({flag}).status, 0);
    return folder.read("out/builtin.cpp") + folder.read("out/libpfm_pmus.cpp");
  };
  EXPECT_THAT(output("--model=haswellx"), testing::AllOf(HasSubstr("theirs"), HasSubstr("\"box"), HasSubstr("nodes")));
  EXPECT_THAT(output("--model=power9"), Not(testing::AnyOf(HasSubstr("theirs"), HasSubstr("box"), HasSubstr("nodes"))));

  folder.write("data/libpfm/events.json", R"([{"EventName": "THEIRS", "Config": "0x10002", "Libpfm": "box#"}])");
  EXPECT_THAT(folder.generate().err, HasSubstr("'theirs' sets bits that no field of uncore_cbox has: 0x10000"));
}

TEST(Generate, TakesOnlyProseFromTheDescriptionsTreeButWholeTablesFromOthers) {
  const DataFolder folder;
  folder.haswellx("data/linux", R"({"EventName": "KEPT"}, {"EventName": "DROPPED"})");
  const std::string tree = folder.haswellx("tree", R"({"EventName": "ADDED"},
    {"EventName": "KEPT", "BriefDescription": "Says \"hi\"??/", "PublicDescription": "More\n  text."})");
  ASSERT_EQ(folder.generate().status, 0);
  const std::string plain = folder.read("out/builtin.cpp");
  const char* escaped = R"(Says \042hi\042\077\077/\012More text.)";

  ASSERT_EQ(folder.generate({"--descriptions=" + tree}).status, 0);
  EXPECT_EQ(folder.read("out/builtin.cpp"), plain);
  EXPECT_THAT(folder.read("out/descriptions.cpp"), HasSubstr(escaped));

  ASSERT_EQ(folder.generate({"--tables=" + tree}).status, 0);
  EXPECT_THAT(folder.read("out/builtin.cpp"), testing::AllOf(HasSubstr("added"), Not(HasSubstr("dropped"))));
  EXPECT_THAT(folder.read("out/descriptions.cpp"), HasSubstr(escaped));
}

TEST(Generate, CanLeaveOutLinuxsTables) {
  const DataFolder folder;
  const std::string linux_tree = folder.haswellx("data/linux", R"({"EventName": "LINUXS", "EventCode": "0x3c"})");
  folder.write("intel/mapfile.csv",
               "Family-model,Version,Filename,EventType\nGenuineIntel-6-4F,V1,/broadwellx_core.json,core\n");
  folder.write("intel/broadwellx_core.json", R"({"Events": [{"EventName": "INTELS", "EventCode": "0x3c"}]})");
  const std::string tables = "--tables=" + (folder.path() / "intel").string();
  ASSERT_EQ(folder.generate({tables}).status, 0);
  EXPECT_THAT(folder.read("out/builtin.cpp"), testing::AllOf(HasSubstr("intels"), HasSubstr("linuxs")));
  ASSERT_EQ(folder.generate({tables, "--no-linux-tables"}).status, 0);
  EXPECT_THAT(folder.read("out/builtin.cpp"), testing::AllOf(HasSubstr("intels"), Not(HasSubstr("linuxs"))));

  EXPECT_THAT(folder.generate({"--no-linux-tables"}).err, HasSubstr("give a tree"));
  EXPECT_THAT(folder.generate({tables, "--no-linux-tables", "--descriptions=" + linux_tree}).err,
              HasSubstr("these are Linux's"));
}

TEST(Generate, TakesAModelByAnyOfItsNames) {
  const DataFolder folder;
  folder.haswellx("data/linux", R"({"EventName": "A", "EventCode": "0x3c"})");
  for (const std::string name : {"Haswell-EP", "hsx", "GenuineIntel-6-3F"}) {
    EXPECT_EQ(folder.generate({"--model=" + name}).status, 0) << name;
    EXPECT_THAT(folder.read("out/include/pmucat/models/hsx.hpp"), HasSubstr("haswellx"));
  }
  EXPECT_THAT(folder.generate({"--model=golden cove"}).err, HasSubstr("alderlake sapphirerapids"));
}

}  // namespace
}  // namespace pmucat::test
