// The CPU time of large inputs of many shapes, and of a tenth of each. Linear time gives a ratio of about 10.
// With an argument, it runs only the shapes whose names hold it.
#include <pmucat/explain.hpp>
#include <pmucat/notes.hpp>
#include <pmucat/tables.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>

#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

/// One run: its time in milliseconds, and what came of it.
struct Run {
  double milliseconds = 0;
  std::string outcome;
};

/// The least of three runs.
Run timed(const std::function<std::string()>& work) {
  Run best{1e9};
  for (int i = 0; i < 3 && (i == 0 || best.milliseconds < 500); ++i) {
    const std::clock_t start = std::clock();
    best.outcome = work();
    best.milliseconds = std::min(best.milliseconds, static_cast<double>(std::clock() - start) * 1000 / CLOCKS_PER_SEC);
  }
  return best;
}

/// What pmu-encode does: opens the machine, encodes, and asks for the notes and the canonical string.
Run encoding(const MachineOptions& options, const std::string& text) {
  return timed([&] {
    const auto machine = Machine::open(options);
    if (!machine) return std::string(to_string(machine.error().code));
    const auto all = machine->encode_all(text);
    if (!all) return std::string(to_string(all.error().code));
    (void)notes(*all);
    (void)canonical(*all);
    return std::to_string(all->size()) + " encodings";
  });
}

/// `count` copies of `item`, in each of which `#` is the copy's number.
std::string copies(std::size_t count, std::string_view item) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : item) text += c == '#' ? std::to_string(i) : std::string(1, c);
  }
  return text;
}

struct Shape {
  std::string name;
  std::size_t size;
  std::function<Run(std::size_t size)> run;
};

/// As many copies of `item` as the longest string holds.
Shape longest(const char* cpu, const std::string& start, const std::string& item, const std::string& end = "") {
  return {start + item + "..." + end, (max_event_length - start.size() - end.size()) / item.size(),
          [=](std::size_t size) { return encoding({.cpu = cpu}, start + copies(size, item) + end); }};
}

Shape on_instances(const std::string& name, const std::string& text) {
  return {name + ", by instances", 2000, [=](std::size_t size) {
            FakeSysfs sysfs;
            for (std::size_t i = 0; i < size; ++i) sysfs.intel_pmu("uncore_cha_" + std::to_string(i), 10);
            return encoding({.cpu = "skylakex", .sysfs = sysfs.path()}, text);
          }};
}

Shape on_aliases(const std::string& name, const std::function<std::string(std::size_t)>& text) {
  return {name + ", by aliases", 20'000, [=](std::size_t size) {
            FakeSysfs sysfs;
            sysfs.intel_pmu("nest", 10);
            for (std::size_t i = 0; i < size; ++i) sysfs.pmu("nest", {{"events/a" + std::to_string(i), "event=1"}});
            return encoding({.cpu = "skylakex", .sysfs = sysfs.path()}, text(size));
          }};
}

Shape on_table(const std::string& name, const std::string& keys, const std::function<std::string(std::size_t)>& text) {
  return {name + ", by events of a file", 180'000, [=](std::size_t size) {
            const TempDir folder;
            std::string events = copies(size, R"({"EventName":"my.e#","EventCode":"0xb7",)" + keys + "},");
            events.back() = ']';
            const auto tables = open_tables({folder.write("mine.json", '[' + events)}).value();
            return encoding({.cpu = "skylakex", .tables = tables}, text(size));
          }};
}

std::vector<Shape> shapes() {
  const auto always = [](const char* text) { return [=](std::size_t /*size*/) { return std::string(text); }; };
  const auto each_tenth = [](const char* start, const char* item) {
    return [=](std::size_t size) { return start + copies(size / 10, item); };
  };
  return {
      longest("skylakex", "cs", ",l2_rqsts.miss:u"),
      longest("skylakex", "cs", ",cpu/event=0x24,umask=0x27/"),
      longest("skylakex", "{cs", ",cycles", "}:u"),
      longest("sapphirerapids", "{slots", ",mem-loads", "}"),
      longest("skylakex", "cs", ",offcore_response:0x1:ocr_msr_val=1"),
      longest("cascadelakex", "cs", ",offcore_response:0x1:ocr_msr_val=1"),
      longest("sapphirerapids", "cs", ",unc_cha_tor_inserts:0x1"),
      longest("skylakex", "cs", ",offcore_response:ocr_msr_val=1"),
      longest("skylakex", "cs", ",skx_unc_imc3::UNC_M_CAS_COUNT:RD:t=2"),
      longest("skylakex", "cs", ",portable::loads"),
      longest("skylakex", "cs", ",*imc*/cas_count_r*/"),
      longest("skylakex", "cs", ",imc/*read/"),
      longest("skylakex", "cs", ",cs/cpu=0-8191/"),
      longest("skylakex", "MEM_LOAD_RETIRED", ":L1_HIT:L2_HIT:0x4"),
      longest("skylakex", "UNC_CHA_TOR_INSERTS:IA", ":loc:rem"),
      longest("skylakex", "cpu/", "event=1,", "inv/"),
      longest("skylakex", "", "l2_rqsts.", "mis"),
      longest("skylakex", "l2_rqsts_miss:PMC0", ":INVERT"),
      longest("skylakex", "", "*a", "/event=1/"),
      on_instances("a group of 16", "{cs" + copies(15, ",unc_cha_requests.reads") + "}"),
      on_instances("a wildcard", "uncore_c*/event=1/"),
      on_instances("a number for a umask", "unc_cha_tor_inserts:0x1"),
      on_instances("a typo", "unc_cha_tor_insert.ia"),
      on_aliases("a wildcard", always("nest/a*/")),
      on_aliases("a list", each_tenth("cs", ",a#")),
      on_aliases("a typo", always("b1")),
      on_table("a list", R"("MSRIndex":"0x1a6","MSRValue":#)", each_tenth("cs", ",my.e#")),
      on_table("a list with numbers", R"("SampleAfterValue":#)", each_tenth("cs", ",my:0x1")),
      on_table("a list with registers", R"("MSRIndex":"0x3f6","MSRValue":4)", each_tenth("cs", ",my.e0:ldlat=3")),
      on_table("a list of umasks", R"("UMask":1)", each_tenth("my", ":e#")),
      on_table("a typo", R"("BriefDescription":"Number #")", always("my.f1")),
  };
}

}  // namespace
}  // namespace pmucat::test

int main(int argc, char** argv) {
  std::printf("%-52s %7s %10s %10s %6s\n", "shape", "size", "a tenth", "whole", "ratio");
  for (const auto& shape : pmucat::test::shapes()) {
    if (argc > 1 && shape.name.find(argv[1]) == std::string::npos) continue;
    const auto tenth = shape.run(shape.size / 10);
    const auto whole = shape.run(shape.size);
    std::printf("%-52s %7zu %7.1f ms %7.1f ms %6.1f  %s\n", shape.name.c_str(), shape.size, tenth.milliseconds,
                whole.milliseconds, whole.milliseconds / tenth.milliseconds, whole.outcome.c_str());
    std::fflush(stdout);
  }
}
