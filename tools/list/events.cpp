#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cstdint>

#include "tools/cli/columns.hpp"
#include "tools/cli/json_members.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

std::string_view brief_of(const EventInfo& event) { return event.description.substr(0, event.description.find('\n')); }

std::string_view full_text_of(const EventInfo& event) {
  return event.description.substr(std::min(brief_of(event).size() + 1, event.description.size()));
}

std::string description_cell(const EventInfo& event) {
  return event.stands_for.empty() ? std::string(brief_of(event)) : "stands for " + event.stands_for;
}

std::string config_text(const Encoding& encoding) {
  std::string text = fmt::format("config={:#x}", encoding.config[0]);
  for (std::size_t word = 1; word < encoding.config.size(); ++word) {
    if (encoding.config[word] != 0) text += fmt::format(" config{}={:#x}", word, encoding.config[word]);
  }
  return encoding.type ? fmt::format("type={} {}", *encoding.type, text) : text;
}

std::string other_umasks(const Machine& machine, const EventInfo& event) {
  constexpr std::size_t most = 64;
  if (event.model.empty() || event.topic == "portable") return {};
  const std::string family = event.name.substr(0, event.name.find('.')) + '.';
  std::vector<std::string> umasks;
  for (const EventInfo& other : list_events(machine, {.pattern = family + '*', .pmu = event.pmu}).value()) {
    if (other.name != event.name && other.pmu == event.pmu) umasks.push_back(other.name.substr(family.size()));
  }
  if (umasks.size() <= most) return fmt::format("{}", fmt::join(umasks, " "));
  return fmt::format("{} others, which the pattern '{}*' lists", umasks.size(), family);
}

void add_details(cli::Columns& columns, const Machine& machine, const EventInfo& event) {
  columns.add_detail("description", std::string(full_text_of(event)));
  if (event.topic == metric_topic) return columns.add_detail("formula", "pmu-metric shows it, and its events");
  columns.add_detail("encoding", event.encoding ? canonical(*event.encoding) : "none: pmu-encode says why");
  if (!event.encoding) return;
  const Encoding& encoding = *event.encoding;
  columns.add_detail("attr", config_text(encoding));
  columns.add_detail("counters", event.counters);
  columns.add_detail("precise", std::string(event.precise));
  columns.add_detail("errata", std::string(event.errata));
  if (encoding.scale != 1 || !encoding.unit.empty())
    columns.add_detail("unit", fmt::format("{} {}", encoding.scale, encoding.unit));
  if (encoding.suggested_period != 0) columns.add_detail("period", std::to_string(encoding.suggested_period));
  if (encoding.deprecated) columns.add_detail("deprecated", "yes");
  columns.add_detail("umasks", other_umasks(machine, event));
  std::vector<std::string> terms;
  for (const FieldValue& term : list_terms(encoding)) terms.push_back(term.name);
  columns.add_detail("terms", fmt::format("{}", fmt::join(terms, " ")));
}

}  // namespace

void add_encoding(cli::JsonLine& json, const Encoding& encoding) {
  encoding.type ? json.integer("type", *encoding.type) : json.null("type");
  json.hex("config", encoding.config[0]).hex("config1", encoding.config[1]);
  json.hex("config2", encoding.config[2]).hex("config3", encoding.config[3]);
  json.number("scale", encoding.scale).text("unit", encoding.unit).boolean("deprecated", encoding.deprecated);
}

bool is_named(const EventInfo& event, std::string_view pattern) {
  std::string name(pattern);
  if (!event.name.starts_with("portable::")) std::ranges::replace(name, ':', '.');
  return strcasecmp(event.name.c_str(), name.c_str()) == 0;
}

std::size_t print_events(const Machine& machine, std::span<const EventInfo> events, std::string_view pattern) {
  const bool one_name = std::ranges::all_of(events, [&](const auto& event) { return event.name == events[0].name; });
  cli::Columns columns({"NAME", "PMU", "TOPIC", "DESCRIPTION"});
  // The best answers to a search come first, and must not scroll away. Six lines stay for notes and the prompt.
  const std::size_t height = pattern.empty() || is_glob(pattern) ? 0 : cli::terminal_height(stdout);
  const std::size_t most_lines = height == 0 ? SIZE_MAX : height - 6;
  for (const EventInfo& event : events.first(std::min(events.size(), most_lines))) {
    columns.add({event.name, event.pmu, std::string(event.topic), description_cell(event)});
    if (one_name || is_named(event, pattern)) add_details(columns, machine, event);
  }
  return columns.print_at_most(most_lines);
}

void print_events_as_json(std::span<const EventInfo> events) {
  for (const EventInfo& event : events) {
    cli::JsonLine json;
    cli::add_members(json, event);
    if (event.encoding) add_encoding(json, *event.encoding);
    json.print();
  }
}

}  // namespace pmucat::list_tool
