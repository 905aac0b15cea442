// Seeded events for one core PMU, chosen to reach the driver's rules more often than a plain draw would.
#pragma once

#include <pmucat/list.hpp>

#include <map>
#include <random>
#include <string>
#include <vector>

#include "catalog/text.hpp"

namespace pmucat::test {

class RandomEvents {
 public:
  RandomEvents(const Machine& machine, const std::string& pmu) : machine_(machine), pmu_(pmu) {
    std::map<std::string, std::vector<std::string>> by_kind;
    for (const EventInfo& event : list_events(machine, {.pmu = pmu}).value()) {
      if (event.encoding && event.pmu == pmu) by_kind[kind_of(event)].push_back(event.name);
    }
    for (auto& [kind, names] : by_kind) kinds_.push_back(std::move(names));
    for (const char* terms : {",pc", ",any", ",in_tx", ",in_tx_cp", ",any,in_tx", ",acr_mask=1"}) {
      if (machine.encode(pmu + "/event=1" + terms + '/')) rare_terms_.emplace_back(terms);
    }
  }

  /// From 1 to `most`.
  unsigned size(unsigned most) { return 1 + below(most); }

  /// Named events of a few kinds. In a quarter of the lists, some are precise.
  std::string named(unsigned count) {
    std::vector<const std::vector<std::string>*> kinds{&*std::ranges::max_element(kinds_, {}, std::ranges::size)};
    for (unsigned more = size(5); more > 0; --more) kinds.push_back(&one_of(kinds_));
    const bool precise = below(4) == 0;
    const std::string list = list_of(count, [&] { return spelled(one_of(*one_of(kinds))) + (precise ? level() : ""); });
    const bool wants_slots = list.find("topdown-") != std::string::npos && below(10) != 0;
    return wants_slots && machine_.encode(pmu_ + "/slots/") ? pmu_ + "/slots/," + list : list;
  }

  /// Copies of a few raw codes, which show how many counters each may use.
  std::string raw(unsigned count) {
    const bool precise = below(4) == 0;
    std::vector<std::string> codes;
    for (unsigned more = size(3); more > 0; --more)
      codes.push_back(pmu_ + '/' + code() + '/' + (precise ? level() : ""));
    return list_of(count, [&] { return one_of(codes); });
  }

  /// One raw code with settings that drivers often refuse.
  std::string unusual() {
    std::string terms = code();
    terms += one_of(rare_terms_);
    terms += one_of({"", "", ",period=1", ",period=31", ",period=32", ",period=127", ",period=128", ",freq=100"});
    if (below(2) == 0) terms += ",config1=" + catalog::hex(std::uint64_t{1} << below(below(2) == 0 ? 24 : 64));
    return pmu_ + '/' + terms + '/' + level();
  }

 private:
  /// Events of one kind compete for the same counters or registers.
  static std::string kind_of(const EventInfo& event) {
    const auto& config = event.encoding->config;
    if (event.name.find("topdown-") != std::string::npos) return "topdown";
    if (event.model.empty()) return std::string(event.topic);
    if (config[1] != 0) return "extra register " + std::to_string(config[0] & 0xff);
    const bool pair_on_amd = (config[0] & 0xf'0000'00ff) == 3;
    return pair_on_amd ? "pair" : event.counters;
  }

  [[nodiscard]] std::string spelled(const std::string& name) const {
    return name.ends_with('/') ? name : pmu_ + '/' + name + '/';
  }

  /// Half of the codes are ones that some driver treats specially.
  std::string code() {
    unsigned config =
        one_of({0x3U,   0x3cU,  0x73U,  0x76U,  0xc0U,  0xc1U,  0xc4U,  0x100U, 0x127U,  0x12aU, 0x12bU, 0x13cU,
                0x148U, 0x19cU, 0x1b7U, 0x1bbU, 0x1c0U, 0x1c2U, 0x1c6U, 0x1cdU, 0x200U,  0x2b7U, 0x2c6U, 0x2cdU,
                0x300U, 0x3c6U, 0x400U, 0x4a4U, 0x4c2U, 0x5d0U, 0x6d0U, 0x8a3U, 0x40adU, 0x8000U});
    if (below(2) == 0) {
      config = below(256);
      config |= (below(4) == 0 ? below(256) : below(9)) << 8;
    }
    return "event=" + catalog::hex(config & 0xff) + ",umask=" + catalog::hex(config >> 8) +
           one_of({"", "", "", "", "", ",cmask=1", ",edge", ",inv,cmask=16"});
  }

  std::string level() { return one_of({"", "", "", "", "p", "pp", "ppp"}); }

  static std::string list_of(unsigned count, auto next) {
    std::string list = next();
    while (--count > 0) list += ',' + next();
    return list;
  }

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  template <typename Item>
  const Item& one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  template <typename Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  Machine machine_;
  std::string pmu_;
  std::vector<std::vector<std::string>> kinds_;
  std::vector<std::string> rare_terms_{"", "", ""};  ///< Those that the PMU has
  std::mt19937 random_{24};
};

}  // namespace pmucat::test
