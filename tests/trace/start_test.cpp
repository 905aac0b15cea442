// Options, and how starts and stops pair up.
#include <thread>

#include "tests/trace/fixture.hpp"

namespace pmucat::test {
namespace {

TEST_F(Tracing, StartsAndStopsNestFromAnyThread) {
  number(9);
  start();
  std::thread([&] { start(); }).join();
  number(0);
  trace::stop().value();
  number(1);
  std::thread([] { trace::stop().value(); }).join();
  number(9);
  EXPECT_EQ(read_back(dir).values(), sequence(0, 2));
  EXPECT_THAT(trace::stop(), FailsWith(Code::invalid_argument, "no start"));
}

TEST_F(Tracing, NestedStartWithOtherOptionsIsAConflict) {
  start();
  EXPECT_THAT(trace::start({.dir = temp.path() / "other"}), FailsWith(Code::conflict, dir.string()));
  number(0);
  EXPECT_EQ(stop().records.size(), 1);
}

TEST_F(Tracing, BadOptionsFailAtTheStartAndCreateNothing) {
  const auto wrong = [](const char* words) { return FailsWith(Code::invalid_argument, words); };
  EXPECT_THAT(trace::start({}), wrong("folder"));
  EXPECT_THAT(trace::start({.dir = dir, .events = "page-fualts"}), FailsWith(Code::unknown_event, "page-fualts"));
  EXPECT_THAT(trace::start({.dir = dir, .points = "rx("}), wrong("'rx('"));
  EXPECT_THAT(trace::start({.dir = dir, .points = std::string(5000, 'a')}), wrong("longer than"));
  EXPECT_THAT(trace::start({.dir = dir, .points = R"(rx\|e=)"}), wrong("no events"));
  EXPECT_THAT(trace::start({.dir = dir, .events = "dummy", .points = R"(rx\|e=cs)"}), wrong("twice"));
  EXPECT_THAT(trace::start({.dir = dir, .buffer_size = 4095}), wrong("4096"));
  EXPECT_THAT(trace::start({.dir = dir, .buffer_size = SIZE_MAX}), wrong("16 GiB"));
  EXPECT_THAT(trace::start({.dir = temp.write("file", "")}), FailsWith(Code::system, "Not a directory"));
  EXPECT_FALSE(std::filesystem::exists(dir));
}

TEST_F(Tracing, ExistingTraceIsNeverOverwritten) {
  start();
  numbers(3);
  trace::stop().value();
  for (const auto& folder : {dir, std::filesystem::directory_iterator(dir)->path()}) {
    EXPECT_THAT(trace::start({.dir = folder}), FailsWith(Code::conflict, "already holds a trace"));
  }
  EXPECT_EQ(read_back(dir).values(), sequence(0, 3));
}

TEST_F(Tracing, PatternThatMatchedNothingIsReportedAtTheEnd) {
  start({.points = "no such name"});
  number(0);
  EXPECT_THAT(trace::stop(), FailsWith(Code::unknown_tracepoint, "'no such name'"));
  EXPECT_EQ(read_back(dir).output, "");
}

TEST_F(Tracing, TakesDpdksOneString) {
  start({.points = " .*pmu.read\\|e=dummy:u,page-faults:u\\|^number$\r\n"});
  PMUCAT_TRACE_ONE("lib.pmu.read", 0);
  PMUCAT_TRACE("lib.eal.other");
  number(0);
  const ReadBack trace = stop();
  ASSERT_THAT(trace.names(), testing::ElementsAre("lib.pmu.read", "number"));
  EXPECT_EQ(trace.records[0].fields, "{ dummy_u = 0 }");
  EXPECT_THAT(trace.records[1].fields, testing::HasSubstr("page_faults_u"));
}

TEST_F(Tracing, RelativeFolderOutlastsAChangeOfDirectory) {
  in_child([&] {
    std::filesystem::current_path(temp.path());
    trace::start({.dir = "trace/deep/er/", .points = "^number$"}).value();
    std::filesystem::current_path("/");
    std::thread(numbers, 2).join();
    EXPECT_EQ(stop().values(), sequence(0, 2));
  });
}

TEST_F(Tracing, WorksThroughTheCApi) {
  struct {
    pmucat_trace_options options;
    std::uint64_t later_field;
  } newer{{dir.c_str(), "dummy:u", "^number$", PMUCAT_TRACE_DISCARD, 4096}, 1};
  pmucat_error error;
  EXPECT_EQ(pmucat_trace_start(nullptr, sizeof newer.options, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_trace_start(&newer.options, 8, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_trace_start(&newer.options, sizeof newer, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_trace_attach(nullptr), 0);
  newer.later_field = 0;
  ASSERT_EQ(pmucat_trace_start(&newer.options, sizeof newer, &error), 0) << error.message;
  EXPECT_EQ(pmucat_trace_attach(nullptr), 0);
  numbers(200);
  EXPECT_EQ(pmucat_trace_stop(nullptr), 0);
  EXPECT_EQ(pmucat_trace_stop(&error), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(read_back(dir).values(), sequence(0, 4096 / (number_bytes + 8)));
}

TEST(TraceFlag, CompilesTracepointsOut) { EXPECT_EQ(run({COMPILED_OUT_PROGRAM}).status, 0); }

}  // namespace
}  // namespace pmucat::test
