// Threads, signal handlers, forked children and shared libraries.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/trace/fixture.hpp"

namespace pmucat::test {
namespace {

std::map<std::uint64_t, std::vector<Record>> by_thread(const ReadBack& trace) {
  std::map<std::uint64_t, std::vector<Record>> threads;
  for (const Record& record : trace.records) threads[record.tid].push_back(record);
  return threads;
}

TEST_F(Tracing, EachThreadCountsItsOwnEventsExactly) {
  static volatile std::uint64_t watched = 0;
  std::ostringstream events;
  events << "mem:" << const_cast<std::uint64_t*>(&watched) << "/8:w:u";
  start({.events = events.str()});
  std::vector<std::jthread> threads;
  for (std::uint64_t writes = 1; writes <= 4; ++writes) {
    threads.emplace_back([writes] {
      for (int round = 0; round < 50; ++round) {
        number(writes);
        for (std::uint64_t i = 0; i < writes; ++i) __atomic_store_n(&watched, i, __ATOMIC_RELAXED);
      }
    });
  }
  threads.clear();
  const auto recorded = by_thread(stop());
  EXPECT_EQ(recorded.size(), 4);
  for (const auto& [tid, records] : recorded) {
    ASSERT_EQ(records.size(), 50);
    for (std::size_t round = 0; round < 50; ++round) {
      const std::string& fields = records[round].fields;
      EXPECT_EQ(std::stoull(fields.substr(fields.find('=') + 1)), round * records[round]["value"]);
    }
  }
}

TEST_F(Tracing, ThreadsThatComeAndGoLeaveNothingOpen) {
  in_child([&] {
    // babeltrace2 inherits this limit, so it fails if each thread has a stream to keep open.
    const rlimit few_files{64, 64};
    setrlimit(RLIMIT_NOFILE, &few_files);
    start({.events = "page-faults:u", .buffer_size = 4096});
    const std::ptrdiff_t files = open_files();
    const std::ptrdiff_t mappings = trace_mappings(dir);
    for (std::uint64_t i = 0; i < 400; i += 2) {
      const std::jthread one(number, i);
      const std::jthread other(number, i + 1);
    }
    EXPECT_EQ(open_files(), files);
    EXPECT_LE(trace_mappings(dir), 2 * mappings);
    const ReadBack trace = stop();
    EXPECT_THAT(trace.values(), testing::WhenSorted(sequence(0, 400)));
    EXPECT_EQ(trace.gaps, 0);
    EXPECT_EQ(trace_mappings(dir), 0);
  });
}

TEST_F(Tracing, LossesOfThreadsThatFollowEachOtherAddUp) {
  for (const trace::Mode mode : {trace::Mode::overwrite, trace::Mode::discard}) {
    std::filesystem::remove_all(dir);
    start({.buffer_size = 4096, .mode = mode});
    for (const std::uint64_t count : {1000, 5, 700, 5}) std::thread(numbers, count).join();
    const ReadBack trace = stop();
    EXPECT_EQ(trace.records.size() + trace.discarded, 1710);
    EXPECT_EQ(by_thread(trace).size(), 4);
    EXPECT_EQ(trace.gaps, 2);
  }
}

TEST_F(Tracing, DestructorsOfAnEndingThreadRecord) {
  start();
  pthread_key_t key{};
  pthread_key_create(&key, [](void*) { number(2); });
  std::thread([&] {
    struct Last {
      ~Last() { number(1); }
    };
    thread_local const Last last;
    pthread_setspecific(key, &last);
    number(0);
  }).join();
  pthread_key_delete(key);
  EXPECT_EQ(stop().values(), sequence(0, 3));
}

TEST_F(Tracing, CancelledThreadFinishesItsRecordsAndLeavesNothingOpen) {
  start({.events = "page-faults:u"});
  const std::ptrdiff_t files = open_files();
  std::thread([] {
    pthread_cancel(pthread_self());
    numbers(3);
    pthread_testcancel();
    number(3);
  }).join();
  EXPECT_EQ(open_files(), files);
  EXPECT_EQ(stop().values(), sequence(0, 3));
}

TEST_F(Tracing, ThreadWhoseCountersDoNotOpenIsMarkedAndReported) {
  in_child([&] {
    start({.events = "dummy:u,dummy:u,dummy:u,dummy:u"});
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    const rlimit tight{static_cast<rlim_t>(lowest_free + 2), limit.rlim_max};
    setrlimit(RLIMIT_NOFILE, &tight);
    std::thread(number, 1).join();
    setrlimit(RLIMIT_NOFILE, &limit);
    number(2);
    const Result<void> stopped = trace::stop();
    ASSERT_FALSE(stopped);
    EXPECT_EQ(stopped.error().system_error, EMFILE);
    const ReadBack trace = read_back(dir);
    EXPECT_EQ(trace.records.at(0).fields, R"({ read_failed = ( "not_open" : container = 1 ), value = 1 })");
    EXPECT_EQ(trace.records.at(1)["dummy_u"], 0);
  });
}

TEST_F(Tracing, StopAndStartRaceWithRecords) {
  std::atomic<std::uint64_t> hits = 0;
  const auto keep_recording = [&](const std::stop_token& token) {
    for (std::uint64_t i = 0; !token.stop_requested(); ++i, ++hits) number(i);
  };
  {
    const std::jthread one(keep_recording);
    const std::jthread other(keep_recording);
    for (int round = 0; round < 20; ++round) {
      trace::start({.dir = dir / std::to_string(round), .points = "^number$", .buffer_size = 4096}).value();
      for (const std::uint64_t enough = hits + 1000; hits < enough;) std::this_thread::yield();
      trace::stop().value();
    }
  }
  EXPECT_EQ(trace_mappings(dir), 0);
  const ReadBack trace = read_back(dir);
  EXPECT_GE(trace.records.size() + trace.discarded, 20 * 998);
  for (const auto& [tid, records] : by_thread(trace)) {
    EXPECT_TRUE(std::ranges::is_sorted(records, {}, [](const Record& record) { return record["value"]; }));
  }
}

TEST_F(Tracing, RecordInASignalHandlerIsKeptOrCounted) {
  static std::atomic<std::uint64_t> handled;
  in_child([&] {
    start({.buffer_size = 8192});
    std::signal(SIGALRM, [](int) { number(handled++); });
    raise(SIGALRM);
    EXPECT_EQ(read_back(dir).records.size(), 1);
    const itimerval often{{0, 100}, {0, 100}};
    setitimer(ITIMER_REAL, &often, nullptr);
    std::uint64_t hits = 0;
    while (handled < 500) number(hits++);
    std::signal(SIGALRM, SIG_IGN);
    const ReadBack trace = stop();
    EXPECT_EQ(trace.records.size() + trace.discarded, hits + handled);
  });
}

TEST_F(Tracing, ForkedChildRecordsToItsOwnFolderAndLeavesTheParentsAlone) {
  start({.events = "task-clock:u"});
  number(0);
  in_child([] {});
  in_child([] {
    number(1);
    trace::stop().value();
  });
  number(2);
  const ReadBack trace = stop();
  ASSERT_EQ(trace.values(), sequence(0, 3));
  EXPECT_NE(trace.records[1].pid, getpid());
  EXPECT_EQ(trace.records[1].tid, trace.records[1].pid);
  EXPECT_GT(trace.records[1]["task_clock_u"], 0);
  EXPECT_GT(trace.records[2]["task_clock_u"], trace.records[0]["task_clock_u"]);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir), {}), 2);
}

TEST_F(Tracing, LibraryLoadedAndUnloadedDuringATraceRecordsFromFirstToLast) {
  for (const char* path : {C_PLUGIN, CXX_PLUGIN}) {
    std::filesystem::remove_all(dir);
    start({.points = "^plugin"});
    for (int round = 0; round < 2; ++round) {
      void* plugin = dlopen(path, RTLD_NOW);
      ASSERT_NE(plugin, nullptr) << dlerror();
      reinterpret_cast<void (*)()>(dlsym(plugin, "work"))();
      dlclose(plugin);
    }
    EXPECT_THAT(stop().names(), testing::ElementsAre("plugin.load", "plugin.work", "plugin.unload", "plugin.load",
                                                     "plugin.work", "plugin.unload"));
  }
}

}  // namespace
}  // namespace pmucat::test
