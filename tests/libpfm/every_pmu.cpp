// Every event of every PMU in data/libpfm/pmus.json, on the newest libpfm and on ours: alone, with modifiers, and with
// further umasks. differences.txt explains what may differ.
#include <fnmatch.h>
#include <gmock/gmock.h>
#include <pmucat/list.hpp>

#include <map>
#include <random>
#include <set>

#include "tests/libpfm/json_objects.hpp"
#include "tests/libpfm/side_by_side.hpp"

namespace pmucat::test {
namespace {

/// An entry of pmus.json. A key that it lacks gives an empty text.
struct PmuEntry {
  std::map<std::string, std::string> keys;

  std::string operator[](const std::string& key) const { return keys.contains(key) ? keys.at(key) : ""; }
  [[nodiscard]] std::string model() const {
    return keys.contains("Model") ? split_at(keys.at("Model"), ' ').at(0) : "skylakex";
  }
  friend void PrintTo(const PmuEntry& entry, std::ostream* out) { *out << entry["Libpfm"]; }
};

std::vector<PmuEntry> pmu_entries() {
  std::vector<PmuEntry> entries;
  for (JsonObject& keys : read_json_objects(SOURCE_FOLDER "/data/libpfm/pmus.json"))
    entries.push_back({std::move(keys)});
  return entries;
}

/// "3-5 1" is 3, 4, 5 and 1.
Strings expanded(const std::string& ranges) {
  Strings numbers;
  for (const std::string& range : split_at(ranges, ' ')) {
    const Strings ends = split_at(range, '-');
    for (int i = std::stoi(ends.front()); i <= std::stoi(ends.back()); ++i) numbers.push_back(std::to_string(i));
  }
  return numbers;
}

std::string with_instance(std::string name, const std::string& instance) {
  return name.ends_with('#') ? name.replace(name.size() - 1, 1, instance) : name;
}

bool is_refusal(const std::string& answer) { return answer.starts_with("refused"); }

/// An answer without the registers.
std::string attr_in(const std::string& answer) { return answer.substr(0, answer.find('|')); }

bool matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

/// The patterns that differences.txt gives for a PMU.
Strings listed_differences(const std::string& pmu) {
  Strings patterns;
  for (const std::string& line : split_at(read_file(SOURCE_FOLDER "/tests/libpfm/differences.txt"), '\n')) {
    const Strings words = split_at(line, ' ');
    if (words.empty() || words[0] == "#") continue;
    if (std::ranges::any_of(split_at(words[0], ','), [&](const std::string& glob) { return matches(glob, pmu); })) {
      patterns.insert(patterns.end(), words.begin() + 1, words.end());
    }
  }
  return patterns;
}

struct ListedEvent {
  std::string name;
  Strings umasks;
  Strings modifiers;
};

std::vector<ListedEvent> events_in(const Strings& listing) {
  std::vector<ListedEvent> events;
  for (const std::string& line : listing) {
    const Strings words = split_at(line, ' ');
    ListedEvent& event = events.emplace_back(ListedEvent{words.at(0)});
    for (const std::string& word : std::span(words).subspan(1)) {
      (word.ends_with('=') ? event.modifiers : event.umasks).push_back(word);
    }
  }
  return events;
}

std::set<std::string> names_in(const std::vector<ListedEvent>& events) {
  std::set<std::string> names;
  for (const ListedEvent& event : events) {
    names.insert(event.name);
    for (const std::string& umask : event.umasks) names.insert(event.name + ':' + umask);
  }
  return names;
}

std::string in_capitals(std::string name) {
  for (char& c : name) c = c == '.' ? ':' : static_cast<char>(std::toupper(c));
  return name;
}

class EveryPmu : public testing::TestWithParam<PmuEntry> {
 protected:
  struct WithModifier {
    std::string name;
    std::string modifier;
  };
  struct Combination {
    std::string text;
    Strings names;  ///< Of its umasks, each alone
  };

  void SetUp() override {
    if (newest_folder().empty()) GTEST_SKIP() << "needs PMUCAT_NEWEST_LIBPFM: see tests/libpfm/fetch-newest";
  }

