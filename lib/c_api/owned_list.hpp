// A list of C structs, and the strings that they point to.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "lib/c_api/boundary.hpp"

namespace pmucat::c_api {

/// Copies that stay where they are for as long as it lives.
class Storage {
 public:
  const char* keep(std::string_view text) { return text.empty() ? "" : strings_.emplace_back(text).c_str(); }

  template <typename T>
  T& hold(T value) {
    const auto held = std::make_shared<T>(std::move(value));
    objects_.push_back(held);
    return *held;
  }

 private:
  std::deque<std::string> strings_;
  std::vector<std::shared_ptr<void>> objects_;
};

template <typename Item>
struct OwnedList : Storage {
  std::vector<Item> items;
};

template <typename Item>
std::size_t size_of(const OwnedList<Item>* list) {
  return list != nullptr ? list->items.size() : 0;
}

template <typename Item>
const Item* item_at(const OwnedList<Item>* list, std::size_t index) {
  return index < size_of(list) ? &list->items[index] : nullptr;
}

/// Runs `body`, which returns a Result, and gives a new List that `fill` has filled from its value, or null.
template <typename List, typename Body, typename Fill>
List* list_of(pmucat_error* error, const Body& body, const Fill& fill) noexcept {
  std::unique_ptr<List> list;
  const int status = status_of(error, [&]() -> Result<void> {
    auto made = body();
    if (!made) return std::move(made).error();
    list = std::make_unique<List>();
    fill(*list, *made);
    return {};
  });
  return status == PMUCAT_OK ? list.release() : nullptr;
}

}  // namespace pmucat::c_api
