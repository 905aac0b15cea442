// Each question on the largest model, from opening the Machine to the answer.
#include <benchmark/benchmark.h>
#include <pmucat/pmucat.hpp>

namespace {

using pmucat::Machine;

template <typename Ask>
void answer(benchmark::State& state, const Ask& ask) {
  while (state.KeepRunning()) {
    const Machine machine = Machine::open({.cpu = "cascadelakex"}).value();
    benchmark::DoNotOptimize(ask(machine).value());
  }
}

constexpr const char* crowd =
    "cycles,instructions,branches,branch-misses,LLC-loads,LLC-stores,node-loads,r1d1,r2d1,r4d1";

BENCHMARK_CAPTURE(answer, list_all, [](const Machine& m) { return search_events(m); });
BENCHMARK_CAPTURE(answer, search, [](const Machine& m) { return search_events(m, {"snoop"}); });
BENCHMARK_CAPTURE(answer, list_across, [](const Machine& m) { return list_across(m, "inst_retired.any"); });
BENCHMARK_CAPTURE(answer, decode, [](const Machine& m) { return decode(m, "0x5301b7,0x10001"); });
BENCHMARK_CAPTURE(answer, decode_across, [](const Machine& m) { return decode_across(m, "0x20d1"); });
BENCHMARK_CAPTURE(answer, decode_across_unknown, [](const Machine& m) { return decode_across(m, "0xfefe"); });
BENCHMARK_CAPTURE(answer, fit_and_split, [](const Machine& m) { return fit(m, crowd); });

}  // namespace
