#include "lib/encode/umasks.hpp"

#include <algorithm>

#include "catalog/name.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/names.hpp"
#include "lib/encode/umasks/rules.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using machine::NamedField;
using machine::Pmu;

using Part = UmaskPart;
using Parts = boost::container::small_vector<Part, 4>;

/// Offcore and front-end events have all their groups in `config1`. An uncore filter there only adds to a umask.
bool has_umasks_in_register(const Pmu& pmu, const Part& part) { return pmu.core && part.group.word != 0; }

/// Where a number goes.
detail::Field place_of(const Pmu& pmu, const Part& part) {
  return has_umasks_in_register(pmu, part) ? detail::Field{~std::uint64_t{0}, part.group.word} : umask_field(pmu);
}

/// The event of the family's name, if it can take a number for a umask; else null.
const catalog::Name* event_without_umasks(const Pmu& pmu, std::string_view family) {
  const catalog::Name* itself = pmu.catalog.find(family);
  if (itself == nullptr || !pmu.core || pmu.find(*itself) == nullptr || umask_field(pmu).mask == 0) return nullptr;
  // If it has a umask of its own, libpfm adds the number to that for some events and replaces it for others.
  const auto part = named_part(pmu, *itself, {});
  return part && detail::extract(umask_field(pmu), part->config) == 0 ? itself : nullptr;
}

/// An event without its own umask. Empty if it has no code: Intel's 0 stands for a fixed counter, not for the family.
std::optional<Part> code_of(const Pmu& pmu, const catalog::Name* name) {
  const NamedField* code = pmu.layout().find("event");
  if (code == nullptr || name == nullptr || pmu.find(*name) == nullptr) return std::nullopt;
  auto part = named_part(pmu, *name, {});
  if (!part) return std::nullopt;
  const bool zero_is_event = pmu.core && part->bits_in(umask_field(pmu)) != 0 && !is_pseudo_code(pmu, part->config[0]);
  if (detail::extract(code->field, part->config) == 0 && !zero_is_event) return std::nullopt;
  part->config = {part->config[0] &
                  (code->field.mask | (has_umasks_in_register(pmu, *part) ? umask_field(pmu).mask : 0))};
  part->fields = pmu.layout().bit_of(*code);
  return *part;
}

/// An event whose code stands for all of `names`; null if they do not share one.
const catalog::Name* find_typical(const Pmu& pmu, std::span<const catalog::Name> names) {
  const catalog::Name* first = nullptr;
  detail::Config shared{};
  bool differ = false;
  for (const catalog::Name& name : names) {
    const auto part = code_of(pmu, &name);
    if (!part) continue;
    // Only the names that libpfm has too say that the family's umasks are in `config1`.
    if (has_umasks_in_register(pmu, *part)) return &name;
    if (first == nullptr) {
      first = &name;
      shared = part->config;
    }
    differ |= part->config != shared;
  }
  return differ ? nullptr : first;
}

/// What the family's events have in common, to go with umasks that are all numbers.
Result<Part> shared_part(const Pmu& pmu, const syntax::Word& family) {
  const auto names = names_in_family(pmu, family.key);
  const catalog::Name* typical = has_family(pmu, family.key) ? pmu.search_once({names.data(), typical_member, 0},
                                                                               [&] { return find_typical(pmu, names); })
                                                             : event_without_umasks(pmu, family.key);
  if (const auto part = code_of(pmu, typical)) return *part;
  return Error{
      Code::conflict,
      "the events of " + syntax::quoted(family.key) + " do not share one code; name one of them before the number",
      family.span()};
}

/// `event` with a number in place of its umask.
Result<Part> number_part(const Pmu& pmu, const syntax::Word& word, const Part& event) {
  const auto value = syntax::parse_number(word.key, word.span());
  if (!value) return value.error();
  Part part{.config = event.config, .group = place_of(pmu, event)};
  if (!detail::deposit(part.group, *value, part.config)) {
    return Error{Code::out_of_range,
                 "umask of " + pmu.name + " takes 0 to " + syntax::hex(detail::max_value(part.group)), word.span()};
  }
  const NamedField* named = pmu.layout().find("umask");
  if (named != nullptr) part.fields = pmu.layout().bit_of(*named);
  return part;
}

bool has_no_bits(const Part& part) { return part.bits_in(part.group) == 0; }

/// Whether the two are the same outside `place` and their groups. A group in `config1` stands for that whole word.
bool differ_only_in_umasks(detail::Field place, bool with_groups, const Part& left, const Part& right) {
  detail::Config free{};
  free[place.word] = place.mask;
  for (const detail::Field& group : {left.group, right.group}) {
    if (with_groups) free[group.word] |= group.word == 0 ? group.mask : ~std::uint64_t{0};
  }
  for (std::size_t word = 0; word < free.size(); ++word) {
    if (((left.config[word] ^ right.config[word]) & ~free[word]) != 0) return false;
  }
  return true;
}

/// Whether the umasks differ in bits that are a number on every Intel PMU of their kind.
bool are_numbers(const Pmu& pmu, const Part& left, const Part& right) {
  // The number of a fixed or free-running counter.
  if (is_pseudo_code(pmu, left.config[0])) return true;
  // Above the first byte, the umask of Intel's uncore holds opcodes. libpfm's own names have groups to say so.
  const std::uint64_t extension = left.libpfm_only || right.libpfm_only ? 0 : umask_field(pmu).mask >> 32 << 32;
  return pmu.name.starts_with("uncore") && ((left.config[0] ^ right.config[0]) & extension) != 0;
}

