#include <algorithm>
#include <random>

#include "catalog/catalog.hpp"
#include "lib/machine/system.hpp"
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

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

TEST(Properties, EncodeAgreesWithEncodeAllThoughItSkipsTheParser) {
  std::mt19937 random(4);
  constexpr std::array suffixes = {"", ":u", ":kppD", ":e", ":I", ":pppp", ":i"};
  for_every_event([&](const Machine& machine, const catalog::Table& table, const std::string& name) {
    if (!table.core) return;
    std::string text = name + suffixes[random() % suffixes.size()];
    if (random() % 4 == 0) std::ranges::replace(text, '.', ':');
    const auto one = machine.encode(text);
    const auto all = machine.encode_all(text);
    ASSERT_EQ(one.has_value(), all && all->size() == 1) << text;
    if (!one) return;
    EXPECT_TRUE(same_attr(*one, all->front())) << text;
    EXPECT_EQ(one->span, all->front().span) << text;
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
    EXPECT_THAT(perf, testing::EndsWith("-u -h")) << name;
    EXPECT_EQ(encoded(machine, upper + ":c" + count + ":i1:SUP"), perf) << name;
    std::ranges::replace(upper, '.', ':');
    EXPECT_EQ(encoded(machine, std::string(machine.model()) + "::" + upper + ":k=1:i=1:c=" + count), perf) << name;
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
