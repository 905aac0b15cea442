#include <fmt/format.h>
#include <pmucat/explain.hpp>

#include <vector>

#include "tools/encode/formats.hpp"

namespace pmucat::tools {
namespace {

/// Why `rNNN` would count something else; empty if it would not.
std::string obstacle(const Encoding& encoding) {
  if (encoding.core &&
      (encoding.generic_type || encoding.type == PERF_TYPE_HARDWARE || encoding.type == PERF_TYPE_HW_CACHE)) {
    return "the kernel chooses the code of a generic event";
  }
  if (!encoding.accepts_raw)
    return fmt::format("a raw code does not reach {}", encoding.pmu.empty() ? "its PMU" : encoding.pmu);
  for (std::size_t word = 1; word < config_names.size(); ++word) {
    if (encoding.config[word] != 0) return fmt::format("it needs {}={:#x}", config_names[word], encoding.config[word]);
  }
  return "";
}

}  // namespace

Result<void> print_raw(const Answer& answer) {
  std::vector<Encoding> codes(answer.encodings.begin(), answer.encodings.end());
  for (Encoding& code : codes) {
    if (const std::string reason = obstacle(code); !reason.empty()) {
      return Error{Code::unsupported, "the event has no raw code, since " + reason + "; use --format perf", code.span};
    }
    code.type = PERF_TYPE_RAW;
    code.source = {};
  }
  fmt::print("{}\n", canonical(codes));
  return {};
}

}  // namespace pmucat::tools