  /// Both libraries are made to take the PMU, on a machine whose sysfs gives each instance a type.
  void describe(DescribedMachine& machine, Side side) const {
    machine.settings.emplace_back("LIBPFM_ENCODE_INACTIVE=1");
    if (side == Side::ours) machine.settings.push_back("LIBPFM_FORCE_PMU=" + entry.model());
    if (side == Side::libpfm && !entry["Force"].empty()) machine.settings.push_back("LIBPFM_FORCE_PMU=" + pmu);
    const bool raw_type = entry["Type"] == "core" && entry["Arch"] != "s390" && entry["Pmu"] != "cpu_atom";
    const std::string usual = entry["Arch"] == "s390" ? "cpum_cf" : "cpu";
    const std::string folder = side == Side::libpfm && !entry["Asks"].empty() ? entry["Asks"] : entry["Pmu"];
    for (std::size_t i = 0; i < instances.size(); ++i) {
      machine.add_pmu(folder.empty() ? usual : with_instance(folder, instances[i]),
                      std::to_string(raw_type ? 4 : 10 + i));
    }
    if (entry["Arch"] != "s390" || side == Side::ours) return;
    const Strings id = split_at(entry["Cpu"].empty() ? "IBM,3931,704,A01,3.7,002f" : entry["Cpu"], ',');
    machine.write("proc/sysinfo", "Type: " + id.at(1) + '\n');
    machine.write("proc/service_levels", "CPU-MF: Counter facility: version=" + id.at(4) + " authorization=002f\n");
  }

  [[nodiscard]] bool is_explained(const std::string& text) const {
    return std::ranges::any_of(differences, [&](const std::string& pattern) { return matches(pattern, text); });
  }

  /// Each event with one of its umasks and some modifiers. On an uncore PMU, those are all that libpfm lists for it.
  std::vector<WithModifier> draw_modifiers(const std::vector<ListedEvent>& events) {
    const Strings common = {":u",       ":k",     ":u:k", ":u=1:k=0", ":mg",       ":mg:mh",     ":mh",        ":excl",
                            ":pinned",  ":cpu=1", ":h",   ":u:k:h",   ":period=9", ":freq=0x10", ":precise=2", ":k:i",
                            ":i=0:e=0", ":c=2:e", ":c=0", ":c=255",   ":t=0",      ":intx=0"};
    std::vector<WithModifier> drawn;
    for (const ListedEvent& event : events) {
      const std::string name =
          event.name + (event.umasks.empty() ? "" : ':' + event.umasks[random() % event.umasks.size()]);
      for (int i = 0; i < 4; ++i) drawn.push_back({name, common[random() % common.size()]});
      for (const std::string& modifier : core ? Strings() : event.modifiers)
        drawn.push_back({name, ':' + modifier + '1'});
    }
    return drawn;
  }

  std::vector<Combination> draw_combinations(const std::vector<ListedEvent>& events) {
    std::vector<Combination> drawn;
    for (const ListedEvent& event : events) {
      const int draws = event.umasks.size() < 2 ? 0 : event.name.starts_with("OFFCORE_RESPONSE") ? 300 : 8;
      for (int draw = 0; draw < draws; ++draw) {
        Strings umasks;
        std::sample(event.umasks.begin(), event.umasks.end(), std::back_inserter(umasks), 2 + draw % 3, random);
        std::ranges::shuffle(umasks, random);
        Combination& combination = drawn.emplace_back(Combination{event.name});
        for (const std::string& umask : umasks) {
          combination.text += ':' + umask;
          combination.names.push_back(event.name + ':' + umask);
        }
      }
    }
    return drawn;
  }

  /// Fills `expected` and `got`. Each instance is asked for its name, number and type, and for one event.
  Strings ask_both(const std::set<std::string>& texts, const std::string& one_event) {
    Strings lines;
    for (const std::string& text : texts) lines.push_back(pmu + "::" + text);
    for (std::size_t i = 0; i < instances.size(); ++i) {
      lines.push_back('?' + numbers.at(i));
      lines.push_back(with_instance(entry["Libpfm"], instances[i]) + "::" + one_event);
    }
    const Strings theirs = libpfm.ask(lines);
    lines.push_back("??" + numbers[0]);
    const Strings answers = ours.ask(lines);
    std::size_t line = 0;
    for (const std::string& text : texts) {
      expected[text] = theirs.at(line);
      got[text] = answers.at(line++);
    }
    for (; line < theirs.size(); ++line) {
      if (lines[line][0] == '?' || !is_explained(one_event)) {
        EXPECT_EQ(attr_in(answers.at(line)), attr_in(theirs[line])) << lines[line];
      }
    }
    return {answers.begin() + static_cast<std::ptrdiff_t>(line), answers.end()};
  }

