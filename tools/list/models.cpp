#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/cli/columns.hpp"
#include "tools/cli/json_members.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

/// `events` have one name.
void add_encodings(std::span<const EventInfo> events, bool with_name, cli::Columns& columns) {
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
  for (const auto& [encoding, models] : rows) {
    std::vector<std::string> cells = {fmt::format("{:#x}", encoding->config[0]), terms_text(*encoding),
                                      fmt::format("{}", fmt::join(models, " "))};
    if (with_name) cells.insert(cells.begin(), events.front().name);
    columns.add(std::move(cells));
  }
}

}  // namespace

std::string terms_text(const Encoding& encoding) {
  std::vector<std::string> terms;
  for (const FieldValue& field : explain(encoding).fields) {
    terms.push_back(fmt::format("{}={:#x}", field.name, field.value));
  }
  return fmt::format("{}", fmt::join(terms, ","));
}

void print_across(std::span<const EventInfo> events, bool with_names) {
  std::vector<std::string> headings = {"CONFIG", "TERMS", "MODELS"};
  if (with_names) headings.insert(headings.begin(), "NAME");
  cli::Columns columns(std::move(headings));
  for (auto first = events.begin(), end = first; first != events.end(); first = end) {
    end = std::find_if(first, events.end(), [&](const EventInfo& event) { return event.name != first->name; });
    add_encodings({first, end}, with_names, columns);
  }
  columns.print();
}

void print_models(std::span<const ModelInfo> models, bool json) {
  cli::Columns columns({"MODEL", "ARCH", "EVENTS", "VERSION", "SOURCE", "OTHER NAMES AND IDS"});
  for (const ModelInfo& model : models) {
    if (json) {
      cli::JsonLine line;
      cli::add_members(line.text("model", model.name), model).print();
      continue;
    }
    std::vector<std::string> words = model.other_names;
    words.insert(words.end(), model.ids.begin(), model.ids.end());
    columns.add({model.name, model.arch, std::to_string(model.events), model.version.empty() ? "-" : model.version,
                 model.source, words.empty() ? "-" : fmt::format("{}", fmt::join(words, " "))});
  }
  columns.print();
}

}  // namespace pmucat::list_tool
