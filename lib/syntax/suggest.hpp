#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmucat::syntax {

/// Keeps the few candidates that are nearest to what the user typed. Case is ignored, and `_`, `-`, `.` and `:` are
/// alike. The time for a candidate is bounded, however long the text.
class Suggester {
 public:
  explicit Suggester(std::string_view typed);

  /// Whether the candidate is near enough to be worth `consider`, for callers with a costlier test of their own.
  [[nodiscard]] bool is_near(std::string_view candidate) const { return cost(candidate) != far; }
  void consider(std::string_view candidate);

  /// Best first.
  [[nodiscard]] std::vector<std::string> best() const;

 private:
  static constexpr std::size_t far = 1'000'000;

  [[nodiscard]] std::size_t cost(std::string_view candidate) const;

  std::string typed_;
  std::vector<std::pair<std::size_t, std::string>> kept_;
};

}  // namespace pmucat::syntax
