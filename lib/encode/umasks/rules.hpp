// Works out from a family's umasks which of them can be ORed. No table states it, but the pattern of the bits shows it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lib/encode/request.hpp"
#include "lib/encode/umasks/part.hpp"

namespace pmucat::encode {

struct NamedBits {
  std::string_view name;
  std::uint64_t bits = 0;
};

/// A family's umasks are independent bits, unless they show one of these patterns:
///
///     numbers     bank1=0x1, bank2=0x2, bank3=0x3
///     products    read_miss=0x21, rfo_miss=0x22, read_hit=0xc1, rfo_hit=0xc2
///     qualifiers  l1_miss=0x1, wcb_full=0x2, l1_miss_at_ret=0x81, wcb_full_at_ret=0x82
class UmaskRules {
 public:
  /// `family` has each umask that the table lists for one event code.
  explicit UmaskRules(std::span<const NamedBits> family);

  [[nodiscard]] bool are_numbers() const { return are_numbers_; }

  /// Whether the OR of `umasks` selects what they select and nothing else. It takes them to be no numbers.
  [[nodiscard]] bool or_is_exact(std::vector<std::uint64_t> umasks) const;

 private:
  [[nodiscard]] bool or_is_exact(std::uint64_t left, std::uint64_t right) const;

  /// Umasks that differ in two factors, such as the request and the result, select the other two combinations too.
  [[nodiscard]] bool spans_two_factors(std::uint64_t differing) const;

  /// Whether the OR holds a umask of the family that is no sum of parts of the two.
  [[nodiscard]] bool selects_another(std::uint64_t left, std::uint64_t right) const;

  std::vector<std::uint64_t> umasks_;    ///< Sorted, each once, and without 0
  std::vector<std::uint64_t> smallest_;  ///< Those that contain no other
  std::uint64_t qualifiers_ = 0;         ///< Bits that narrow what the other bits select
  bool are_numbers_ = false;
};

// A umask that is given as a number gets the filters and the checks of the name that has the same bits.

/// `finish_event` for an encoding whose umasks are all numbers. `typical` is any event of the family with its code.
Result<void> finish_as_name(const machine::PmuEvent& typical, std::string_view family, const Settings& settings,
                            Span span, Encoding& encoding);

/// `check_filters` for each of the family's umasks that the number includes.
Result<void> check_filters_of_number(const machine::Pmu& pmu, std::string_view family, const UmaskPart& number,
                                     Span span, const Encoding& encoding);

// Refuses umasks whose OR would count something other than what they name.

/// `parts` are the string's umasks, which differ in nothing but their groups. Those of one group are ORed, and are
/// checked against the family's other umasks. Groups multiply, as libpfm means them to.
Result<void> check_umask_sums(const machine::Pmu& pmu, std::string_view family, std::span<const UmaskPart> parts);

}  // namespace pmucat::encode