  [[nodiscard]] bool differs(const std::string& text) const {
    // libpfm's registers are wrong for Arm's cores and AMD's uncore: see docs/libpfm.md.
    const bool with_registers = !(entry["Arch"] == "arm64" && core) && !entry["Pmu"].starts_with("amd_");
    return with_registers ? got.at(text) != expected.at(text) : attr_in(got.at(text)) != attr_in(expected.at(text));
  }

  [[nodiscard]] bool agree_on(const std::string& name) const { return !differs(name) && !is_refusal(got.at(name)); }

  void report(const std::string& text) const {
    if (is_explained(text)) return;
    ADD_FAILURE() << pmu << "::" << text << "\n  libpfm: " << expected.at(text) << "\n  ours:   " << got.at(text);
  }

  void check_names(const std::set<std::string>& names, const std::set<std::string>& listed) const {
    Strings different;
    for (const std::string& name : names) {
      // We may take what libpfm refuses, such as a umask that needs another there.
      if (is_refusal(expected.at(name))) continue;
      EXPECT_TRUE(listed.contains(in_capitals(name)) || is_explained(name)) << "not listed: " << pmu << "::" << name;
      if (differs(name)) different.push_back(name);
    }
    for (const std::string& name : different) report(name);
    for (const std::string& pattern : differences) {
      const bool is_for_names = !pattern.starts_with("*:") && !pattern.ends_with(":*:*");
      const bool used = std::ranges::any_of(different, [&](const std::string& name) { return matches(pattern, name); });
      EXPECT_TRUE(used || !is_for_names) << "no difference: " << pmu << ' ' << pattern;
    }
  }

