#include <algorithm>

#include "lib/encode/umasks/rules.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// Umasks of a string that are ORed into the same bits.
struct Sum {
  detail::Field group;
  std::vector<const UmaskPart*> parts;
  bool has_number = false;
};

/// A number may fill the whole register. This gives the groups that it does set.
detail::Field groups_of_number(const UmaskPart& number, std::span<const UmaskPart> family) {
  detail::Field groups{number.bits_in(number.group), number.group.word};
  for (const UmaskPart& other : family) {
    if (other.group.word == groups.word && number.bits_in(other.group) != 0) groups.mask |= other.group.mask;
  }
  return groups;
}

/// One sum for each group of the names. A number joins all the groups in which it has bits.
std::vector<Sum> sums_of(std::span<const UmaskPart> parts, std::span<const UmaskPart> family) {
  std::vector<Sum> sums;
  for (const UmaskPart& part : parts) {
    const bool number = part.name == nullptr;
    Sum sum{number ? groups_of_number(part, family) : part.group, {}, number};
    for (auto other = sums.begin(); other != sums.end();) {
      const bool any_number = sum.has_number || other->has_number;
      if (any_number ? !overlap(other->group, sum.group) : other->group != sum.group) {
        ++other;
        continue;
      }
      sum.group.mask |= other->group.mask;
      sum.has_number = any_number;
      sum.parts.insert(sum.parts.end(), other->parts.begin(), other->parts.end());
      other = sums.erase(other);
    }
    sum.parts.push_back(&part);
    sums.push_back(std::move(sum));
  }
  return sums;
}

/// Whether the data says that `bits` cannot be ORed. Bits that the vendor has no name for follow the rest of the
/// family.
bool is_marked(std::uint64_t bits, detail::Field group, std::span<const UmaskPart> family) {
  bool named = false;
  for (const UmaskPart& other : family) {
    if (other.libpfm_only || other.bits_in(group) != bits) continue;
    if (other.enumerated) return true;
    named = true;
  }
  return !named && std::ranges::any_of(family, &UmaskPart::enumerated);
}

Error inexact_sum(const Sum& sum, const char* reason, std::string_view way_out) {
  std::vector<std::string> words;
  words.reserve(sum.parts.size());
  for (const UmaskPart* part : sum.parts) words.push_back(syntax::quoted(part->word->key));
  return {Code::conflict, syntax::listed(words) + reason + "; count them as separate events" + std::string(way_out),
          sum.parts.back()->word->span()};
}

Result<void> check_sum(const machine::Pmu& pmu, std::string_view family_name, const Sum& sum,
                       std::span<const UmaskPart> whole_family) {
  std::vector<std::uint64_t> umasks;
  detail::Config ored{};
  for (const UmaskPart* part : sum.parts) {
    umasks.push_back(part->bits_in(sum.group));
    ored[sum.group.word] |= umasks.back();
  }
  if (std::ranges::all_of(umasks, [&](std::uint64_t bits) { return bits == umasks.front(); })) return {};

  std::vector<UmaskPart> family;
  std::vector<NamedBits> named_bits;
  for (const UmaskPart& other : whole_family) {
    if (sum.has_number ? !overlap(other.group, sum.group) : other.group != sum.group) continue;
    family.push_back(other);
    named_bits.push_back({pmu.catalog.text_of(*other.name), other.bits_in(sum.group)});
  }
  const UmaskRules rules(named_bits);
  const auto marked = [&](std::uint64_t bits) { return is_marked(bits, sum.group, family); };
  const bool are_numbers = rules.are_numbers() || std::ranges::any_of(umasks, marked);
  if (!are_numbers && rules.or_is_exact(umasks)) return {};

  std::string way_out;
  if (sum.group == umask_field(pmu)) {
    way_out = ", or write " + std::string(family_name) + ':' + syntax::hex(detail::extract(sum.group, ored)) +
              " if you mean that umask";
  }
  return inexact_sum(sum,
                     are_numbers ? " are not independent bits, so their OR would count something else"
                                 : " are combinations of conditions, so their OR would not count just these",
                     way_out);
}

}  // namespace

Result<void> check_umask_sums(const machine::Pmu& pmu, std::string_view family, std::span<const UmaskPart> parts) {
  // An offcore request with a response is common, and needs no look at the rest of the family.
  const auto shares_bits = [&](const UmaskPart& part) {
    return std::ranges::count_if(parts, [&](const UmaskPart& other) { return overlap(part.group, other.group); }) > 1;
  };
  if (std::ranges::none_of(parts, shares_bits)) return {};
  const std::vector<UmaskPart> whole_family = family_parts(pmu, family, parts.front().config);
  for (const Sum& sum : sums_of(parts, whole_family)) {
    if (auto done = check_sum(pmu, family, sum, whole_family); !done) return done;
  }
  return {};
}

}  // namespace pmucat::encode
