#include "lib/encode/modifiers.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/modifier_table.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using syntax::Word;

constexpr Modifier raw_umask = {"u", Effect::number, "umask"};

/// For each character, the place of the modifier that it is the whole key of.
constexpr auto one_letter_modifiers = [] {
  std::array<std::uint8_t, 256> places{};
  places.fill(std::size(known_modifiers));
  for (std::uint8_t place = 0; const Modifier& modifier : known_modifiers) {
    if (modifier.key[1] == '\0') places[modifier.key[0]] = places[modifier.key[0] - 'a' + 'A'] = place;
    ++place;
  }
  return places;
}();

const Modifier* find_modifier(std::string_view key) {
  const auto has_key = [&](const Modifier& modifier) {
    return !key.empty() && modifier.key[0] == catalog::fold(key[0]) && catalog::same_name(key, modifier.key);
  };
  const Modifier* found = key.size() == 1 ? known_modifiers + one_letter_modifiers[static_cast<unsigned char>(key[0])]
                                          : std::ranges::find_if(known_modifiers, has_key);
  return found != std::end(known_modifiers) ? found : nullptr;
}

/// A modifier of libpfm's or Intel's, and its value as written.
struct ModifierUse {
  const Modifier* modifier = nullptr;
  std::string_view value;
};

/// Intel joins a short key and its value with no `=`: `c1`, `eq1`, `amt1`, `u0x03`.
ModifierUse joined_use_of(const Word& word) {
  const std::size_t length = std::ranges::find_if(word.key, syntax::is_digit) - word.key.begin();
  const Modifier* modifier = word.has_value || length > 3 ? nullptr : find_modifier(word.key.substr(0, length));
  if (modifier == nullptr) return {};
  const std::string_view value = word.key.substr(length);
  if (modifier->flag == Flag::user && syntax::has_hex_prefix(value)) return {&raw_umask, value};
  return modifier->field[0] != '\0' ? ModifierUse{modifier, value} : ModifierUse{};
}

ModifierUse use_of(const Word& word) {
  const Modifier* modifier = find_modifier(word.key);
  return modifier != nullptr ? ModifierUse{modifier, word.value} : joined_use_of(word);
}

[[gnu::cold]] Error no_encoding(const Word& word) {
  return {Code::unknown_term,
          syntax::quoted(word.key) +
              " tells a tool how to sample or sum the event, and has no encoding; leave it out to count the event",
          word.span()};
}

[[gnu::cold]] Error ambiguous_letter(const Word& word) {
  return {Code::conflict,
          "perf and libpfm read " + syntax::quoted(word.key) +
              " differently; write perf's letters as one cluster (:ue) and libpfm's with values (:u:e=1), or choose a "
              "dialect",
          word.span()};
}

[[gnu::cold]] Error missing_word(const Word& word) {
  return {Code::syntax, std::string("expected a umask or a modifier after '") + word.separator + "'", word.span()};
}

[[gnu::cold]] Error fraction(const Word& digits) {
  return {Code::syntax, "a value must be a whole number", {digits.offset - 1U, digits.key.size() + 1}};
}

/// libpfm also takes `y` or `t` for 1, and `n` or `f` for 0. VTune writes `yes` and `no`.
std::string_view without_letter(std::string_view value) {
  if (value.empty() || syntax::is_digit(value.front())) return value;
  if (catalog::lists_name("y t yes", value)) return "1";
  return catalog::lists_name("n f no", value) ? "0" : value;
}

/// For a value that is not empty.
Result<bool> boolean_of(const ModifierUse& use, const Word& word) {
  const auto value = syntax::parse_number(without_letter(use.value), word.span());
  if (!value) return value.error();
  if (*value > 1) return Error{Code::out_of_range, syntax::quoted(use.modifier->key) + " takes 0 or 1", word.span()};
  return *value == 1;
}

/// `setting.turns_off` comes in set for a modifier that asks for nothing when it is 0.
Result<void> add_setting(Setting setting, std::string_view value, Request& request) {
  const Word& word = *setting.word;
  const auto number =
      value.empty() ? std::uint64_t{1} : syntax::parse_number(value, word.has_value ? word.value_span() : word.span());
  if (!number) return number.error();
  setting.value = *number;
  setting.bare = value.empty();
  setting.modifier = true;
  setting.turns_off = setting.turns_off && *number == 0;
  request.settings.push_back(setting);
  // A thread filter does nothing until it is enabled.
  if (setting.field == "filter_tid" && word.key != setting.field)
    request.settings.push_back({.word = &word, .field = "tid_en", .value = 1});
  return {};
}

[[gnu::cold]] Result<void> add_bit_or_number(const Word& word, std::string_view field, const ModifierUse& use,
                                             Request& request) {
  // An uncore filter's 0 is a value, such as core 0.
  const bool turns_off = use.modifier->effect != Effect::uncore_number;
  return add_setting({.word = &word, .field = field, .turns_off = turns_off}, without_letter(use.value), request);
}

