// Compile-time encoding gives what the run-time encoder gives.
#include <all_models.hpp>
#include <pmucat/constant_encoding.hpp>
#include <pmucat/list.hpp>

#include <cstring>
#include <iterator>

#include "catalog/cpu.hpp"
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

auto facts_of(const Encoding& e) {
  return std::tuple(attr_text(e), e.type, e.generic_type, e.core, e.cpu_wide, e.accepts_raw, e.deprecated, e.pmu,
                    e.unit, e.scale, e.suggested_period);
}

bool same_attr(const perf_event_attr& attr, const Encoding& encoding) {
  const perf_event_attr expected = to_attr(encoding).value();
  return std::memcmp(reinterpret_cast<const char*>(&attr), reinterpret_cast<const char*>(&expected), sizeof attr) == 0;
}

/// The names that the catalogue has for a model's cores, and the kernel's generic ones.
std::vector<std::string> core_names(const char* name) {
  std::istringstream generic(
      "cycles cpu-cycles instructions cache-references cache-misses branches branch-instructions branch-misses "
      "bus-cycles stalled-cycles-frontend idle-cycles-frontend stalled-cycles-backend idle-cycles-backend ref-cycles "
      "CYCLES INSTRUCTIONS");
  std::vector<std::string> names(std::istream_iterator<std::string>(generic), {});
  const catalog::Catalog& all = catalog::builtin();
  const catalog::Model* model = catalog::find_model(all, name);
  for (const catalog::Name& event : all.names) {
    for (const catalog::Entry entry : all.entries_of(event)) {
      const catalog::Table& table = all.tables[entry.table];
      if (&all.models[table.model] != model || !table.core) continue;
      const catalog::Traits& traits = all.traits_of(entry);
      if (traits.refusal != 0 || traits.filters != 0) continue;  // compiler.cpp has these.
      if (traits.origin != catalog::Origin::libpfm) names.emplace_back(all.text_of(event));
    }
  }
  return names;
}

/// Runs the functions behind `attr_of` and `encoding_of` at run time: a compiler would take minutes over all events.
template <std::size_t count>
std::size_t compare_model(const char* name, const detail::ConstantTable (&tables)[count]) {
  const Machine machine = model(name);
  std::size_t compared = 0;
  for (const std::string& event : core_names(name)) {
    for (const Encoding& expected : machine.encode_all(event).value()) {
      if (!expected.core) continue;
      const auto found = detail::constant_event(tables, std::string(expected.pmu).c_str(), event.c_str(), {});
      EXPECT_EQ(facts_of(detail::constant_encoding(found, "", event.c_str(), {})), facts_of(expected))
          << name << ' ' << event;
      EXPECT_TRUE(!to_attr(expected) || same_attr(detail::constant_attr(found, {}), expected)) << name << ' ' << event;
      ++compared;
    }
  }
  for (const PortableInfo& row : list_portable(machine).value()) {
    if (!row.encoding) continue;
    const auto found = detail::constant_event(tables, row.pmu.data(), row.name.data(), {});
    EXPECT_EQ(facts_of(detail::constant_encoding(found, "", row.name.data(), {})), facts_of(*row.encoding))
        << name << ' ' << row.name;
  }
  return compared;
}

TEST(CompileTime, AgreesWithTheRunTimeEncoderOnEveryCoreEvent) {
  std::size_t compared = 0;
#define COMPARE(name) compared += compare_model(name, detail::ConstantModel<name>::tables);
  PMUCAT_EACH_MODEL(COMPARE)
  EXPECT_GT(compared, 20'000);
  std::printf("%zu encodings agree\n", compared);
}

#define EXPECT_AS_STRING(string, cpu, ...)                                                         \
  EXPECT_EQ(facts_of(encoding_of<cpu>(__VA_ARGS__)), facts_of(model(cpu).encode(string).value())); \
  EXPECT_TRUE(same_attr(attr_of<cpu>(__VA_ARGS__), model(cpu).encode(string).value()))

TEST(CompileTime, ModifiersMeanWhatTheyDoInAString) {
  EXPECT_AS_STRING("l2_rqsts.miss:u", "skylakex", "L2_RQSTS.MISS", {.user = true});
  EXPECT_AS_STRING("l2_rqsts.miss:khG", "skylakex", "l2_rqsts.miss",
                   {.kernel = true, .hypervisor = true, .guest = true});
  EXPECT_AS_STRING("cycles:HIDepp", "skylakex", "cycles",
                   {.host = true, .exclude_idle = true, .pinned = true, .exclusive = true, .precise = 2});
  EXPECT_AS_STRING("cycles/period=1000/", "amdzen4", "cycles", {.period = 1000});
  EXPECT_AS_STRING("cpu_cycles/freq=99/", "neoverse-n1", "cpu_cycles", {.freq = 99});
  EXPECT_AS_STRING("l2_rqsts.miss/cmask=255,edge,inv,any/", "skylakex", "l2_rqsts.miss",
                   {.cmask = 255, .edge = true, .inv = true, .terms = {{"any", 1}}});
  EXPECT_AS_STRING("mem_trans_retired.load_latency_gt_4/ldlat=30/", "skylakex", "mem_trans_retired.load_latency_gt_4",
                   {.terms = {{"ldlat", 30}}});
}

// Values from the vendors' manuals.
static_assert(attr_of<"amdzen4">("de_no_dispatch_per_slot.no_ops_from_frontend").config == 0x1'0000'01a0);
static_assert(attr_of<"skylakex">("uops_issued.stall_cycles").config == 0x180'010e);
static_assert(attr_of<"skylakex">("uops_issued.stall_cycles", {.cmask = 2, .inv = false}).config == 0x200'010e);
static_assert(attr_of<"alderlake", "cpu_core">("instructions").config == 0x4'0000'0001);
static_assert(attr_of<"amdzen4">("PORTABLE::llc_load_misses", {.cmask = 1}).config == 0x100'dc43);
static_assert(attr_of<"alderlake", "cpu_core">("portable::l1d_fills").config == 0x151);
static_assert(attr_of<"skylakex">("offcore_response", {.terms = {{"offcore_rsp", 0x10001}}}).config1 == 0x10001);
static_assert(attr_of<"u74">("icache_retired").config == 0x102);
static_assert(attr_of<"znver4">("ex_ret_instr").config == 0xc0);
static_assert(attr_of<"neoverse-n2">("l1d_cache").config == 4);
static_assert(encoding_of<"alderlake">("l2_rqsts.all_demand_miss").pmu == "cpu_core");
static_assert(!encoding_of<"alderlake", "cpu_atom">("br_inst_retired.all_branches").type);

}  // namespace
}  // namespace pmucat::test