/// libpfm's refusals hold for its own names. The vendor's must differ in the umask alone.
Result<void> check_pair(const Pmu& pmu, const Part& earlier, const Part& next) {
  if (earlier.config == next.config) return {};
  const auto refuse = [&](const char* reason) {
    return Error{Code::conflict,
                 syntax::quoted(next.word->key) + " and " + syntax::quoted(earlier.word->key) + reason +
                     ", so they cannot be one event; count them as separate events",
                 next.word->span()};
  };
  const bool named = earlier.name != nullptr && next.name != nullptr;
  const bool libpfms = earlier.libpfm_only || next.libpfm_only;
  const detail::Field place = named && !libpfms ? umask_field(pmu) : place_of(pmu, earlier);
  if ((pmu.core && next.group.word != place.word) || !differ_only_in_umasks(place, libpfms, earlier, next)) {
    return refuse(" differ in more than the umask");
  }
  const bool excluded = overlap(earlier.excludes, next.group) || overlap(next.excludes, earlier.group);
  if ((named && libpfms && excluded) || are_numbers(pmu, earlier, next)) return refuse(" exclude each other");
  const auto hides = [](const Part& mask, const Part& zero) {
    return has_no_bits(zero) && overlap(mask.group, zero.group) && mask.bits_in(zero.group) != 0;
  };
  if (hides(earlier, next) || hides(next, earlier)) {
    return refuse(" are 0 and another mask, and the 0 would vanish");
  }
  return {};
}

Result<void> add_parts(const Pmu& pmu, std::span<const Umask> umasks, const Part& event, Parts& parts) {
  for (const Umask& umask : umasks) {
    auto part =
        umask.name != nullptr ? named_part(pmu, *umask.name, umask.word->span()) : number_part(pmu, *umask.word, event);
    if (!part) return std::move(part).error();
    part->word = umask.word;
    const auto is_repeated = [&](const Part& earlier) {
      return earlier.name == nullptr && earlier.config == part->config;
    };
    if (umask.name == nullptr && std::ranges::any_of(parts, is_repeated)) continue;
    if (parts.size() == most_umasks) return too_many_umasks(umask.word->span());
    for (const Part& earlier : parts) {
      if (auto done = check_pair(pmu, earlier, *part); !done) return done;
    }
    parts.push_back(*part);
  }
  return {};
}

/// ORs the umasks of each group. A group that none is from keeps the default that it has beside the highest group:
/// an offcore request alone takes any response and no snoop bits, while a supplier brings all of those.
detail::Config combine(const Parts& parts) {
  const Part& highest = *std::ranges::max_element(
      parts, {}, [](const Part& part) { return std::pair(part.group.word, part.group.mask); });
  detail::Config config = highest.config;
  for (const Part& part : parts) config[part.group.word] &= ~part.group.mask;
  for (const Part& part : parts) config[part.group.word] |= part.bits_in(part.group);
  return config;
}

/// libpfm's opcodes each come with the umask of the queue that has them. Beside other queues alone, they match nothing.
Result<void> check_opcodes(const Pmu& pmu, const Parts& parts, const detail::Config& config) {
  for (const Part& part : parts) {
    if (pmu.core || !part.libpfm_only || part.group.word == 0) continue;
    const bool is_opcode = pmu.catalog.text_of(*part.name).find(".opc") != std::string_view::npos;
    const std::uint64_t queue = part.bits_in(umask_field(pmu));
    if (!is_opcode || queue == 0 || (queue & config[0]) != 0) continue;
    return Error{Code::conflict,
                 syntax::quoted(part.word->key) + " is an opcode of the requests with umask " +
                     syntax::hex(detail::extract(umask_field(pmu), part.config)) +
                     ", which the other umasks leave out; add that one, or leave them out",
                 part.word->span()};
  }
  return {};
}

}  // namespace

Error too_many_umasks(Span span) {
  return {Code::too_long, "an event has at most " + std::to_string(most_umasks) + " different umasks", span};
}

bool has_umasks(const Pmu& pmu, std::string_view family, std::span<const Umask> umasks) {
  bool named = false;
  for (const Umask& umask : umasks) {
    if (umask.name != nullptr && pmu.find(*umask.name) == nullptr) return false;
    named |= umask.name != nullptr;
  }
  return named || has_family(pmu, family) || event_without_umasks(pmu, family) != nullptr;
}

Result<void> emit_umasks(const Pmu& pmu, const Resolved& resolved, const Settings& settings, Span span,
                         Encoding& encoding) {
  const syntax::Word& family = resolved.event.chain[0];
  const std::span<const Umask> umasks(resolved.umasks.data(), resolved.umasks.size());
  const auto first = std::ranges::find_if(umasks, [](const Umask& umask) { return umask.name != nullptr; });
  const auto event = first != umasks.end() ? named_part(pmu, *first->name, family.span()) : shared_part(pmu, family);
  if (!event) return event.error();
  Parts parts;
  if (auto done = add_parts(pmu, umasks, *event, parts); !done) return done;
  if (auto done = check_umask_sums(pmu, family.key, {parts.data(), parts.size()}); !done) return done;
  encoding.config = combine(parts);
  if (auto done = check_opcodes(pmu, parts, encoding.config); !done) return done;
  encoding.source.fields |= event->fields;
  for (const Part& part : parts) encoding.source.fields |= part.fields;

  const machine::PmuEvent named = in_table(pmu, *event->name);
  auto done = first != umasks.end() ? finish_event(named, settings, span, encoding)
                                    : finish_as_name(named, family.key, settings, span, encoding);
  for (const Part& part : parts) {
    if (!done) break;
    done = part.name != nullptr ? check_filters(in_table(pmu, *part.name), span, encoding)
                                : check_filters_of_number(pmu, family.key, part, span, encoding);
  }
  return done;
}

}  // namespace pmucat::encode
