// A C struct with the members `count` and `items`, and the memory that it points to.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "lib/c_api/boundary.hpp"

namespace pmucat::c_api {

template <typename Head, typename Item>
class OwnedList : public Head {
 public:
  OwnedList() : Head{} {}

  /// A copy that lives as long as the list.
  const char* keep(std::string_view text) { return strings_.emplace_back(text).c_str(); }

  void add(const Item& item) {
    pointers_.push_back(&items_.emplace_back(item));
    this->items = pointers_.data();
    this->count = pointers_.size();
  }

  /// Runs `body`, which returns a Result, and gives a new list that `fill` has filled from its value, or null.
  template <typename Body, typename Fill>
  static Head* make(pmucat_error* error, const Body& body, const Fill& fill) noexcept {
    Head* head = nullptr;
    status_of(error, [&]() -> Result<void> {
      auto made = body();
      if (!made) return std::move(made).error();
      auto list = std::make_unique<OwnedList>();
      fill(*list, *made);
      head = list.release();
      return {};
    });
    return head;
  }

  static void free(Head* head) { delete static_cast<OwnedList*>(head); }

 private:
  std::deque<std::string> strings_;
  std::deque<Item> items_;
  std::vector<const Item*> pointers_;
};

}  // namespace pmucat::c_api
