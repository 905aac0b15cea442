// Looks through every table for two signs of lost bits: a filter that an event lacks though others with its code have
// one, and names that share an encoding.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "catalog/text.hpp"
#include "tests/catalog/row.hpp"

namespace pmucat::catalog {
namespace {

struct Event {
  std::string_view name;
  std::uint32_t table;
  detail::Config config;
  const Traits* traits;
};

/// All but those that are refused.
const std::vector<Event>& all_events() {
  static const std::vector<Event> all = [] {
    std::vector<Event> events;
    for (const Name& name : builtin().names) {
      for (const Entry entry : builtin().entries_of(name)) {
        const Traits& traits = builtin().traits_of(entry);
        if (traits.refusal == 0) events.push_back({builtin().text_of(name), entry.table, *config_of(entry), &traits});
      }
    }
    return events;
  }();
  return all;
}

std::string model_of(const Event& event) {
  return std::string(builtin().text(builtin().models[builtin().tables[event.table].model].name));
}

TEST(Sweeps, AnEventHasAFilterOrAsksForOneIfAnotherWithItsCodeHasOne) {
  const auto code_of = [](const Event& event) { return std::pair(event.table, event.config[0] & 0x20'ffff); };
  std::set<std::pair<std::uint32_t, std::uint64_t>> filtered;
  for (const Event& event : all_events()) {
    if (event.config[1] != 0) filtered.insert(code_of(event));
  }
  ASSERT_GT(filtered.size(), 100U);
  for (const Event& event : all_events()) {
    if (event.config[1] != 0 || event.traits->filters != 0 || !filtered.contains(code_of(event))) continue;
    // A least latency of 0 lets every load pass.
    if (event.name.ends_with("latency_above_threshold_0")) continue;
    ADD_FAILURE() << model_of(event) << " " << event.name << " needs a row in data/rules/filters.json";
  }
}

TEST(Sweeps, NamesShareAnEncodingOnlyWhereTheDataSaysWhy) {
  std::map<std::tuple<std::uint32_t, detail::Config, double>, std::vector<const Event*>> groups;
  for (const Event& event : all_events()) {
    if (event.traits->origin != Origin::vendor || event.traits->deprecated) continue;
    groups[{event.table, event.config, event.traits->scale}].push_back(&event);
  }
  std::map<std::string, bool> is_used;
  std::ifstream file(PMUCAT_SOURCE_DIR "/data/second-names.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    for (const std::string_view glob : split(line)) is_used.emplace(glob, false);
  }
  for (const auto& [encoding, events] : groups) {
    if (events.size() == 1) continue;
    std::vector<std::string_view> unexplained;
    for (const Event* event : events) {
      const std::string text = model_of(*event) + ":" + std::string(event->name);
      const auto glob = std::ranges::find_if(is_used, [&](const auto& item) {
        return matches_any(item.first, item.first.find(':') == std::string::npos ? event->name : text);
      });
      if (glob == is_used.end()) {
        unexplained.push_back(event->name);
      } else {
        glob->second = true;
      }
    }
    EXPECT_LE(unexplained.size(), 1U) << "shared on " << model_of(*events[0]) << ": "
                                      << testing::PrintToString(unexplained);
  }
  for (const auto& [glob, used] : is_used) EXPECT_TRUE(used) << glob << " shares no encoding";
}

}  // namespace
}  // namespace pmucat::catalog
