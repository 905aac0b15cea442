#include <algorithm>
#include <random>

#include "catalog/catalog.hpp"
#include "lib/machine/system.hpp"
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

bool is_refused_alone(const Machine& machine, const catalog::Traits& traits, std::string_view name) {
  return traits.refusal != 0 || (traits.filters != 0 && encoded(machine, name) == "missing_parameter");
}

/// Calls `check(machine, table, name)` for every vendor event of every model.
template <typename Check>
void for_every_event(const Check& check) {
  const catalog::Catalog& catalog = catalog::builtin();
  std::vector<Machine> machines;
  for (const catalog::Model& row : catalog.models) machines.push_back(model(std::string(catalog.text(row.name))));
  std::size_t count = 0;
  for (const catalog::Name& name : catalog.names) {
    for (const catalog::Entry entry : catalog.entries_of(name)) {
      if (catalog.traits_of(entry).origin != catalog::Origin::vendor) continue;
      const catalog::Table& table = catalog.tables[entry.table];
      if (is_refused_alone(machines[table.model], catalog.traits_of(entry), catalog.text_of(name))) continue;
      SCOPED_TRACE(machines[table.model].model());
      check(machines[table.model], table, std::string(catalog.text_of(name)));
      ASSERT_FALSE(testing::Test::HasFailure());
      ++count;
    }
  }
  EXPECT_GT(count, 48'000U);
}

bool same_attr(const Encoding& left, const Encoding& right) {
  return left.pmu == right.pmu && attr_text(left) == attr_text(right);
}

TEST(Properties, EveryEventsCanonicalStringParsesBackToTheSameAttr) {
  std::mt19937 random(1);
  constexpr std::array suffixes = {"", ":u", ":kpp", ":uhGD", ":IHe", "/period=77/", "/freq=9/k"};
  for_every_event([&](const Machine& machine, const catalog::Table&, const std::string& name) {
    const auto all = machine.encode_all(name + suffixes[random() % suffixes.size()]);
    ASSERT_TRUE(all) << name << ": " << all.error().message;
    const auto again = machine.encode_all(canonical(*all));
    ASSERT_TRUE(again) << canonical(*all) << ": " << again.error().message;
    EXPECT_TRUE(std::ranges::equal(*all, *again, same_attr)) << name << " as " << canonical(*all);
  });
}

TEST(Properties, ACanonicalStringKeepsItsMeaningInLibpfmsDialect) {
  const Machine machine = Machine::open({.cpu = "haswellx", .dialect = Dialect::libpfm}).value();
  for (const std::string event : {"cycles", "page-faults", "r10", "1:2", "mem:0x10/4:w", "l2_rqsts:miss"}) {
    for (const char* suffix : {":u", ":mh", ":mg", ":excl", ":u:mh:excl", "//I"}) {
      const auto first = machine.encode(event + suffix);
      ASSERT_TRUE(first) << event << suffix << ": " << first.error().message;
      const auto again = machine.encode(canonical(*first));
      ASSERT_TRUE(again) << canonical(*first) << ": " << again.error().message;
      EXPECT_EQ(attr_text(*again), attr_text(*first)) << event << suffix << " as " << canonical(*first);
    }
  }
}

TEST(Properties, EncodeAgreesWithEncodeAllAndABlankChangesNothing) {
  std::mt19937 random(4);
  constexpr std::array suffixes = {"",       ":u",   ":kppD", ":e",           ":I",     ":pppp", ":i",      ":u:c=1:i",
                                   ":c=2:e", ":e:i", ":u:e",  ":k=0:u=0:h=0", ":S:t=1", ":c1",   ":cpu=1:D"};
  for_every_event([&](const Machine& machine, const catalog::Table& table, const std::string& name) {
    if (!table.core) return;
    std::string text = name + suffixes[random() % suffixes.size()];
    if (random() % 4 == 0) std::ranges::replace(text, '.', ':');
    const auto one = machine.encode(text);
    const auto all = machine.encode_all(' ' + text);
    ASSERT_EQ(one.has_value(), all && all->size() == 1) << text;
    if (!one) return;
    EXPECT_TRUE(same_attr(*one, all->front())) << text;
    EXPECT_EQ(canonical(*one), canonical(all->front())) << text;
    EXPECT_EQ(one->span.length, all->front().span.length) << text;
    EXPECT_EQ(one->levels_named, all->front().levels_named) << text;
  });
}

TEST(Properties, TheThreeSpellingsAgreeOnEveryX86CoreEvent) {
  std::mt19937 random(2);
  for_every_event([&](const Machine& machine, const catalog::Table& table, const std::string& name) {
    if (!table.core || catalog::builtin().models[table.model].arch != catalog::Arch::x86) return;
    const std::string count = std::to_string(random() % 256);
    std::string upper = name;
    std::ranges::transform(upper, upper.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
    const std::string perf = encoded(machine, name + "/cmask=" + count + ",inv/k");
    EXPECT_TRUE(perf.ends_with("-u -h") || (machine.encode_all(name).value()[0].config[0] & 0xff) == 0) << name;
    EXPECT_EQ(encoded(machine, upper + ":c" + count + ":i1:SUP"), perf) << name;
    std::ranges::replace(upper, '.', ':');
    EXPECT_EQ(encoded(machine, std::string(machine.model()) + "::" + upper + ":k=1:i=1:c=" + count), perf) << name;
  });
}

/// All that an encoding asks, of the attr and of whoever opens it.
std::string whole_request(const Machine& machine, const std::string& text) {
  const auto all = machine.encode_all(text);
  if (!all) return "";
  std::string result;
  for (const Encoding& e : *all) {
    result += attr_text(e) + ' ' + text.substr(e.label.offset, e.label.length) + ' ' + std::string(e.cpu_list);
    for (const bool flag : {e.precise_max, e.sample_read, e.weak_group, e.bpf_counter, e.percore, e.dont_regroup}) {
      result += flag ? '1' : '0';
    }
    result += ' ' + std::to_string(e.cpu.value_or(99)) + ' ' + std::to_string(e.leader_index);
  }
  return result;
}

/// A name with some words that each ask for something else, and the same with each of them left out in turn.
std::vector<std::string> with_and_without_words(const std::string& name, std::mt19937& random) {
  static const std::vector<std::string> terms = {"cmask=77", "period=5",  "name=x",    "cpu=2", "cpu=5-6",
                                                 "percore",  "config4=1", "ldlat=777", "in_tx"};
  static const std::vector<std::string> letters = {"u", "G", "I", "pp", "P", "S", "W", "b", "X", "D", "e"};
  std::vector<std::string> words;
  std::ranges::sample(terms, std::back_inserter(words), 2, random);
  std::ranges::sample(letters, std::back_inserter(words), 3, random);
  std::vector<std::string> texts;
  for (std::size_t skipped = words.size() + 1; skipped-- > 0;) {
    std::string text = name + "/metric-id=m";
    for (std::size_t i = 0; i < words.size(); ++i)
      text.append(i == 2 ? "/" : "").append(i == skipped ? "" : (i < 2 ? "," : "") + words[i]);
    texts.push_back(text);
  }
  return texts;
}

TEST(Properties, EveryWordOfAnAcceptedStringShowsInTheResultAndInItsStrings) {
  std::mt19937 random(5);
  std::size_t accepted = 0;
  for_every_event([&](const Machine& machine, const catalog::Table&, const std::string& name) {
    if (random() % 16 != 0) return;
    const std::vector<std::string> texts = with_and_without_words(name, random);
    const std::string whole = whole_request(machine, texts[0]);
    if (whole.empty()) return;
    ++accepted;
    for (const std::string& less : std::span(texts).subspan(1))
      EXPECT_NE(whole_request(machine, less), whole) << texts[0] << ' ' << less;
    const Events all = machine.encode_all(texts[0]).value();
    EXPECT_EQ(whole_request(machine, canonical(all)), whole) << texts[0];
    if (const auto raw = raw_codes(all); raw && all[0].type) {
      EXPECT_EQ(whole_request(machine, *raw), whole) << texts[0];
    }
  });
  EXPECT_GT(accepted, 1000U);
}

TEST(Properties, EveryNameOfAnotherModelIsItselfOrAbsent) {
  std::mt19937 random(6);
  const std::array machines = {model("haswell"),  model("skylakex"),  model("icelake"),
                               model("goldmont"), model("alderlake"), model("amdzen2")};
  std::size_t tried = 0;
  for_every_event([&](const Machine&, const catalog::Table&, const std::string& name) {
    if (random() % (std::ranges::count(name, '.') > 1 ? 8 : 32) != 0) return;
    const Machine& machine = machines[random() % machines.size()];
    const auto all = machine.encode_all(name);
    ++tried;
    if (all) {
      EXPECT_TRUE(all->front().name == name || name.find('=') != std::string::npos ||
                  !all->front().name.starts_with(name.substr(0, name.find('.')) + '.'))
          << name << " on " << machine.model() << " became " << all->front().name;
    } else if (all.error().code != Code::missing_parameter) {
      EXPECT_EQ(all.error().code, Code::not_on_this_cpu)
          << name << " on " << machine.model() << ": " << all.error().message;
    }
  });
  EXPECT_GT(tried, 300U);
}

TEST(Properties, EveryFamilyTakesAnyOnlyAsAUmask) {
  for_every_event([&](const Machine& machine, const catalog::Table& table, const std::string& name) {
    const std::string family = name.substr(0, name.find('.'));
    if (!table.core || family == name || !machine.encode_all(family)) return;
    const auto all = machine.encode_all(family + ":any");
    EXPECT_TRUE(!all || all->front().name == family + ".any") << family;
  });
}

/// The value's bits from the field's, one at a time.
std::uint64_t gather(std::uint64_t word, std::uint64_t mask) {
  std::uint64_t value = 0;
  for (int bit = 63; bit >= 0; --bit) {
    if ((mask >> bit & 1) != 0) value = value << 1 | (word >> bit & 1);
  }
  return value;
}

void expect_whole_or_refused(const Machine& machine, const std::string& pmu, const machine::NamedField& named,
                             std::uint64_t value) {
  const std::string text = pmu + '/' + named.name + '=' + std::to_string(value) + '/';
  const auto encoding = machine.encode(text);
  const auto [mask, word] = named.field;
  ASSERT_EQ(encoding.has_value(), static_cast<int>(std::bit_width(value)) <= std::popcount(mask))
      << machine.model() << ' ' << text;
  if (!encoding) return;
  EXPECT_EQ(gather(encoding->config[word], mask), value) << text;
  EXPECT_EQ(encoding->config[word] & ~mask, 0U) << text;
}

TEST(Properties, NoAcceptedValueIsTruncated) {
  std::mt19937_64 random(3);
  for (const catalog::Model& row : catalog::builtin().models) {
    const Machine opened = model(std::string(catalog::builtin().text(row.name)));
    machine::System::of(opened).for_each_pmu([&](const machine::Pmu& pmu) {
      for (const machine::NamedField& named : pmu.layout().fields) {
        const std::uint64_t largest = gather(~std::uint64_t{0}, named.field.mask);
        const std::uint64_t any = random();
        for (const std::uint64_t value : {largest, largest + 1, any & largest, any >> random() % 64}) {
          expect_whole_or_refused(opened, pmu.name, named, value);
        }
      }
    });
  }
}

}  // namespace
}  // namespace pmucat::test