Result<void> read_use(const Word& word, const ModifierUse& use, Request& request) {
  const Modifier& modifier = *use.modifier;
  if (modifier.effect == Effect::no_encoding) return no_encoding(word);
  if (modifier.effect == Effect::plain_number) return request.take_number(word);
  if (modifier.effect == Effect::bit_or_number) return add_bit_or_number(word, modifier.field, use, request);
  if (modifier.effect == Effect::uncore_bit || modifier.effect == Effect::uncore_number)
    return add_bit_or_number(word, word.key, use, request);
  if (modifier.effect == Effect::number) {
    const bool libpfms = modifier.description[0] != '\0';
    return add_setting({.word = &word, .field = modifier.field, .part = modifier.part, .turns_off = libpfms}, use.value,
                       request);
  }
  const auto value = use.value.empty() ? true : boolean_of(use, word);
  if (!value) return value.error();
  if (modifier.effect == Effect::precise_bit) {
    if (*value) request.precise = std::max<std::uint64_t>(request.precise.value_or(0), 1);
    return {};
  }
  // AMD's `g=0` only says that the event is not limited to guests. libpfm writes it beside `mg=1`.
  if (!*value && catalog::same_name(modifier.key, "g")) return {};
  if (modifier.effect == Effect::flag) return request.set_flag(modifier.flag, *value, word);
  request.settings.push_back(
      {.word = &word, .field = modifier.field, .value = *value ? 1U : 0U, .modifier = true, .turns_off = !*value});
  return {};
}

Result<void> read_cluster(const Word& word, Request& request) {
  std::uint64_t precise = 0;
  for (const char letter : word.key) {
    if (letter == 'R') return no_encoding(word);
    if (letter == 'p') {
      ++precise;
    } else if (auto done = request.set_flag(std::ranges::find(syntax::letters, letter, &syntax::Letter::letter)->flag,
                                            true, word);
               !done) {
      return done;
    }
  }
  if (precise > 3) return Error{Code::out_of_range, "the precise level takes 0 to 3, so at most 'ppp'", word.span()};
  if (precise == 0) return {};
  if (request.precise.value_or(precise) != precise) {
    return Error{Code::conflict, "the event has two precise levels", word.span()};
  }
  request.precise = precise;
  return {};
}

bool has_colliding_letter(const Word& word) {
  return is_perf_cluster(word) && word.key.find_first_of(colliding_letters) != std::string_view::npos;
}

}  // namespace

bool is_perf_cluster(const Word& word) { return !word.has_value && syntax::is_perf_letters(word.key); }

bool is_modifier(const Word& word) {
  return word.has_value || is_perf_cluster(word) || use_of(word).modifier != nullptr;
}

Dialect dialect_of(const WordList& words) {
  // perf has one cluster after a colon, and only libpfm has values and dots.
  if (std::ranges::any_of(words, [](const Word* word) { return word->has_value || word->separator == '.'; }))
    return Dialect::libpfm;
  if (words.size() == 1 && is_perf_cluster(*words[0])) return Dialect::perf;
  const auto only_libpfms = [](const Word* word) {
    return !is_perf_cluster(*word) && use_of(*word).modifier != nullptr;
  };
  const auto only_perfs = [](const Word* word) { return is_perf_cluster(*word) && use_of(*word).modifier == nullptr; };
  const bool libpfm = std::ranges::any_of(words, only_libpfms) && std::ranges::none_of(words, only_perfs);
  return libpfm ? Dialect::libpfm : Dialect::automatic;
}

Result<void> read_modifier(const Word& word, Dialect dialect, Request& request) {
  if (dialect == Dialect::perf && is_perf_cluster(word)) return read_cluster(word, request);
  if (const ModifierUse use = use_of(word); use.modifier != nullptr) {
    if (dialect == Dialect::automatic && has_colliding_letter(word)) return ambiguous_letter(word);
    return read_use(word, use, request);
  }
  // Only perf runs letters together. In libpfm's spelling, `:ue` could still be meant either way.
  if (dialect == Dialect::libpfm && has_colliding_letter(word)) return ambiguous_letter(word);
  if (is_perf_cluster(word)) return read_cluster(word, request);
  if (word.separator == '.' && !word.has_value && syntax::is_digit(word.key.front())) {
    return fraction(word);
  }
  return add_setting({.word = &word, .field = word.key}, word.value, request);
}

Result<void> read_modifiers(const WordList& words, Dialect dialect, Request& request) {
  for (const Word* word : words) {
    if (word->key.empty()) {
      if (word == words.back() && word->separator == ':') break;
      return missing_word(*word);
    }
    if (auto done = read_modifier(*word, dialect, request); !done) return done;
  }
  return {};
}

[[gnu::cold]] std::optional<std::uint64_t> modifier_value(std::string_view key, const Encoding& encoding) {
  const Modifier* modifier = find_modifier(key);
  if (modifier == nullptr || encoding.source.pmu == nullptr) return std::nullopt;
  if (!encoding.core) {
    // On most uncore PMUs, `c` is another name for `t`.
    if (const auto value = uncore_modifier_value(key == "c" ? "t" : key, encoding)) return value;
  }
  const machine::NamedField* named = encoding.source.pmu->layout().find(modifier->field);
  if (named == nullptr) return std::nullopt;
  return detail::extract({named->field.mask & modifier->part, named->field.word}, encoding.config);
}

std::vector<std::string_view> modifier_names() {
  std::vector<std::string_view> names;
  for (const Modifier& modifier : known_modifiers) {
    const bool on_few_pmus = modifier.effect == Effect::uncore_bit || modifier.effect == Effect::uncore_number;
    if (modifier.effect != Effect::no_encoding && !on_few_pmus) names.emplace_back(modifier.key);
  }
  return names;
}

}  // namespace pmucat::encode
