// This is no JSON parser, because perf writes decimal commas in some locales, and those are no JSON.
#include "lib/metric/count_formats.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {

std::size_t json_object_length(std::string_view text) {
  // The limit on depth keeps a file of opening braces from being scanned again for each of its lines.
  constexpr int max_depth = 4;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= max_depth; ++at) {
    const char c = text[at];
    if (in_string && (c == '\n' || c == '\r')) break;
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && c == '{') ++depth;
    if (!in_string && c == '}' && --depth == 0) return at + 1;
  }
  return 0;
}

std::optional<std::string_view> json_member(std::string_view object, std::string_view key) {
  const std::string quoted = '"' + std::string(key) + '"';
  for (std::size_t at = object.find(quoted); at != std::string_view::npos; at = object.find(quoted, at + 1)) {
    std::string_view value = syntax::trimmed(object.substr(at + quoted.size()));
    if (!value.starts_with(':')) continue;
    value = syntax::trimmed(value.substr(1));
    const bool text = value.starts_with('"');
    const std::size_t end = text ? value.find('"', 1) : value.find_first_of("\"}");
    if (end == std::string_view::npos) return std::nullopt;
    if (text) return value.substr(1, end - 1);
    value = syntax::trimmed(value.substr(0, end));
    return syntax::trimmed(value.substr(0, value.size() - (value.ends_with(',') ? 1 : 0)));
  }
  return std::nullopt;
}

std::optional<CountLine> read_json_object(std::string_view object) {
  const auto number = [&](std::string_view key) { return decimal_in(json_member(object, key).value_or("")); };
  const auto event = json_member(object, "event");
  const bool from_perf = json_member(object, "counter-value").has_value();
  if (!event || event->empty() || !(from_perf || json_member(object, "value"))) return std::nullopt;
  CountLine line{.event = std::string(*event),
                 .count = number(from_perf ? "counter-value" : "value"),
                 .unit = std::string(json_member(object, "unit").value_or(""))};
  std::erase(line.event, '\\');  // Some writers of JSON escape each slash
  for (const std::string_view key : {"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread", "cgroup"}) {
    const auto place = json_member(object, key);
    if (place && !place->empty() && place != "null") add_place(line, (key == "cpu" ? "CPU" : "") + std::string(*place));
  }
  line.of_interval = number("interval").has_value();
  line.time = number(from_perf ? "interval" : "time");
  line.running = number(from_perf ? "event-runtime" : "running").value_or(0);
  line.percent = number("pcnt-running").value_or(100);
  line.multiplexed = line.percent < 100 || json_member(object, "scaled") == "true";
  return line;
}

}  // namespace pmucat::metric