  void check_modifier(const WithModifier& drawn) const {
    const std::string text = drawn.name + drawn.modifier;
    if (!agree_on(drawn.name) || is_refusal(expected.at(text)) || attr_in(got.at(text)) == attr_in(expected.at(text))) {
      return;
    }
    // Where the event has such a field itself, libpfm refuses or ORs the user's value, and we replace the event's.
    const bool has_own_fields = (std::stoull(got.at(drawn.name), nullptr, 16) & 0xffff'0000) != 0;
    const bool sets_field = drawn.modifier.starts_with(":c=") || drawn.modifier.ends_with("=0");
    if (has_own_fields && sets_field) return;
    // A fixed counter, which has the event code 0 on x86, has no such fields.
    const bool fixed_counter =
        core && entry["Arch"] == "x86" && (std::stoull(got.at(drawn.name), nullptr, 16) & 0xff) == 0;
    // libpfm takes privilege levels on some PMUs that have none. It drops them, or the kernel refuses the event.
    const bool no_such_level =
        (!core || !entry["NoLevels"].empty()) && std::string("ukhm").find(drawn.modifier[1]) != std::string::npos;
    if (!(fixed_counter && is_refusal(got.at(text))) && !no_such_level) report(text);
  }

  void check_combination(const Combination& drawn, const std::set<std::string>& vendors) const {
    const std::string& answer = got.at(drawn.text);
    if (!differs(drawn.text) || !std::ranges::all_of(drawn.names, [&](auto& name) { return agree_on(name); })) return;
    std::set<std::uint64_t> outside_umask;
    for (const std::string& name : drawn.names)
      outside_umask.insert(std::stoull(got.at(name), nullptr, 16) & ~0xff00ULL);
    // Without a name that only libpfm has, umasks combine if they differ in nothing else. So do a name's synonyms.
    const bool all_vendors =
        std::ranges::all_of(drawn.names, [&](auto& name) { return vendors.contains(in_capitals(name)); });
    const bool counts_one = std::ranges::any_of(drawn.names, [&](auto& name) { return got.at(name) == answer; });
    const bool they_refuse = is_refusal(expected.at(drawn.text));
    const bool explained =
        is_refusal(answer) ? they_refuse || outside_umask.size() > 1 : they_refuse && (all_vendors || counts_one);
    if (!explained) report(drawn.text);
  }

  [[nodiscard]] std::set<std::string> vendor_names() const {
    std::set<std::string> names;
    const Machine machine = Machine::open({.cpu = entry.model()}).value();
    for (const EventInfo& event : list_events(machine).value()) names.insert(in_capitals(event.name));
    return names;
  }

  const PmuEntry entry = GetParam();
  const bool core = entry["Type"] == "core";
  const Strings instances = entry["Instances"].empty() ? Strings{""} : expanded(entry["Instances"]);
  const Strings numbers = expanded(entry["Numbers"]);
  const std::string pmu = with_instance(entry["Libpfm"], instances[0]);
  const Strings differences = listed_differences(entry["Cpu"].empty() ? pmu : pmu + '@' + entry.model());
  DescribedMachine libpfm{Side::libpfm, entry["Build"].empty() ? entry["Arch"] : entry["Build"],
                          entry["Cpu"].starts_with("Genuine") ? entry["Cpu"] : "GenuineIntel-6-55"};
  /// No table has this CPU, so that ours uses the forced model's own layouts.
  DescribedMachine ours{Side::ours, entry["Arch"], "GenuineIntel-6-FE"};
  std::map<std::string, std::string> expected;
  std::map<std::string, std::string> got;
  std::mt19937 random{7};
};

TEST_P(EveryPmu, ListsAndEncodesAsLibpfmDoes) {
  describe(libpfm, Side::libpfm);
  describe(ours, Side::ours);
  const std::vector<ListedEvent> events = events_in(libpfm.ask({"??" + numbers[0]}));
  ASSERT_FALSE(events.empty());
  const std::set<std::string> names = names_in(events);
  const std::vector<WithModifier> with_modifiers = draw_modifiers(events);
  const std::vector<Combination> combinations = draw_combinations(events);

  std::set<std::string> texts = names;
  for (const WithModifier& drawn : with_modifiers) texts.insert(drawn.name + drawn.modifier);
  for (const Combination& drawn : combinations) texts.insert(drawn.text);
  const Strings listing = ask_both(texts, with_modifiers.back().name);
  RecordProperty("strings", static_cast<int>(texts.size()));

  check_names(names, names_in(events_in(listing)));
  for (const WithModifier& drawn : with_modifiers) check_modifier(drawn);
  const std::set<std::string> vendors = combinations.empty() ? std::set<std::string>() : vendor_names();
  for (const Combination& drawn : combinations) check_combination(drawn, vendors);
}

/// "skx::A:B:u=1" gives "A:B".
std::string name_in(const std::string& text) {
  const std::string name = text.substr(text.find("::") + 2);
  const std::size_t equals = name.find('=');
  return equals == std::string::npos ? name : name.substr(0, name.rfind(':', equals));
}

TEST_P(EveryPmu, WritesAndTakesBackLibpfmsFullNames) {
  describe(libpfm, Side::libpfm);
  describe(ours, Side::ours);
  Strings questions;
  for (const std::string& name : names_in(events_in(libpfm.ask({"??" + numbers[0]})))) {
    for (const char* os : {"=0 ", "=1 ", "=2 "}) questions.push_back(os + pmu + "::" + name);
  }
  const Strings full_names = libpfm.ask(questions);
  // For each name: our fstr, the name's bits, and the bits of libpfm's fstr.
  Strings lines;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (is_refusal(full_names.at(i))) continue;
    const std::string for_bits = '!' + questions[i].substr(1, 2);
    lines.insert(lines.end(), {questions[i], for_bits + questions[i].substr(3), for_bits + full_names[i]});
  }
  const Strings answers = ours.ask(lines);
  const Machine tools = Machine::open({.cpu = entry.model()}).value();
  std::map<std::string, int> counts;
  for (std::size_t i = 0; i < lines.size(); i += 3) {
    const std::string name = lines[i].substr(3);
    const std::string full_name = lines[i + 2].substr(3);
    const auto own = tools.encode_all(name);
    const auto again = tools.encode_all(full_name);
    const bool refused = is_refusal(answers.at(i + 2));
    const bool same_bits = !refused && answers[i + 1] == answers[i + 2];
    ++counts[refused ? "refused" : same_bits ? "same_bits" : "other_bits"];
    counts["written_alike"] += answers[i] == full_name ? 1 : 0;
    if (is_explained(name_in(name)) || is_explained(name_in(full_name))) continue;
    EXPECT_EQ(answers[i], full_name);
    EXPECT_TRUE(same_bits) << full_name << " gives " << answers[i + 2] << ", and " << name << ' ' << answers[i + 1];
    EXPECT_TRUE(own && again && own->front().config == again->front().config) << full_name << " in the tools";
  }
  for (const auto& [key, count] : counts) RecordProperty(key, count);
}

INSTANTIATE_TEST_SUITE_P(Newest, EveryPmu, testing::ValuesIn(pmu_entries()), [](const auto& test) {
  return with_instance(test.param["Libpfm"], "") + (test.param["Cpu"].empty() ? "" : '_' + test.param.model());
});

}  // namespace
}  // namespace pmucat::test
