// From a C++ result to its C struct, member by member.
#pragma once

#include <pmucat/fit.h>

#include <limits>

#include "lib/c_api/owned_list.hpp"
#include "lib/members/members.hpp"

namespace pmucat::c_api {

/// The C struct for a result. What it points to is kept in `storage`.
template <typename View>
View view_of(const auto& result, Storage& storage);

// Each of these sets one member, in the form that its C type asks for.

template <typename To, typename From>
  requires(std::is_scalar_v<From> && !std::is_pointer_v<To>)
void set_member(To& to, From from, Storage& /*storage*/) {
  to = static_cast<To>(from);
}

/// No value is NaN or -1.
template <typename To, typename From>
void set_member(To& to, const std::optional<From>& from, Storage& /*storage*/) {
  if constexpr (std::is_floating_point_v<To>) {
    to = from.value_or(std::numeric_limits<To>::quiet_NaN());
  } else {
    to = from ? static_cast<To>(*from) : -1;
  }
}

template <std::size_t size>
void set_member(std::uint64_t (&to)[size], std::span<const std::uint64_t> from, Storage& /*storage*/) {
  std::copy_n(from.begin(), size, to);
}

inline void set_member(const char*& to, std::string_view from, Storage& storage) { to = storage.keep(from); }

/// With spaces between them.
inline void set_member(const char*& to, const std::vector<std::string>& from, Storage& storage) {
  std::string text;
  for (const std::string& word : from) text.append(text.empty() ? "" : " ").append(word);
  to = storage.keep(text);
}

inline void set_member(const char*& to, const std::vector<Note>& from, Storage& storage) {
  to = storage.keep(joined_notes(from, "\n"));
}

inline void set_member(pmucat_event_set& to, const std::vector<std::size_t>& from, Storage& storage) {
  to = {storage.hold(from).data(), from.size()};
}

inline void set_member(const pmucat_event_set*& to, const std::vector<std::vector<std::size_t>>& from,
                       Storage& storage) {
  auto& sets = storage.hold(std::vector<pmucat_event_set>(from.size()));
  for (std::size_t i = 0; i < from.size(); ++i) set_member(sets[i], from[i], storage);
  to = sets.data();
}

/// An array of pointers that ends with NULL.
template <typename View, typename Item>
void set_member(const View* const*& to, const std::vector<Item>& from, Storage& storage) {
  auto& pointers = storage.hold(std::vector<const View*>());
  for (const Item& item : from) {
    if constexpr (std::is_same_v<View, char>) {
      pointers.push_back(storage.keep(item));
    } else {
      pointers.push_back(&storage.hold(view_of<View>(item, storage)));
    }
  }
  pointers.push_back(nullptr);
  to = pointers.data();
}

template <typename View>
View view_of(const auto& result, Storage& storage) {
  View view{};
  for_each_member(result, [&](const char* /*name*/, const auto& value, const auto& member_of) {
    if constexpr (requires { member_of(view); }) set_member(member_of(view), value, storage);
  });
  return view;
}

/// Adds the C struct for a result to a list.
template <typename View>
View& add_view(OwnedList<View>& list, const auto& result) {
  return list.items.emplace_back(view_of<View>(result, list));
}

/// Runs `body`, which returns a Result with a vector, and gives a new List of their C structs, or null.
template <typename List>
List* views_of(pmucat_error* error, const auto& body) noexcept {
  return list_of<List>(error, body, [](List& list, const auto& results) {
    for (const auto& result : results) add_view(list, result);
  });
}

}  // namespace pmucat::c_api
