#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "tests/catalog/row.hpp"

namespace pmucat::catalog {
namespace {

constexpr std::uint64_t fixed_counter(int number) { return std::uint64_t{1} << (32 + number); }

const Traits& traits_of(std::string_view model, std::string_view pmu, std::string_view event) {
  return builtin().traits_of(entry_of(model, pmu, event));
}

TEST(Builtin, HasEveryModelOfLinuxsMapFiles) {
  std::map<std::string_view, int> counts;
  for (const Model& model : builtin().models) ++counts[model.soc ? "soc" : to_string(model.arch)];
  const std::map<std::string_view, int> in_linux_6_12{{"x86", 42}, {"arm64", 24}, {"powerpc", 3},
                                                      {"s390", 7}, {"riscv", 4},  {"soc", 9}};
  for (const auto& [kind, count] : in_linux_6_12) EXPECT_GE(counts[kind], count) << kind;
}

TEST(Builtin, PutsCoreTablesFirst) {
  for (const Model& model : builtin().models) {
    const auto tables = builtin().tables_of(model);
    EXPECT_EQ(tables.front().core, !model.soc) << builtin().text(model.name);
    EXPECT_TRUE(std::ranges::is_partitioned(tables, &Table::core)) << builtin().text(model.name);
  }
  EXPECT_EQ(builtin().text(builtin().tables_of(*find_model(builtin(), "alderlake")).front().pmu), "cpu_core");
}

TEST(Builtin, FindsEveryNameAndFitsEveryEventInItsLayout) {
  EXPECT_TRUE(std::ranges::is_sorted(builtin().names, {}, [](const Name& name) { return builtin().text_of(name); }));
  for (const Name& name : builtin().names) {
    ASSERT_EQ(builtin().find(builtin().text_of(name)), &name);
    for (const Entry entry : builtin().entries_of(name)) ASSERT_TRUE(config_of(entry)) << builtin().text_of(name);
  }
}

TEST(Builtin, NumbersFixedCountersFromZero) {
  EXPECT_EQ(traits_of("nehalemep", "cpu", "inst_retired.any").counters, fixed_counter(0) | 0xf);
  EXPECT_EQ(traits_of("silvermont", "cpu", "cpu_clk_unhalted.ref_tsc").counters, fixed_counter(2));
  EXPECT_EQ(traits_of("jaketown", "cpu", "cpu_clk_unhalted.thread_any").counters, fixed_counter(1) | 0xf);
  EXPECT_EQ(traits_of("jaketown", "cpu", "cpu_clk_unhalted.thread_any").counters_smt_off, fixed_counter(1) | 0xff);
  EXPECT_EQ(traits_of("lunarlake", "cpu_atom", "topdown_fe_bound.all").counters, fixed_counter(5) | 0xff);
  EXPECT_EQ(table_of("lunarlake", "cpu_atom").fixed_counters, 0b111'0111);
  EXPECT_EQ(table_of("lunarlake", "cpu_core").general_counters, 10);
}

TEST(Builtin, KeepsWhatTheTablesSayBesidesTheEncoding) {
  const Traits& latency = traits_of("skylakex", "cpu", "mem_trans_retired.load_latency_gt_4");
  EXPECT_EQ(latency.precise, Precise::required);
  EXPECT_EQ(latency.period, 100003);
  EXPECT_EQ(builtin().text(latency.topic), "memory");
  const Traits& reads = traits_of("skylakex", "uncore_imc", "llc_misses.mem_read");
  EXPECT_EQ(reads.scale, 64);
  EXPECT_EQ(builtin().text(reads.unit), "Bytes");
  EXPECT_TRUE(traits_of("skylakex", "uncore_cha", "unc_c_clockticks").deprecated);
}

TEST(Builtin, HasTheDriversAliasesForEachCoreType) {
  EXPECT_EQ(traits_of("icelake", "cpu", "slots").origin, Origin::driver);
  EXPECT_EQ(config_of(entry_of("alderlake", "cpu_core", "topdown-mem-bound")), (detail::Config{0x8700}));
  EXPECT_EQ(config_of(entry_of("alderlake", "cpu_atom", "mem-loads")), (detail::Config{0x5d0, 3}));
  EXPECT_EQ(config_of(entry_of("sierraforest", "cpu", "topdown-retiring")), (detail::Config{0x72}));
  EXPECT_THROW(entry_of("icelake", "cpu", "topdown-mem-bound"), std::out_of_range);
}

}  // namespace
}  // namespace pmucat::catalog
