// Events that a plain reading of Linux's tables gets wrong.
#include <gtest/gtest.h>

#include "tests/catalog/row.hpp"

namespace pmucat::catalog {
namespace {

void expect_config(std::string_view model, std::string_view pmu, std::string_view event, detail::Config expected) {
  EXPECT_EQ(config_of(entry_of(model, pmu, event)), expected) << model << ' ' << event;
}

TEST(Traps, FixedCountersHavePlaceholderCodes) {
  expect_config("icelakex", "cpu", "inst_retired.any", {0xc0});
  expect_config("icelakex", "cpu", "inst_retired.prec_dist", {0x100});
  expect_config("bonnell", "cpu", "cpu_clk_unhalted.ref", {0x300});
  expect_config("goldmont", "cpu", "cpu_clk_unhalted.ref", {0x13c});
  expect_config("lunarlake", "cpu_atom", "topdown_fe_bound.all", {0x19c});
}

TEST(Traps, NumbersComeInSeveralSpellings) {
  expect_config("skylakex", "cpu", "cycle_activity.stalls_mem_any", {0x140014a3});
  expect_config("cf_z16", "cpum_cf", "problem_state_cpu_cycles", {0x20});
  expect_config("goldmont", "cpu", "offcore_response.demand_data_rd.l2_hit", {0x1b7, 0x40001});
}

TEST(Traps, ExtraRegistersPickTheirCodes) {
  expect_config("sapphirerapids", "cpu", "ocr.demand_data_rd.any_response", {0x12a, 0x10001});
  expect_config("knightslanding", "cpu", "offcore_response.streaming_stores.any_response", {0x2b7, 0x14800});
  expect_config("nehalemep", "cpu", "mem_inst_retired.latency_above_threshold_0", {0x100b});
}

TEST(Traps, BitsThatLinuxLostAreRestored) {
  expect_config("haswellx", "uncore_qpi", "unc_q_rxl_flits_g1.drs_data", {0x200802});
  expect_config("broadwellx", "uncore_qpi", "unc_q_rxl_flits_g1.drs_data", {0x200802});
  expect_config("icelakex", "uncore_cha", "unc_cha_llc_lookup.any_f", {0x20'0000'0034});
  expect_config("emeraldrapids", "uncore_cha", "unc_cha_tor_inserts.hit", {0x1'0000'0035});
  expect_config("cascadelakex", "uncore_cha", "llc_misses.uncacheable", {0x2135, 0x40e33'0000'0000});
}

TEST(Traps, UncoreFieldsMoveBetweenModels) {
  expect_config("sapphirerapids", "uncore_cha", "unc_cha_tor_inserts.ia_miss_drd", {0xc817fe00000135});
  expect_config("skylakex", "uncore_iio", "unc_iio_data_req_of_cpu.mem_write.part0", {0x701000000183});
  expect_config("graniterapids", "uncore_iio", "unc_iio_data_req_of_cpu.mem_write.part0", {0x7001000000183});
  expect_config("sapphirerapids", "uncore_iio", "unc_iio_comp_buf_inserts.cmpd.part0", {0x70010000004c2});
  expect_config("haswellx", "uncore_pcu", "unc_p_power_state_occupancy.cores_c3", {0x8080});
  expect_config("icelakex", "uncore_iio_free_running", "unc_iio_bandwidth_in.part1_freerun", {0x21ff});
  expect_config("amdzen4", "amd_df", "local_socket_outbound_data_beats_link7", {0xd0f003e1f});
}

}  // namespace
}  // namespace pmucat::catalog
