#include <pmucat/list.hpp>
#include <pmucat/notes.hpp>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"
#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string close_notes(const Machine& machine, std::string_view events) {
  std::string text;
  for (const Note& note : notes(machine.encode_all(events).value())) {
    if (note.code == "close_stand_in") text += note.message;
  }
  return text;
}

// Model-labelled apart from data/portable. `~` marks a close event, and `-` none.
constexpr const char* labelled_models[] = {"sapphirerapids", "amdzen4", "neoverse-v2"};
constexpr struct {
  const char* name;
  std::string_view events[3];
} labels[] = {
    {"loads", {"mem_inst_retired.all_loads", "~ls_dispatch.ld_dispatch", "~ld_spec"}},
    {"stores", {"mem_inst_retired.all_stores", "~ls_dispatch.store_dispatch", "~st_spec"}},
    {"l1d_load_misses", {"mem_load_retired.l1_miss", "~ls_dmnd_fills_from_sys.all", "~l1d_cache_refill_rd"}},
    {"l1d_fills", {"l1d.replacement", "ls_any_fills_from_sys.all", "~l1d_cache_refill"}},
    {"l1i_misses", {"l2_rqsts.all_code_rd", "l2_request_g1.cacheable_ic_read", "l1i_cache_refill"}},
    {"l2_accesses", {"l2_rqsts.references", "~l2_request_g1.all", "~l2d_cache"}},
    {"l2_demand_misses", {"l2_rqsts.all_demand_miss", "~l2_cache_req_stat.ic_dc_miss_in_l2", "~l2d_cache_refill"}},
    {"l2_code_misses", {"l2_rqsts.code_rd_miss", "l2_cache_req_stat.ic_fill_miss", "-"}},
    {"llc_load_misses", {"mem_load_retired.l3_miss", "~ls_dmnd_fills_from_sys.all/umask=0xdc/", "~ll_cache_miss_rd"}},
    {"dtlb_walks", {"~dtlb_load_misses.walk_completed", "~ls_l1_d_tlb_miss.all_l2_miss", "dtlb_walk"}},
    {"itlb_walks", {"itlb_misses.walk_completed", "bp_l1_tlb_miss_l2_tlb_miss.all", "itlb_walk"}},
    {"branches", {"br_inst_retired.all_branches", "ex_ret_brn", "br_retired"}},
    {"conditional_branches", {"br_inst_retired.cond", "ex_ret_cond", "-"}},
    {"taken_branches", {"br_inst_retired.near_taken", "ex_ret_brn_tkn", "-"}},
    {"branch_misses", {"br_misp_retired.all_branches", "ex_ret_brn_misp", "br_mis_pred_retired"}},
    {"uops_retired", {"uops_retired.slots", "ex_ret_ops", "op_retired"}},
    {"store_forward_blocks", {"ld_blocks.store_forward", "ls_bad_status2.stli_other", "-"}},
    {"frontend_stall_cycles", {"idq_bubbles.cycles_0_uops_deliv.core", "~de_op_queue_empty", "stall_frontend"}},
    {"backend_stall_cycles", {"-", "-", "stall_backend"}},
    {"frontend_stall_slots",
     {"idq_bubbles.core", "de_no_dispatch_per_slot.no_ops_from_frontend", "~stall_slot_frontend"}},
    {"backend_stall_slots",
     {"topdown.backend_bound_slots", "de_no_dispatch_per_slot.backend_stalls", "stall_slot_backend"}},
};

TEST(Portable, IsTheLabelledEventOnThreeVendorsCores) {
  for (std::size_t i = 0; i < std::size(labelled_models); ++i) {
    const Machine machine = model(labelled_models[i]);
    for (const auto& [name, events] : labels) {
      const std::string portable = std::string("portable::") + name;
      SCOPED_TRACE(portable + " on " + labelled_models[i]);
      if (events[i] == "-") {
        EXPECT_EQ(encoded(machine, portable), "not_on_this_cpu");
        continue;
      }
      const bool close = events[i].starts_with('~');
      EXPECT_EQ(encoded(machine, portable), attr_text(machine.encode(events[i].substr(close ? 1 : 0)).value()));
      EXPECT_EQ(!close_notes(machine, portable).empty(), close);
    }
  }
}

TEST(Portable, FollowsACodeThatMoves) {
  EXPECT_EQ(encoded(model("skylake"), "portable::conditional_branches"), "4:0x1c4");
  EXPECT_EQ(encoded(model("icelake"), "portable::conditional_branches"), "4:0x11c4");
  EXPECT_EQ(model("lunarlake").encode("cpu_core/portable::l1d_fills/").value().name, "l1d.l1_replacement");
}

TEST(Portable, TakesModifiersTermsAndGroups) {
  expect_encodings(model("sapphirerapids"), {{" Portable :: L2_Demand_Misses ", "4:0x2724"},
                                             {"portable::l2_demand_misses:u", "4:0x2724 -k -h"},
                                             {"portable::l2_demand_misses:c=2:i=1", "4:0x2802724"},
                                             {"portable::l2_demand_misses/cmask=1/k", "4:0x1002724 -u -h"},
                                             {"cpu/portable::l2_demand_misses,period=9/", "4:0x2724 period=9"},
                                             {"{cycles,portable::branches}:k", "0:0 -u -h + 4:0xc4 -u -h"},
                                             {"cpu/portable::loads,portable::stores/", "conflict"},
                                             {"cpu/l2_rqsts.miss,portable::stores/", "conflict"},
                                             {"cpu/portable::stores,l2_rqsts.miss/", "conflict"},
                                             {"uncore_imc/portable::loads/", "not_on_this_cpu"}});
}

