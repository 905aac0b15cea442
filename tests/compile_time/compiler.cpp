// What the compiler says to a mistake, and what it puts in the object file.
#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

Outcome compile(const std::string& code, const std::string& object) {
  const std::string source = PMUCAT_SOURCE_DIR;
  const std::string build = PMUCAT_BINARY_DIR;
  return run(
      {CXX_COMPILER, "-std=c++20", "-O0", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I" + source + "/lib/include",
       "-I" + source + "/catalog/include", "-I" + build + "/generated/include", "-c", "-o", object, "-x", "c++", "-"},
      "#include <pmucat/models/alderlake.hpp>\n#include <pmucat/models/amdzen6.hpp>\n#include "
      "<pmucat/models/skylakex.hpp>\n" +
          code);
}

TEST(CompileTime, AMistakeFailsToCompileWithItsReason) {
  const std::pair<std::string, std::string> mistakes[] = {
      {R"(<"skylakex">("l2_rqsts.all_demand_mis"))", "the_model_has_no_core_event_of_this_name"},
      {R"(<"skylakex">("l2_rqsts.miss:u"))", "give_modifiers_as_the_second_argument"},
      {R"(<"skylakex">("l2_rqsts.miss", {.cmask = 256}))", "the_value_does_not_fit_its_field"},
      {R"(<"skylakex">("l2_rqsts.miss", {.precise = 4}))", "the_value_does_not_fit_its_field"},
      {R"(<"skylakex">("l2_rqsts.miss", {.terms = {{"offcore_rsp", -1}}}))", "the_value_does_not_fit_its_field"},
      {R"(<"skylakex">("l2_rqsts.miss", {.terms = {{"cmsk", 1}}}))", "the_pmu_has_no_field_of_this_name"},
      {R"(<"skylakex">("l2_rqsts.miss", {.cmask = 1, .terms = {{"cmask", 2}}}))", "same_bits_different_values"},
      {R"(<"skylakex">("l2_rqsts.miss", {.period = 1, .freq = 1}))", "a_period_or_a_freq"},
      {R"(<"skylakex">("offcore_response"))", "this_event_needs_a_value_for_offcore_rsp"},
      {R"(<"amdzen6">("fp_ret_sse_avx_ops.packed_half_flops"))", "the_table_has_wrong_bits_for_this_event"},
      {R"(<"skylakex">("cycles", {.cmask = 1}))", "a_generic_event_has_no_such_field"},
      {R"(<"skylakex", "cpu_atom">("cycles"))", "the_model_has_no_core_pmu_of_this_name"},
      {R"(<"alderlake">("br_inst_retired.all_branches"))", "several_core_types_have_this_event"},
      {R"(<"alderlake", "cpu_atom">("l2_rqsts.all_demand_miss"))", "only_another_core_type_has_this_event"},
      {R"(<"alderlake", "cpu_atom">("br_inst_retired.all_branches"))", "gets_its_type_at_boot"},
      {R"(<"skylakex">("portable::loads:u"))", "give_modifiers_as_the_second_argument"},
      {R"(<"alderlake">("portable::l1d_fills"))", "only_some_core_types_have_this_event"},
      {R"(<"amdzen4">("cycles"))", "include <pmucat/models/MODEL.hpp>"},
  };
  const TempDir folder;
  for (const auto& [call, reason] : mistakes) {
    const Outcome outcome = compile("auto attr = pmucat::attr_of" + call + ";\n", folder.path() / "mistake.o");
    EXPECT_NE(outcome.status, 0) << call;
    EXPECT_THAT(outcome.err, HasSubstr(reason)) << call;
    EXPECT_LT(outcome.err.size(), 8000) << "the message quotes a table";
  }
}

TEST(CompileTime, NoTableReachesAnUnoptimisedObjectFile) {
  const TempDir folder;
  const Outcome outcome = compile(R"(#include <pmucat/constant_encoding.hpp>
      perf_event_attr attr() { return pmucat::attr_of<"skylakex">("l2_rqsts.miss"); }
      pmucat::Encoding encoding() { return pmucat::encoding_of<"alderlake">("l2_rqsts.all_demand_miss"); })",
                                  folder.path() / "events.o");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string object = read_file(folder.path() / "events.o");
  EXPECT_EQ(object.find("br_inst_retired"), std::string::npos);
  EXPECT_LT(object.size(), 8000);
}

}  // namespace
}  // namespace pmucat::test
