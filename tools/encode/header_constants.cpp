// An event's codes as macros, for a program that fills in its own attr on one known model.
#include <fmt/format.h>

#include "tools/encode/header.hpp"
#include "tools/encode/header_c.hpp"

namespace pmucat::tools {

std::string constants_text(const HeaderEvent& event, const std::string& name) {
  if (event.alias) return "\n/* The event above has no constant: its code is read from sysfs. */\n";
  if (event.encodings.front().encoding.generic_type) {
    return "\n/* The event above has no constant: its config holds the type of a PMU. */\n";
  }
  std::string text;
  for (const ModelEncoding& on_model : event.encodings) {
    const Encoding& encoding = on_model.encoding;
    // On a hybrid CPU, a code means something else to the other core type.
    const bool names_pmu = event.encodings.size() > 1 || encoding.pmu.starts_with("cpu_");
    const std::string suffix = names_pmu ? '_' + macro_name(encoding.pmu) : "";
    const auto define = [&](std::string_view field, const std::string& value) {
      text += fmt::format("#define {}_{}{} {}\n", macro_name(name), field, suffix, value);
    };
    const bool is_generic = encoding.type && *encoding.type < PERF_TYPE_RAW && *encoding.type != PERF_TYPE_TRACEPOINT;
    text += is_generic ? "\n/* The kernel's generic code, without the attr's flags. */\n"
                       : fmt::format("\n/* Only for the PMU {} of {}, and without the attr's flags. */\n",
                                     comment_text(encoding.pmu), comment_text(on_model.model));
    if (encoding.type) define("TYPE", std::to_string(*encoding.type));
    define("CONFIG", fmt::format("{:#x}ULL", encoding.config[0]));
    if (encoding.config[1] != 0) define("CONFIG1", fmt::format("{:#x}ULL", encoding.config[1]));
    if (encoding.config[2] != 0) define("CONFIG2", fmt::format("{:#x}ULL", encoding.config[2]));
  }
  return text;
}

}  // namespace pmucat::tools
