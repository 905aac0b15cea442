// A result's members as keys of a line of JSON.
#pragma once

#include "lib/members/members.hpp"
#include "tools/cli/json_line.hpp"

namespace pmucat::cli {

JsonLine& add_members(JsonLine& json, const auto& result);

template <typename Value>
void add_member(JsonLine& json, std::string_view key, const Value& value) {
  if constexpr (std::is_convertible_v<Value, std::string_view>) {
    json.text(key, value);
  } else if constexpr (std::is_same_v<Value, bool>) {
    json.boolean(key, value);
  } else if constexpr (std::is_enum_v<Value>) {
    json.text(key, to_string(value));
  } else if constexpr (std::is_integral_v<Value>) {
    value == added_event ? json.null(key) : json.integer(key, value);
  } else if constexpr (std::ranges::range<Value>) {
    json.begin_array(key);
    for (const auto& item : value) add_member(json, {}, item);
    json.end_array();
  } else {
    add_members(json.begin_object(key), value).end_object();
  }
}

JsonLine& add_members(JsonLine& json, const auto& result) {
  for_each_member(result,
                  [&](const char* key, const auto& value, const auto& /*member_of*/) { add_member(json, key, value); });
  return json;
}

}  // namespace pmucat::cli
