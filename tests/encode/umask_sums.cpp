// Umasks are ORed only where the result counts just what was named.
#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <set>

#include "catalog/catalog.hpp"
#include "lib/encode/umasks/rules.hpp"
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

TEST(UmaskSums, ProductsCombineAlongOneFactorOnly) {
  expect_encodings(model("skylakex"), {{"l2_rqsts:demand_data_rd_miss:rfo_hit", "conflict"},
                                       {"l2_rqsts:all_demand_data_rd:rfo_miss", "conflict"},
                                       {"l2_rqsts:demand_data_rd_miss:rfo_miss", "4:0x2324"},
                                       {"l2_rqsts:rfo_hit:rfo_miss", "4:0xe224"},
                                       {"l2_rqsts:rfo_hit:demand_data_rd_miss:rfo_miss", "conflict"},
                                       {"l2_rqsts:rfo_hit:demand_data_rd_miss:rfo_miss:demand_data_rd_hit", "4:0xe324"},
                                       {"mem_inst_retired:all_loads:split_stores", "conflict"},
                                       {"mem_inst_retired:split_loads:split_stores", "4:0x43d0"},
                                       {"unc_cha_llc_victims:local_m:remote_e", "conflict"}});
}

TEST(UmaskSums, AProductNeedNotListEveryCombination) {
  EXPECT_EQ(encoded(model("broadwell"), "br_inst_exec:taken_direct_near_call:all_direct_jmp"), "conflict");
  EXPECT_EQ(encoded(model("alderlaken"), "mem_uops_retired:store_latency:lock_loads"), "conflict");
}

TEST(UmaskSums, AQualifierMustHoldForEveryUmask) {
  expect_encodings(model("alderlaken"), {{"ld_head:l1_miss:pgwalk_at_ret", "conflict"},
                                         {"ld_head:l1_miss:l1_miss_at_ret", "conflict"},
                                         {"ld_head:l1_miss_at_ret:pgwalk_at_ret", "4:0xa105"}});
  EXPECT_EQ(model("skylakex").encode_all("UNC_C_TOR_INSERTS:IRQ:PRQ:MISS").value().at(0).config[0], 0x2535U);
}

// Intel's tables number Skylake-X's banks 0 to 15, and give each of Ivy Bridge-EP's a bit.
TEST(UmaskSums, NumberedBanksAreRefused) {
  for (const char* cpu : {"haswellx", "broadwellx", "broadwellde", "skylakex", "cascadelakex"}) {
    EXPECT_EQ(encoded(model(cpu), "UNC_M_RD_CAS_RANK5:BANK1:BANK2"), "conflict") << cpu;
    EXPECT_EQ(encoded(model(cpu), "UNC_M_RD_CAS_RANK5:ALLBANKS:BANK2"), "conflict") << cpu;
  }
  EXPECT_EQ(model("ivytown").encode_all("UNC_M_RD_CAS_RANK5:BANK1:BANK2").value().at(0).config[0], 0x6b5U);
}

TEST(UmaskSums, OffcoreValuesAreProductsToo) {
  expect_encodings(model("knightslanding"),
                   {{"OFFCORE_RESPONSE_0:DMND_RFO:MCDRAM_FAR:DDR_NEAR", "conflict"},
                    {"OFFCORE_RESPONSE_0:DMND_RFO:MCDRAM_FAR:DDR_FAR", "4:0x1b7 c1=0x101400002"}});
  expect_encodings(model("skylakex"), {{"OFFCORE_RESPONSE_0:0x3f803c0001:0x3fbc000002", "conflict"},
                                       {"OFFCORE_RESPONSE_0:DMND_RFO:0x3f803c0000", "4:0x1b7 c1=0x3f803c0002"}});
  EXPECT_EQ(encoded(model("icelakex"), "OCR:0x3f803c0001:0x3fbfc00002"), "conflict");
}

TEST(UmaskSums, ARefusalNamesTheWayOut) {
  const Machine machine = model("skylakex");
  EXPECT_THAT(refusal(machine, "l2_rqsts:demand_data_rd_miss:rfo_hit").message,
              testing::AllOf(testing::HasSubstr("separate events"), testing::HasSubstr("l2_rqsts:0xe3")));
  EXPECT_EQ(encoded(machine, "l2_rqsts:0xe3"), "4:0xe324");
}

