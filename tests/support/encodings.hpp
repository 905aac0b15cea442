// Short ways to say what an event string gives.
#pragma once

#include <gmock/gmock.h>
#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include <sstream>
#include <string>

namespace pmucat::test {

[[nodiscard]] inline Machine model(const std::string& cpu, Dialect dialect = Dialect::automatic) {
  return Machine::open({.cpu = cpu, .dialect = dialect}).value();
}

/// Every field of the attr that is not 0: "4:0x2724 -k -h" for type 4 with the kernel and the hypervisor excluded.
[[nodiscard]] inline std::string attr_text(const Encoding& e) {
  std::ostringstream text;
  text << (e.type ? std::to_string(*e.type) : std::string(e.pmu)) << ':' << std::hex << std::showbase << e.config[0];
  for (std::size_t word = 1; word < e.config.size(); ++word) {
    if (e.config[word] != 0) text << " c" << std::to_string(word) << '=' << e.config[word];
  }
  if (e.sample_period != 0) text << (e.freq ? " freq=" : " period=") << std::dec << e.sample_period;
  if (e.bp_type != 0) text << " bp=" << std::dec << e.bp_type;
  if (e.precise_ip != 0) text << ' ' << std::string(e.precise_ip, 'p');
  for (const auto& [set, word] : {std::pair{e.exclude_user, "-u"},
                                  {e.exclude_kernel, "-k"},
                                  {e.exclude_hv, "-h"},
                                  {e.exclude_idle, "-idle"},
                                  {e.exclude_host, "-host"},
                                  {e.exclude_guest, "-guest"},
                                  {e.pinned, "pinned"},
                                  {e.exclusive, "exclusive"}}) {
    if (set) text << ' ' << word;
  }
  return text.str();
}

/// The attrs, with " + " before a group's member and ", " before a leader; or the error's code.
[[nodiscard]] inline std::string encoded(const Machine& machine, std::string_view events) {
  const auto all = machine.encode_all(events);
  if (!all) return std::string(to_string(all.error().code));
  std::string text;
  for (std::size_t i = 0; i < all->size(); ++i) {
    text += (i == 0 ? "" : (*all)[i].leader_index == i ? ", " : " + ") + attr_text((*all)[i]);
  }
  return text;
}

struct Case {
  std::string_view events;
  std::string_view expected;
};

/// Checks each case, and that its canonical string gives the same.
inline void expect_encodings(const Machine& machine, std::initializer_list<Case> cases) {
  for (const auto& [events, expected] : cases) {
    EXPECT_EQ(encoded(machine, events), expected) << events;
    if (const auto all = machine.encode_all(events)) {
      EXPECT_EQ(encoded(machine, canonical(*all)), expected) << events << " as " << canonical(*all);
    }
  }
}

[[nodiscard]] inline Error refusal(const Machine& machine, std::string_view events) {
  const auto all = machine.encode_all(events);
  return all ? Error{.message = "accepted"} : all.error();
}

}  // namespace pmucat::test
