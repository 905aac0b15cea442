// Where a driver and the catalogue are known to differ, and why.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <string>

#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {

/// `models` and `names` are extended globs. A name is a PMU and an event or a field: "cpu/slots".
struct KnownDifference {
  const char* models;
  const char* names;
  bool only_on_older_kernels = false;  ///< Before 7.3
};

inline constexpr KnownDifference known_differences[] = {
    // The guest has no TSX, no PEBS and no fourth fixed counter. Its driver hides these aliases, so pmucat refuses
    // them.
    {"kvm-guest", "cpu/@(tx-*|cycles-t|cycles-ct|in_tx*|mem-loads|mem-stores|slots|topdown-*)"},
    // The vendor's name for that counter encodes, since sysfs does not list the counters. It fails when it is opened.
    {"kvm-guest", "cpu/topdown.slots"},
    // The driver takes AnyThread away only from version 5 of the PMU on, and KVM offers version 2.
    {"kvm-guest", "cpu/any"},
    // This follows bit 19 of PERF_CAPABILITIES, which is only assumed to be clear on this model.
    {"arrowlake-h", "cpu_core/metrics_clear"},
    // Linux has no table of this PMU's events, so pmucat has no built-in layout for it.
    {"amdzen6", "amd_df/*"},
    // pmucat refuses these on any machine: the first counts nothing without a value for offcore_rsp, and the table's
    // bits for the others would count something that their names do not say.
    {"@(haswell|skylakex)", "cpu/offcore_response"},
    {"amdzen6", "cpu/@(fp_ret_sse_avx_ops.@(packed|scalar)_half_flops|l2_request_g2.all)"},

    // Linux 6.12 allows only bits 0-37 of Gracemont's offcore registers, so these two fail when they are opened.
    {"alderlake", "cpu_atom/ocr.@(full|partial)_streaming_wr.any_response", true},
    // Linux 6.12 does not have these fields yet, so pmucat refuses them there.
    {"lunarlake", "@(cpu_core/metrics_clear|cpu_atom/acr_mask)", true},
};

inline bool is_known_difference(const std::string& pmu, const std::string& name) {
  const auto matches = [&](const KnownDifference& known) {
    if (known.only_on_older_kernels && !kernel_before(7, 3)) return false;
    return fnmatch(known.models, vm_model().c_str(), FNM_EXTMATCH) == 0 &&
           fnmatch(known.names, (pmu + '/' + name).c_str(), FNM_EXTMATCH) == 0;
  };
  return std::ranges::any_of(known_differences, matches);
}

}  // namespace pmucat::test
