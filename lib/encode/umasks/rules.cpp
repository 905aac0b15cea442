#include "lib/encode/umasks/rules.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "lib/syntax/number.hpp"

namespace pmucat::encode {
namespace {

using UmaskValues = std::vector<std::uint64_t>;

bool has_all_bits(std::uint64_t umask, std::uint64_t bits) { return (umask & bits) == bits; }

std::uint64_t or_of(const UmaskValues& umasks) {
  std::uint64_t all = 0;
  for (const std::uint64_t umask : umasks) all |= umask;
  return all;
}

/// Independent bits and their sums give runs of up to four values: hit=1, miss=2, any=3, and then another bit.
bool has_five_in_a_row(const UmaskValues& sorted) {
  if (sorted.empty()) return false;
  const std::uint64_t step = std::uint64_t{1} << std::countr_zero(or_of(sorted));
  for (std::size_t i = 4; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 4] == 4 * step) return true;
  }
  return false;
}

std::string without_digits(std::string_view name) {
  std::string letters(name);
  std::erase_if(letters, syntax::is_digit);
  return letters;
}

/// Whether one umask is the OR of two others whose names differ from its own only in digits, as bank3 is.
bool has_numbered_names(std::span<const NamedBits> family) {
  for (const NamedBits& sum : family) {
    const std::string letters = without_digits(sum.name);
    if (letters.size() == sum.name.size()) continue;
    std::uint64_t parts = 0;
    for (const NamedBits& part : family) {
      const bool is_part = part.bits != sum.bits && has_all_bits(sum.bits, part.bits);
      if (is_part && without_digits(part.name) == letters) parts |= part.bits;
    }
    if (parts != 0 && parts == sum.bits) return true;
  }
  return false;
}

/// A qualifier is what several umasks add to independent ones. Two are proof enough if it cannot stand alone. If it
/// can, two may be mere sums, such as AMD's remote_cache and far_all, which both have far_cache.
std::uint64_t find_qualifiers(const UmaskValues& umasks, const UmaskValues& smallest) {
  UmaskValues additions;
  for (const std::uint64_t base : smallest) {
    if (std::ranges::any_of(smallest, [&](std::uint64_t other) { return other != base && (other & base) != 0; })) {
      continue;
    }
    for (const std::uint64_t umask : umasks) {
      if (umask != base && has_all_bits(umask, base)) additions.push_back(umask & ~base);
    }
  }
  const std::uint64_t standing_alone = or_of(smallest);
  std::uint64_t qualifiers = 0;
  for (const std::uint64_t addition : additions) {
    if (std::ranges::count(additions, addition) >= ((addition & standing_alone) == 0 ? 2 : 3)) qualifiers |= addition;
  }
  return qualifiers;
}

}  // namespace

UmaskRules::UmaskRules(std::span<const NamedBits> family) {
  for (const NamedBits& umask : family) {
    if (umask.bits != 0) umasks_.push_back(umask.bits);
  }
  std::ranges::sort(umasks_);
  umasks_.erase(std::ranges::unique(umasks_).begin(), umasks_.end());
  for (const std::uint64_t umask : umasks_) {
    const auto is_inside = [&](std::uint64_t smaller) { return has_all_bits(umask, smaller); };
    if (std::ranges::none_of(smallest_, is_inside)) smallest_.push_back(umask);
  }
  qualifiers_ = find_qualifiers(umasks_, smallest_);
  are_numbers_ = has_five_in_a_row(umasks_) || has_numbered_names(family);
}

bool UmaskRules::spans_two_factors(std::uint64_t differing) const {
  // Bits of a smallest umask are separate factors if some other umask has only part of them.
  return std::ranges::any_of(smallest_, [&](std::uint64_t product) {
    const std::uint64_t bits = product & differing;
    const auto has_part = [&](std::uint64_t umask) { return (umask & bits) != 0 && !has_all_bits(umask, bits); };
    return std::popcount(bits) > 1 && std::ranges::any_of(umasks_, has_part);
  });
}

bool UmaskRules::selects_another(std::uint64_t left, std::uint64_t right) const {
  return std::ranges::any_of(umasks_, [&](std::uint64_t other) {
    if (!has_all_bits(left | right, other) || has_all_bits(left, other) || has_all_bits(right, other)) return false;
    std::uint64_t named = (has_all_bits(other, left) ? left : 0) | (has_all_bits(other, right) ? right : 0);
    for (const std::uint64_t part : umasks_) {
      if (has_all_bits(other & left, part) || has_all_bits(other & right, part)) named |= part;
    }
    return named != other;
  });
}

bool UmaskRules::or_is_exact(std::uint64_t left, std::uint64_t right) const {
  // One umask's qualifier would narrow the other as well.
  if (((left & qualifiers_) == 0) != ((right & qualifiers_) == 0)) return false;
  if (has_all_bits(left, right) || has_all_bits(right, left)) return true;
  const std::uint64_t differing = left ^ right;
  if ((differing & qualifiers_) != 0 && (differing & ~qualifiers_) != 0) return false;
  if (selects_another(left, right)) return false;
  // The table's own name for the OR shows that it is a sum, as MCDRAM does for MCDRAM_NEAR and MCDRAM_FAR.
  return std::ranges::binary_search(umasks_, left | right) || !spans_two_factors(differing);
}

bool UmaskRules::or_is_exact(std::vector<std::uint64_t> umasks) const {
  // Qualifiers that are named apart, as in TOR_INSERTS:IRQ:PRQ:MISS, are meant for all the other umasks.
  const auto is_qualifier = [&](std::uint64_t umask) {
    return has_all_bits(qualifiers_, umask) && std::ranges::binary_search(smallest_, umask);
  };
  const auto is_qualified = [&](std::uint64_t umask) { return (umask & qualifiers_) != 0 && !is_qualifier(umask); };
  if (std::ranges::none_of(umasks, is_qualified)) std::erase_if(umasks, is_qualifier);

  // Joins two at a time, so that all four combinations of two requests and two results come out as one.
  std::ranges::sort(umasks);
  UmaskValues apart;
  for (std::uint64_t joined : umasks) {
    const auto joins = [&](std::uint64_t other) { return or_is_exact(joined, other); };
    for (auto other = std::ranges::find_if(apart, joins); other != apart.end();
         other = std::ranges::find_if(apart, joins)) {
      joined |= *other;
      apart.erase(other);
    }
    apart.push_back(joined);
  }
  return apart.size() <= 1;
}

}  // namespace pmucat::encode