TEST(UmaskSums, ANumberIsCheckedAsTheNameIs) {
  expect_encodings(model("amdzen4"),
                   {{"fp_ops_retired_by_type:0x1:0x2", "conflict"}, {"ls_dispatch:0x1:0x2", "4:0x329"}});
  expect_encodings(model("skylakex"), {{"l2_rqsts:0x21:0xc2", "conflict"},
                                       {"l2_rqsts:0x21:rfo_miss", "4:0x2324"},
                                       {"cycle_activity:0x14:frontend=0x11", "conflict"},
                                       {"cycle_activity.stalls_total/umask=0x14,frontend=0x11/", "conflict"},
                                       {"mem_load_retired:l1_hit:l2_hit:ldlat=3", "conflict"},
                                       {"mem_trans_retired:0x1:ldlat=8", "4:0x1cd c1=0x8"},
                                       {"mem_trans_retired:0x1", "missing_parameter"},
                                       {"offcore_response:0x1", "missing_parameter"},
                                       {"unc_cha_requests:0x1:opc=0x202", "conflict"}});
  expect_encodings(model("haswellx"), {{"unc_c_llc_lookup:0x3", "uncore_cbox:0x334 c1=0xfe0000"},
                                       {"unc_c_tor_inserts:0x1", "missing_parameter"},
                                       {"unc_c_tor_inserts:0x9", "missing_parameter"},
                                       {"unc_c_tor_inserts:0x8", "uncore_cbox:0x835"}});
}

/// A made-up family whose umasks are a set of requests times a set of results.
struct ProductFamily {
  static constexpr std::uint64_t requests = 0x0f;
  static constexpr std::uint64_t results = 0x70;

  /// Each combination of one request and one result that the umask selects.
  static std::set<std::uint64_t> selected_by(std::uint64_t umask) {
    std::set<std::uint64_t> selected;
    for (std::uint64_t cell = 0; cell <= (requests | results); ++cell) {
      if (std::has_single_bit(cell & requests) && std::has_single_bit(cell & results) && (cell & ~umask) == 0) {
        selected.insert(cell);
      }
    }
    return selected;
  }
};

TEST(UmaskSums, AgreeWithWhatAMadeUpProductSelects) {
  std::vector<encode::NamedBits> family;
  for (const std::uint64_t cell : ProductFamily::selected_by(0xff)) family.push_back({"", cell});
  const encode::UmaskRules rules(family);
  ASSERT_FALSE(rules.are_numbers());
  for (std::uint64_t left = 0; left < 0x80; ++left) {
    for (std::uint64_t right = 0; right < left; ++right) {
      std::set<std::uint64_t> named = ProductFamily::selected_by(left);
      std::set<std::uint64_t> more = ProductFamily::selected_by(right);
      if (named.empty() || more.empty()) continue;
      named.merge(more);
      EXPECT_EQ(rules.or_is_exact({left, right}), named == ProductFamily::selected_by(left | right))
          << std::hex << left << ' ' << right;
    }
  }
}

TEST(UmaskSums, TellNumbersFromSumsInAnyTable) {
  using Family = std::vector<encode::NamedBits>;
  EXPECT_TRUE(encode::UmaskRules(Family{{"way1", 1}, {"way2", 2}, {"way3", 3}}).are_numbers());
  EXPECT_TRUE(encode::UmaskRules(Family{{"add", 4}, {"sub", 8}, {"mul", 12}, {"div", 16}, {"cmp", 20}}).are_numbers());
  EXPECT_FALSE(encode::UmaskRules(Family{{"way0", 1}, {"way1", 2}, {"any", 3}, {"way2", 4}}).are_numbers());
}

/// A family's umasks on one PMU, each with its bits.
using Members = std::map<std::string, detail::Config>;

bool is_inside(const detail::Config& part, const detail::Config& whole) {
  return std::ranges::equal(part, whole, [](std::uint64_t some, std::uint64_t all) { return (some & ~all) == 0; });
}

std::string letters_of(std::string name) {
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return name;
}

