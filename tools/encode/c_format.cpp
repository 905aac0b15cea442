// Initialisers for a perf_event_attr. The fields are in the struct's order, so that C++ takes them too.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "tools/encode/formats.hpp"
#include "tools/encode/header_c.hpp"

namespace pmucat::tools {
namespace {

constexpr std::array<std::string_view, 6> fixed_types = {"PERF_TYPE_HARDWARE",   "PERF_TYPE_SOFTWARE",
                                                         "PERF_TYPE_TRACEPOINT", "PERF_TYPE_HW_CACHE",
                                                         "PERF_TYPE_RAW",        "PERF_TYPE_BREAKPOINT"};

/// A type that is not known is left to a variable, so that the code cannot compile until someone supplies it.
std::string type_variable(std::string_view pmu) {
  std::string name = fmt::format("{}_type", pmu);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

bool needs_variable(const Encoding& encoding) { return !encoding.type && !encoding.accepts_raw; }

std::string type_and_config(const Encoding& encoding) {
  const std::uint32_t number = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  std::string type = number < fixed_types.size() ? std::string(fixed_types[number]) : std::to_string(number);
  std::string config = fmt::format("{:#x}", encoding.config[0]);
  if (needs_variable(encoding) && encoding.generic_type) {
    config = fmt::format("(__u64){} << 32 | {}", type_variable(encoding.pmu), config);
  } else if (needs_variable(encoding)) {
    type = type_variable(encoding.pmu);
  }
  return fmt::format("  .type = {},\n  .size = sizeof(struct perf_event_attr),\n  .config = {},\n", type, config);
}

std::string comment(const Encoding& encoding, std::string_view event) {
  std::string text = fmt::format("{} on {}", event.substr(encoding.span.offset, encoding.span.length), encoding.pmu);
  const bool at_boot =
      encoding.generic_type ? encoding.config[0] >> 32 != PERF_TYPE_RAW : encoding.type >= fixed_types.size();
  if (needs_variable(encoding)) {
    text += fmt::format("; read {} from its type file in sysfs", type_variable(encoding.pmu));
  } else if (at_boot) {
    text += ", whose type may change at the next boot";
  }
  return "// " + comment_text(text) + ".\n";
}

/// What the string asks that no field of the attr says, as another comment; empty if nothing.
std::string opener_comment(const Answer& answer, std::size_t index) {
  const Encoding& encoding = answer.encodings[index];
  std::string text = opener_text(encoding, answer.event);
  const bool leads = index + 1 < answer.encodings.size() && answer.encodings[index + 1].leader_index == index;
  if (leads) text += ", leader of a group";
  if (encoding.leader_index != index) text += ", member of the group above (pass its leader as group_fd)";
  return text.empty() ? "" : "// For whoever opens it: " + comment_text(text.substr(2)) + ".\n";
}

}  // namespace

void print_c(const Answer& answer) {
  for (const Encoding& encoding : answer.encodings) {
    std::string text = answer.first && &encoding == answer.encodings.data() ? "" : ",\n";
    text += comment(encoding, answer.event) + opener_comment(answer, &encoding - answer.encodings.data()) + "{\n" +
            type_and_config(encoding);
    const auto add = [&](std::string_view name, std::uint64_t value, bool hex = false) {
      if (value != 0)
        text += hex ? fmt::format("  .{} = {:#x},\n", name, value) : fmt::format("  .{} = {},\n", name, value);
    };
    add(encoding.freq ? "sample_freq" : "sample_period", encoding.sample_period);
    for (const auto& [name, value] : attr_flags(encoding)) add(name, value);
    add("bp_type", encoding.bp_type);
    for (std::size_t word = 1; word < config_names.size(); ++word) add(config_names[word], encoding.config[word], true);
    fmt::print("{}}}\n", text);
  }
}

}  // namespace pmucat::tools
