#include "lib/syntax/suggest.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "catalog/name.hpp"

namespace pmucat::syntax {
namespace {

constexpr std::size_t most_kept = 3;
// Costs: a difference in length only breaks ties.
constexpr std::size_t per_edit = 400;
constexpr std::size_t whole_last_part = 200;
constexpr std::size_t substring = 1000;

char loosely(char c) { return c == '_' || c == '-' ? '.' : catalog::fold(c); }

/// Insertions, deletions, changes and swaps of neighbours; more than `limit` if it takes more.
std::size_t edits(std::string_view from, std::string_view to, std::size_t limit) {
  using Row = std::array<std::uint8_t, catalog::max_name_length + 1>;
  std::array<Row, 3> rows;
  std::iota(rows[0].begin(), rows[0].begin() + to.size() + 1, std::uint8_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const Row& above = rows[(i - 1) % 3];
    Row& row = rows[i % 3];
    std::uint8_t least = row[0] = static_cast<std::uint8_t>(i);
    for (std::size_t j = 1; j <= to.size(); ++j) {
      int count = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        count = std::min(count, rows[(i - 2) % 3][j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(count);
      least = std::min(least, row[j]);
    }
    if (least > limit) return least;
  }
  return rows[from.size() % 3][to.size()];
}

}  // namespace

Suggester::Suggester(std::string_view typed) {
  if (typed.size() <= catalog::max_name_length) std::ranges::transform(typed, std::back_inserter(typed_), loosely);
}

std::size_t Suggester::cost(std::string_view candidate) const {
  const std::size_t limit = std::min<std::size_t>((typed_.size() + 3) / 4, 3);
  if (typed_.size() < 2 || candidate.size() > catalog::max_name_length || candidate.size() + limit < typed_.size()) {
    return far;
  }
  std::array<char, catalog::max_name_length> buffer;
  const std::string_view loose(buffer.data(), std::ranges::transform(candidate, buffer.data(), loosely).out);
  const std::size_t extra = std::max(loose.size(), typed_.size()) - std::min(loose.size(), typed_.size());
  if (extra > 0 && loose.ends_with(typed_) && candidate[extra - 1] == '.') return whole_last_part + extra;
  if (const std::size_t count = extra <= limit ? edits(typed_, loose, limit) : far; count <= limit) {
    return count * per_edit + extra;
  }
  return typed_.size() >= 3 && loose.find(typed_) != std::string_view::npos ? substring + extra : far;
}

void Suggester::consider(std::string_view candidate) {
  const std::size_t its_cost = cost(candidate);
  if (its_cost == far) return;
  if (std::ranges::any_of(kept_, [&](const auto& kept) { return catalog::same_name(kept.second, candidate); })) return;
  kept_.emplace(std::ranges::find_if(kept_, [&](const auto& kept) { return kept.first > its_cost; }), its_cost,
                candidate);
  if (kept_.size() > most_kept) kept_.pop_back();
}

std::vector<std::string> Suggester::best() const {
  std::vector<std::string> names;
  for (const auto& [its_cost, name] : kept_) {
    if (its_cost < kept_.front().first + per_edit - catalog::max_name_length) names.push_back(name);
  }
  return names;
}

}  // namespace pmucat::syntax
