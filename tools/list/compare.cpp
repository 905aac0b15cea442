#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "tools/cli/columns.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

/// The core type, and the name. A hybrid CPU's big cores answer to the only core type of any other CPU.
using Key = std::pair<std::string, std::string>;

Key key_of(const EventInfo& event) {
  const bool small_core = event.pmu.starts_with("cpu_") && event.pmu != "cpu_core";
  return {small_core ? event.pmu : "", event.name};
}

/// A name may be on several PMUs that are no cores. Each is then an event of its own.
std::multimap<Key, const EventInfo*> by_key(std::span<const EventInfo> events) {
  std::multimap<Key, const EventInfo*> index;
  for (const EventInfo& event : events) index.emplace(key_of(event), &event);
  return index;
}

bool is_reencoded(const EventInfo& before, const EventInfo& after) {
  // The kernel gives a generic event its code.
  if (before.model.empty() || after.model.empty() || !before.encoding || !after.encoding) return false;
  return before.encoding->config != after.encoding->config || (!before.encoding->core && before.pmu != after.pmu);
}

std::string_view kind_of(const Change& change) {
  return change.before == nullptr ? "added" : change.after == nullptr ? "dropped" : "re-encoded";
}

std::string code_of(const EventInfo& event) {
  return event.model.empty() || !event.encoding ? "" : terms_text(*event.encoding);
}

void print_as_json(const Change& change) {
  cli::JsonLine json;
  json.text("name", change.event().name).text("change", kind_of(change));
  for (const auto& [key, event] : {std::pair("old", change.before), std::pair("new", change.after)}) {
    if (event == nullptr) {
      json.null(key);
      continue;
    }
    json.begin_object(key).text("pmu", event->pmu).text("model", event->model);
    if (event->encoding) add_encoding(json.text("canonical", canonical(*event->encoding)), *event->encoding);
    json.end_object();
  }
  json.print();
}

}  // namespace

std::vector<Change> changes_between(std::span<const EventInfo> before, std::span<const EventInfo> after) {
  std::vector<Change> changes;
  auto unpaired = by_key(before);
  for (const EventInfo& event : after) {
    const auto [first, end] = unpaired.equal_range(key_of(event));
    auto old = std::find_if(first, end, [&](const auto& item) { return item.second->pmu == event.pmu; });
    if (old == end) old = first;
    if (old == end) {
      changes.push_back({nullptr, &event});
      continue;
    }
    if (is_reencoded(*old->second, event)) changes.push_back({old->second, &event});
    unpaired.erase(old);
  }
  for (const auto& [key, event] : unpaired) changes.push_back({event, nullptr});
  // A changed code misleads in silence, so those come first.
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tuple(change.before == nullptr, change.after == nullptr, std::string_view(change.event().name),
                      std::string_view(change.event().pmu));
  });
  return changes;
}

void keep_changes_to(std::span<const EventInfo> events, std::vector<Change>& changes) {
  std::set<Key> wanted;
  for (const EventInfo& event : events) wanted.emplace(event.pmu, event.name);
  const auto is_wanted = [&](const EventInfo* event) {
    return event != nullptr && wanted.contains({event->pmu, event->name});
  };
  std::erase_if(changes, [&](const Change& change) { return !is_wanted(change.before) && !is_wanted(change.after); });
}

void print_changes(std::span<const Change> changes, bool json) {
  if (json) return (void)std::ranges::for_each(changes, print_as_json);
  cli::Columns columns({"NAME", "CHANGE", "PMU", "TERMS"});
  for (const Change& change : changes) {
    const EventInfo& event = change.event();
    std::string pmu = event.pmu;
    std::string terms = code_of(event);
    if (change.before != nullptr && change.after != nullptr) {
      terms = fmt::format("{} -> {}", code_of(*change.before), terms);
      if (!event.encoding->core && change.before->pmu != pmu) pmu = fmt::format("{} -> {}", change.before->pmu, pmu);
    }
    columns.add({event.name, std::string(kind_of(change)), pmu, terms});
  }
  columns.print();
}

std::string summary_of(std::span<const Change> changes) {
  const auto count = [&](std::string_view kind) { return std::ranges::count(changes, kind, kind_of); };
  return fmt::format("{} re-encoded, {} dropped, {} added", count("re-encoded"), count("dropped"), count("added"));
}

}  // namespace pmucat::list_tool