/// Whether `name` starts as `first` does and ends as `second` does, as local_e does for local_m and remote_e.
bool is_crossing(const std::string& name, const std::string& first, const std::string& second) {
  for (std::size_t cut = name.find('_'); cut != std::string::npos; cut = name.find('_', cut + 1)) {
    if (first.starts_with(name.substr(0, cut + 1)) && second.ends_with(name.substr(cut))) return true;
  }
  return false;
}

/// Another umask that the OR selects and neither of the two does, and that is not their sum. It is no sum if it holds
/// no smaller umask, if all three names differ only in a number, or if names cross theirs in both directions.
std::string unnamed_umask(const Members& members, const std::string& first, const std::string& second,
                          const detail::Config& ored) {
  bool crosses = false;
  bool crosses_back = false;
  for (const auto& member : members) {
    const auto& [name, bits] = member;
    if (!is_inside(bits, ored) || is_inside(bits, members.at(first)) || is_inside(bits, members.at(second))) continue;
    // Other bits than the umask's, such as a counter mask, make it another kind of event.
    if (((bits[0] ^ ored[0]) & 0xffff'00ff) != 0) continue;
    const bool holds_another = std::ranges::any_of(members, [&](const auto& other) {
      return other.second != member.second && (other.second[0] & 0xff00) != 0 && is_inside(other.second, member.second);
    });
    const bool numbered = letters_of(name) == letters_of(first) && letters_of(name) == letters_of(second);
    crosses |= bits != ored && is_crossing(name, first, second);
    crosses_back |= bits != ored && is_crossing(name, second, first);
    if (!holds_another || numbered || (crosses && crosses_back)) return name;
  }
  return "";
}

/// For each model, the umasks of each family.
std::map<std::uint32_t, std::map<std::string, std::vector<std::string>>> families_by_model() {
  const catalog::Catalog& catalog = catalog::builtin();
  std::map<std::uint32_t, std::map<std::string, std::vector<std::string>>> families;
  for (const catalog::Name& row : catalog.names) {
    const std::string name(catalog.text_of(row));
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos || name.find('=') != std::string::npos) continue;
    for (const catalog::Entry entry : catalog.entries_of(row)) {
      // libpfm's groups multiply by design.
      if (catalog.traits_of(entry).umask_group != 0) continue;
      families[catalog.tables[entry.table].model][name.substr(0, dot)].push_back(name.substr(dot + 1));
    }
  }
  return families;
}

/// The bits on each PMU; empty if the string is refused.
std::map<std::string_view, detail::Config> bits_by_pmu(const Machine& machine, const std::string& text) {
  std::map<std::string_view, detail::Config> bits;
  if (const auto all = machine.encode_all(text)) {
    for (const Encoding& encoding : *all) bits[encoding.pmu] = encoding.config;
  }
  return bits;
}

TEST(Properties, AnAcceptedPairOfUmasksSelectsNothingThatWasNotNamed) {
  const catalog::Catalog& catalog = catalog::builtin();
  std::mt19937 random(5);
  std::size_t accepted = 0;
  std::set<std::pair<std::string, std::vector<std::string>>> seen;
  for (const auto& [index, families] : families_by_model()) {
    const Machine machine = model(std::string(catalog.text(catalog.models[index].name)));
    for (const auto& [family, umasks] : families) {
      if (umasks.size() < 3 || !seen.emplace(family, umasks).second) continue;
      std::map<std::string_view, Members> members;
      const std::string head = family + ':';
      for (const std::string& umask : umasks) {
        for (const auto& [pmu, bits] : bits_by_pmu(machine, head + umask)) members[pmu][umask] = bits;
      }
      for (std::size_t draw = 0; draw < std::min<std::size_t>(2 * umasks.size(), 40); ++draw) {
        const std::string& first = umasks[random() % umasks.size()];
        const std::string& second = umasks[random() % umasks.size()];
        const std::string text = (head + first).append(":").append(second);
        for (const auto& [pmu, ored] : bits_by_pmu(machine, text)) {
          if (first == second || !members[pmu].contains(first) || !members[pmu].contains(second)) continue;
          EXPECT_EQ(unnamed_umask(members[pmu], first, second, ored), "") << machine.model() << ' ' << text;
          ++accepted;
        }
      }
    }
  }
  EXPECT_GT(accepted, 10'000U);
}

}  // namespace
}  // namespace pmucat::test
