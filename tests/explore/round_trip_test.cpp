#include <pmucat/decode.hpp>
#include <pmucat/list.hpp>

#include <map>
#include <random>
#include <set>

#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

// An unoptimised build, as under the sanitizers, takes a sample.
#ifdef NDEBUG
constexpr std::size_t stride = 1;
#else
constexpr std::size_t stride = 23;
#endif

/// The names among the answers, each of which must encode to `expected`.
std::set<std::string_view> checked_names(const Machine& machine, const std::string& raw, const Encoding& expected) {
  std::set<std::string_view> names;
  for (const Decoded& answer : decode(machine, raw).value()) {
    const auto back = machine.encode(answer.event);
    EXPECT_TRUE(back && back->config == expected.config && back->pmu == expected.pmu && back->type == expected.type &&
                back->exclude_kernel == expected.exclude_kernel)
        << machine.model() << ": " << raw << " as " << answer.event;
    if (answer.match == Match::exact) names.insert(answer.encoding.name);
  }
  return names;
}

TEST(DecodeRoundTrip, EveryEventOfEveryModelGivesItsNameBack) {
  std::size_t count = 0;
  for (const ModelInfo& info : list_models(model("skylake")).value()) {
    const Machine machine = model(info.name);
    std::map<std::string, std::set<std::string_view>> names;
    for (const EventInfo& event : list_events(machine).value()) {
      if (event.model.empty() || count++ % stride != 0) continue;
      ASSERT_TRUE(event.encoding || !machine.encode_all(event.name)) << info.name << ": " << event.name;
      if (!event.encoding) continue;
      const auto [item, is_new] = names.try_emplace(canonical(*event.encoding));
      if (is_new) item->second = checked_names(machine, item->first, *event.encoding);
      ASSERT_TRUE(item->second.contains(event.encoding->name)) << info.name << ": " << event.name;
    }
  }
  EXPECT_GT(count, 48'000);
}

TEST(DecodeRoundTrip, WhateverTheBitsEachAnswerEncodesBackToThem) {
  std::mt19937_64 random(11);
  for (const char* cpu : {"skylakex", "lunarlake", "amdzen4", "neoverse-n1", "power10"}) {
    const Machine machine = model(cpu);
    auto events = list_events(machine, {.pattern = "_"}).value();
    std::erase_if(events, [](const EventInfo& event) { return !event.encoding; });
    for (int round = 0; round < 200; ++round) {
      Encoding encoding = *events[random() % events.size()].encoding;
      // Any bits but those that only a register has.
      for (int flip = 0; flip < 2; ++flip) encoding.config[random() % 2] ^= 1ULL << random() % 40 & ~0x4'0053'0000ULL;
      encoding.exclude_kernel = encoding.exclude_hv = random() % 2 == 0;
      checked_names(machine, canonical(encoding), encoding);
    }
  }
}

}  // namespace
}  // namespace pmucat::test