TEST(Portable, PutsItsTermsOverTheEventsAndTheUsersOverBoth) {
  expect_encodings(model("amdzen4"),
                   {{"portable::llc_load_misses", "4:0xdc43"}, {"portable::llc_load_misses/umask=8/", "4:0x843"}});
  EXPECT_THAT(close_notes(model("amdzen4"), "portable::llc_load_misses"), HasSubstr("/umask=0xdc/ is only close to"));
  EXPECT_EQ(close_notes(model("amdzen4"), "ls_dmnd_fills_from_sys.all"), "");
}

TEST(Portable, OnAHybridCpuCountsOnEveryCoreTypeOrOnTheOneNamed) {
  const Machine machine = model("alderlake");
  expect_encodings(machine, {{"portable::branches", "4:0xc4, cpu_atom:0xc4"},
                             {"cpu_atom/portable::branches/", "cpu_atom:0xc4"},
                             {"portable::l1d_fills", "not_on_this_cpu"},
                             {"cpu_*/portable::l1d_fills/", "not_on_this_cpu"},
                             {"cpu_core/portable::l1d_fills/", "4:0x151"}});
  EXPECT_THAT(refusal(machine, "portable::l1d_fills").message, HasSubstr("write cpu_core/portable::l1d_fills/"));
}

TEST(Portable, IsASkipOnACpuWithNoTableOrNoMappings) {
  for (const char* cpu : {"GenuineIntel-6-FE", "bonnell", "u74"})
    EXPECT_EQ(encoded(model(cpu), "portable::loads"), "not_on_this_cpu") << cpu;
}

TEST(Portable, IsSuggestedForATypoABareNameAndAPapiPreset) {
  for (const char* text : {"portable::l2_demand_mises", "l2_demand_misses", "PAPI_L2_DCM", "portable::papi_l2_dcm",
                           "portable:l2_demand_misses", "cpu/portable::l2_demand_mises/"}) {
    const Error error = refusal(model("amdzen4"), text);
    EXPECT_EQ(error.code, Code::unknown_event) << text;
    EXPECT_THAT(error.suggestions, testing::Contains("portable::l2_demand_misses")) << text;
  }
}

TEST(Portable, TakesADriversAliasFromSysfsWhereThereIsOne) {
  EXPECT_EQ(encoded(model("cortex-a53"), "portable::stores"), "armv8_pmuv3:0x7");
  FakeSysfs sysfs;
  sysfs.pmu("armv8_cortex_a53",
            {{"type", "8"}, {"cpus", "0-3"}, {"format/event", "config:0-15"}, {"events/ld_retired", "event=0x0006"}});
  expect_encodings(sysfs.open("cortex-a53"), {{"portable::loads", "8:0x6"}, {"portable::stores", "not_on_this_cpu"}});
}

TEST(Portable, IsALoadedTablesOwnEvent) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "EX_RET_BRN", "EventCode": "0x77"}])");
  expect_encodings(with_tables("amdzen4", {file}), {{"portable::branches", "4:0x77"}});
  folder.write("tree/x86/mapfile.csv", "GenuineIntel-6-3F,v1,haswellx,core\n");
  folder.write("tree/x86/haswellx/cache.json", R"([{"EventName": "L1D.REPLACEMENT", "EventCode": "0x66"}])");
  expect_encodings(with_tables("haswellx", {folder.path() / "tree"}),
                   {{"portable::l1d_fills", "4:0x66"}, {"portable::branches", "4:0xc4"}});
}

TEST(Portable, OnEveryModelEncodesAsTheEventThatTheListNames) {
  const Machine any = model("skylake");
  std::size_t mapped = 0;
  for (const ModelInfo& info : list_models(any).value()) {
    const Machine machine = model(info.name);
    for (const PortableInfo& row : list_portable(machine).value()) {
      if (row.model.empty()) continue;
      const auto on_pmu = [&](std::string_view name) { return std::string(row.pmu).append("/").append(name) + '/'; };
      std::string terms = row.event;
      std::ranges::replace(terms, '/', ',');
      if (terms.ends_with(',')) terms.pop_back();
      const std::string expected = terms.empty() ? "not_on_this_cpu" : attr_text(machine.encode(on_pmu(terms)).value());
      EXPECT_EQ(encoded(machine, on_pmu(row.name)), expected) << row.name << " on " << info.name;
      EXPECT_EQ(row.encoding ? attr_text(*row.encoding) : "not_on_this_cpu", expected);
      mapped += terms.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(mapped, 1000);
}

TEST(Portable, IsListedOnlyIfAskedForAndByANameThatEncodes) {
  const Machine machine = model("alderlake");
  EXPECT_THAT(list_events(machine, {.pattern = "portable::"}).value(), testing::IsEmpty());
  EXPECT_THAT(list_events(machine, {.pattern = "portable::l1d_f*", .portable = true}).value(),
              ElementsAre(testing::Field(&EventInfo::name, "cpu_core/portable::l1d_fills/")));
}

}  // namespace
}  // namespace pmucat::test
