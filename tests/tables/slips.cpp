// What a person may write into a file by mistake is refused or noted, and never misread.
#include <pmucat/list.hpp>
#include <pmucat/notes.hpp>

#include "tests/support/fake_sysfs.hpp"
#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

std::string event_with(std::string_view keys) { return R"({"EventName": "mine", )" + std::string(keys) + '}'; }

TEST(Slip, InAValueIsRefusedInEitherShapeOfFile) {
  const TempDir folder;
  for (const auto& [keys, message] : std::initializer_list<Case>{
           {R"("EventCode": 1, "UMask": "TBD")", "key UMask: 'TBD' is a placeholder"},
           {R"("EventCode": 1, "CounterMask": "tbd")", "key CounterMask: 'tbd' is a placeholder"},
           {R"("EventCode": 1, "Unit": "TBD")", "key Unit: 'TBD' is a placeholder"},
           {R"("EventCode": "NA", "UMask": 1)", "the event has no code"},
           {R"("EventCode": 1, "UMask": "0x1,0x2")", "key UMask: a list"},
           {R"("EventCode": 1, "UMask": [null, 2])", "key UMask: '' is not a number"},
           {R"("EventCode": "0x24,0x25")", "key EventCode: a list"},
           {R"("EventCode": 1, "CounterMask": 1, "Filter": "cmask=2")", "conflicts"},
           {R"("EventCode": "0x35", "Unit": "CHA", "Counter": "FIXED")", "key EventCode: the event is on a fixed"},
           {"\"EventCode\": \"0x24\u00a0\"", "U+00A0, a no-break space"},
           {"\u201cEventCode\u201d: 1", "U+201C, a curly quote"},
           {"\"EventCode\": \"0x24\u201d, \"UMask\": 1", "U+201D, a curly quote"}}) {
    for (const std::string& text : {'[' + event_with(keys) + ']', intel_file(event_with(keys))}) {
      EXPECT_THAT(complaint("skylakex", folder.write("mine.json", text)), testing::HasSubstr(message)) << text;
    }
  }
}

TEST(Slip, OfAVendorCostsOnlyItsEvent) {
  const IntelTree tree(R"({"EventName": "open", "EventCode": 1, "UMask": "tbd"},
                          {"EventName": "done", "EventCode": 2, "Filter": "tbd"})");
  std::string warnings;
  const auto machine = try_with_tables("futurelake", {tree.path()}, [&](const std::string& text) { warnings += text; });
  EXPECT_THAT(warnings, testing::HasSubstr("event 'open': its encoding is 'TBD'"));
  EXPECT_EQ(encoded(machine.value(), "open"), "unknown_event");
  EXPECT_EQ(encoded(machine.value(), "done"), "4:0x2");
}

TEST(Slip, InAScaleIsNotTakenForTheUnit) {
  const TempDir folder;
  const auto file = [&](const std::string& scale) {
    return folder.write("mine.json", event_with(R"("EventCode": 1, "ScaleUnit": ")" + scale + '"'));
  };
  for (const char* scale :
       {"1,024Bytes", "1 024 Bytes", "1\u202f024B", "1.048.576B", "1,5MB", "1/64", "2^10", "8 x 8B"}) {
    EXPECT_THAT(complaint("skylakex", file(scale)), testing::HasSubstr("key ScaleUnit")) << scale;
  }
  for (const auto& [scale, unit] : std::initializer_list<Case>{
           {"2Bytes", "Bytes"}, {"2 4K pages", "4K pages"}, {"2/s", "/s"}, {"2e0 L2 lines", "L2 lines"}}) {
    const Machine machine = with_tables("skylakex", {file(std::string(scale))});
    EXPECT_EQ(machine.encode("mine").value().scale, 2);
    EXPECT_EQ(machine.encode("mine").value().unit, unit);
  }
}

TEST(Slip, OfSavingAsUtf16IsNamed) {
  const TempDir folder;
  using namespace std::literals;
  for (const std::string_view text : {"\xff\xfe[\0]\0"sv, "\xfe\xff\0[\0]"sv, "[\0]\0"sv}) {
    EXPECT_THAT(complaint("skylakex", folder.write("mine.json", text)), testing::HasSubstr("UTF-16"));
  }
}

TEST(Slip, InAMapFileIsNamed) {
  const LinuxTree tree("GenuineIntel-6-55", "skylakex", '[' + event_with(R"("EventCode": 1)") + ']');
  for (const auto& [row, message] :
       std::initializer_list<Case>{{"GenuineIntel-6-55;v1;skylakex;core", "not semicolons"},
                                   {"GenuineIntel-6-55\tv1\tskylakex\tcore", "not tabs"},
                                   {"\u00a0GenuineIntel-6-55,v1,skylakex,core", "a no-break space"},
                                   {"'GenuineIntel-6-55',v1,skylakex,core", "cannot be the id"},
                                   {"GenuineIntel-6-0x55,v1,skylakex,core", "'0x55' matches no model"}}) {
    tree.write("x86/mapfile.csv", row);
    EXPECT_THAT(complaint("GenuineIntel-6-55-4", tree.path()), testing::HasSubstr(message));
  }
}

std::string notes_on_unit(const std::string& unit, const std::string& sysfs = "") {
  const TempDir folder;
  const auto file = folder.write("mine.json", event_with(R"("EventCode": 4, "Unit": ")" + unit + '"'));
  const auto machine = Machine::open({.cpu = "skylakex", .sysfs = sysfs, .tables = open_tables({file}).value()});
  std::string text;
  for (const Note& note : notes(machine.value())) text.append(note.code).append(": ").append(note.message);
  return text;
}

TEST(Slip, InAUnitGetsANote) {
  EXPECT_THAT(notes_on_unit("iMCC"), testing::MatchesRegex("doubtful_unit: .*uncore_imcc.*did you mean uncore_imc\\?"));
  EXPECT_THAT(notes_on_unit("CBO"), testing::HasSubstr("uncore_cha"));
  for (const char* known : {"iMC", "uncore_imc_1", "cpu", "msr"}) EXPECT_EQ(notes_on_unit(known), "") << known;
  FakeSysfs sysfs;
  EXPECT_EQ(notes_on_unit("iMCC", sysfs.intel_pmu("uncore_imcc_0", 9).path()), "");
}

TEST(ExtraEvents, MayReplaceEveryEventOfAPmuWithoutANote) {
  const TempDir folder;
  const auto events = list_events(Machine::open({.cpu = "amdzen4"}).value(), {.pmu = "amd_umc"}).value();
  ASSERT_FALSE(events.empty());
  std::string text;
  for (const auto& event : events) {
    text += (text.empty() ? "[" : ",") + (R"({"EventCode": 1, "Unit": "UMCPMC", "EventName": ")" + event.name + "\"}");
  }
  EXPECT_TRUE(notes(with_tables("amdzen4", {folder.write("mine.json", text + ']')})).empty());
}

TEST(ExtraEvents, MayNotCombineMoreUmasksThanTheLimit) {
  const TempDir folder;
  std::string events;
  std::string text = "my";
  for (int i = 0; i <= 256; ++i) {
    events += R"(,{"EventName": "my.m)" + std::to_string(i) + R"(", "EventCode": 1, "UMask": 1})";
    text += ":m" + std::to_string(i);
  }
  const Machine machine = with_tables("skylakex", {folder.write("mine.json", '[' + events.substr(1) + ']')});
  EXPECT_EQ(encoded(machine, text), "too_long");
  EXPECT_EQ(encoded(machine, text.substr(0, text.rfind(':'))), "4:0x101");
}

}  // namespace
}  // namespace pmucat::test
