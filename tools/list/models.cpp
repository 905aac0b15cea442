#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/columns.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {

void print_across(std::span<const EventInfo> events) {
  struct Row {
    const Encoding* encoding;
    std::vector<std::string> models;
  };
  std::vector<Row> rows;
  for (const EventInfo& event : events) {
    if (!event.encoding) continue;
    auto row = std::ranges::find(rows, event.encoding->config, [](const Row& other) { return other.encoding->config; });
    if (row == rows.end()) row = rows.insert(row, {&*event.encoding});
    const bool alone =
        std::ranges::count(events, event.model, &EventInfo::model) == 1 && !event.pmu.starts_with("cpu_");
    row->models.push_back(alone ? std::string(event.model) : fmt::format("{}/{}", event.model, event.pmu));
  }
  cli::Columns columns({"CONFIG", "TERMS", "MODELS"});
  for (const auto& [encoding, models] : rows) {
    const std::string text = canonical(*encoding);
    const std::size_t start = text.find('/') + 1;
    columns.add({fmt::format("{:#x}", encoding->config[0]), text.substr(start, text.rfind('/') - start),
                 fmt::format("{}", fmt::join(models, " "))});
  }
  columns.print();
}

void print_models(std::span<const ModelInfo> models, bool json) {
  cli::Columns columns({"MODEL", "ARCH", "EVENTS", "VERSION", "SOURCE"});
  for (const auto& [name, arch, source, version, events, general_counters, fixed_counters] : models) {
    if (!json) {
      columns.add({name, arch, std::to_string(events), version.empty() ? "-" : version, source});
      continue;
    }
    cli::JsonLine line;
    line.text("model", name).text("arch", arch).integer("events", events).text("version", version);
    line.text("source", source).print();
  }
  columns.print();
}

}  // namespace pmucat::list_tool
