// Time and memory to open a machine from tables that are read at run time.
//
//   load_benchmark            made-up trees in Intel's layout: one as large as its largest model, and ten times that
//   load_benchmark PATH CPU   a real tree
#include <pmucat/tables.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "tests/support/temp_dir.hpp"

namespace {

struct Cost {
  double milliseconds = 1e9;  ///< User and system time
  double megabytes = 0;       ///< Peak resident size of the process
};

double milliseconds(timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1000; }

/// Each run is a fresh process, as a tool's is. The fastest of them is the one least disturbed.
Cost measure(const std::string& path, const std::string& cpu) {
  Cost cost;
  for (int run = 0; run < 9; ++run) {
    if (fork() == 0) {
      const auto tables = pmucat::open_tables({path}, [](const std::string&) {}).value();
      _exit(pmucat::Machine::open({.cpu = cpu, .tables = tables}).value().model().empty() ? 1 : 0);
    }
    int status = 0;
    rusage usage{};
    if (wait3(&status, 0, &usage) < 0 || status != 0) throw std::runtime_error("cannot load " + path);
    const double time = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    cost = {std::min(cost.milliseconds, time), static_cast<double>(usage.ru_maxrss) / 1024};
  }
  return cost;
}

Cost measure_made_up(int events) {
  const pmucat::test::TempDir tree;
  tree.write("mapfile.csv", "GenuineIntel-6-F0,V1,/made-up_core.json,core,,,\n");
  std::ofstream file(tree.path() / "made-up_core.json");
  file << R"({"Header": {"Version": "1"}, "Events": [)";
  for (int i = 0; i < events; ++i) {
    file << (i == 0 ? "" : ",") << R"({"EventName": "MADE_UP_EVENT.NUMBER_)" << i << R"(", "MSRValue": ")" << i
         << R"(", "BriefDescription": ")" << i << std::string(100, 'b') << R"(", "PublicDescription": ")"
         << std::string(200, 'p') << R"(", "EventCode": "0xB7, 0xBB", "UMask": "0x01", "Counter": "0,1,2,3",
         "SampleAfterValue": "100003", "MSRIndex": "0x1a6,0x1a7", "CounterMask": "0", "Invert": "0", "AnyThread": "0",
         "EdgeDetect": "0", "PEBS": "0", "Data_LA": "0", "Errata": "null", "Offcore": "1", "Deprecated": "0"})";
  }
  file << "]}" << std::flush;
  return measure(tree.path(), "made-up");
}

void print(const char* label, Cost cost) {
  std::printf("%-16s %8.1f ms %8.1f MB\n", label, cost.milliseconds, cost.megabytes);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3) {
    print(argv[2], measure(argv[1], argv[2]));
    return 0;
  }
  const Cost small = measure_made_up(5'800);
  const Cost large = measure_made_up(58'000);
  print("5,800 events", small);
  print("58,000 events", large);
  std::printf("%-16s %8.1f x  %8.1f x\n", "ratio", large.milliseconds / small.milliseconds,
              large.megabytes / small.megabytes);
}
