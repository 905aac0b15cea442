#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

TEST(UntidyFile, GivesTheSameEvent) {
  const TempDir folder;
  for (const char* text : {
           R"([{"EventName": "MY.EVENT", "EventCode": "0xb7", "UMask": "0x10", "Invert": "1"}])",
           "\xef\xbb\xbf[\r\n{\"EventName\": \"my.event\",\r\n\"EventCode\": \"0XB7\", \"UMask\": 16, \"Invert\": "
           "1}]\r\n",
           R"([{"invert": true, "UMASK": 16.0, "eventcode": " 0xB7 ", "EventName": " My.Event "}])",
           R"([{"EventName": "MY.EVENT", "EventCode": [183, 187], "UMask": "016", "Invert": "1", "MSRIndex": null,
                "MSRValue": "NA", "CounterMask": "", "Counter": "0, 1,", "Unit": "CPU"}])",
       }) {
    EXPECT_EQ(encoded(with_tables("skylakex", {folder.write("mine.json", text)}), "my.event"), "4:0x8010b7") << text;
  }
}

TEST(UntidyMapFile, GivesTheSameModel) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c"})");
  tree.write("mapfile.csv",
             "\xef\xbb\xbf\"Family-model\",\"Version\",\"Filename\",\"EventType\"\r\n\r\n,,,\r\n"
             "\"genuineintel-6-f0\", V9.1 ,\"/F/events/futurelake_core.json\",Core\r\n\r\n");
  EXPECT_EQ(encoded(with_tables("GenuineIntel-6-F0-1", {tree.path().string() + "/"}), "a.b"), "4:0x3c");
}

}  // namespace
}  // namespace pmucat::test
