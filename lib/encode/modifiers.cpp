#include "lib/encode/modifiers.hpp"

#include <algorithm>
#include <array>

#include "catalog/name.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

using syntax::Word;

enum class Kind : std::uint8_t {
  flag,            ///< Turns a Flag on or off
  bit,             ///< Sets a field of one bit
  number,          ///< Sets a wider field
  extra_register,  ///< The same, for a register that only some core events use
  plain_number,    ///< For `Request::take_number`
  no_encoding,
};

struct Modifier {
  char key[16];
  Kind kind;
  char field[12] = "";
  Flag flag{};
  std::uint64_t part = ~std::uint64_t{0};
};

constexpr Modifier modifiers[] = {
    // libpfm's
    {"u", Kind::flag, "", user},
    {"k", Kind::flag, "", kernel},
    {"h", Kind::flag, "", hypervisor},
    {"c", Kind::number, "cmask"},
    {"e", Kind::bit, "edge"},
    {"i", Kind::bit, "inv"},
    {"t", Kind::bit, "any"},
    {"g", Kind::flag, "", guest},
    {"mg", Kind::flag, "", guest},
    {"mh", Kind::flag, "", host},
    {"excl", Kind::flag, "", exclusive},
    {"pinned", Kind::flag, "", pinned},
    {"intx", Kind::bit, "in_tx"},
    {"intxcp", Kind::bit, "in_tx_cp"},
    {"ldlat", Kind::extra_register, "ldlat"},
    {"fe_thres", Kind::extra_register, "frontend", {}, 0xfff00},
    {"period", Kind::plain_number},
    {"freq", Kind::plain_number},
    {"precise", Kind::plain_number},
    {"cpu", Kind::plain_number},
    // Intel's
    {"sup", Kind::flag, "", kernel},
    {"user", Kind::flag, "", user},
    {"eq", Kind::bit, "eq"},
    {"ocr_msr_val", Kind::extra_register, "offcore_rsp"},
    {"opc", Kind::number, "filter_opc"},
    {"tid", Kind::number, "filter_tid"},
    {"filter1", Kind::number, "config1", {}, 0xffff'ffff'0000'0000},
    {"perf_metrics", Kind::no_encoding},
    {"retire_latency", Kind::no_encoding},
    {"percore", Kind::no_encoding},
    {"one_unit", Kind::no_encoding},
};

constexpr std::string_view perf_letters = "ukhHGIDePSWb";  // In the order of Flag
constexpr Modifier raw_umask = {"u", Kind::number, "umask"};

const Modifier* find_modifier(std::string_view key) {
  if (key.empty()) return nullptr;
  const char initial = catalog::fold(key.front());
  for (const Modifier& modifier : modifiers) {
    if (modifier.key[0] != initial) continue;
    if (key.size() == 1 ? modifier.key[1] == '\0' : catalog::same_name(key, modifier.key)) return &modifier;
  }
  return nullptr;
}

/// A modifier and its value as written, which Intel joins with no `=`: `c1`, `e1`, `eq1`, `u0x03`.
struct Use {
  const Modifier* modifier = nullptr;
  std::string_view value;
};

Use use_of(const Word& word) {
  if (const Modifier* modifier = find_modifier(word.key)) return {modifier, word.value};
  const std::size_t letters = std::ranges::find_if(word.key, syntax::is_digit) - word.key.begin();
  const Modifier* modifier = word.has_value || letters > 2 ? nullptr : find_modifier(word.key.substr(0, letters));
  const std::string_view value = word.key.substr(letters);
  if (modifier != nullptr && modifier->flag == user && syntax::has_hex_prefix(value)) return {&raw_umask, value};
  return modifier != nullptr && modifier->kind != Kind::flag ? Use{modifier, value} : Use{};
}

Error no_encoding(const Word& word) {
  return {Code::unknown_term,
          syntax::quoted(word.key) +
              " tells a tool how to sample or sum the event, and has no encoding; leave it out to count the event",
          word.span()};
}

Result<bool> boolean_of(const Use& use, const Word& word) {
  if (use.value.empty()) return true;
  if (use.value.size() == 1) {
    const char letter = catalog::fold(use.value.front());
    if (letter == 'y' || letter == 't' || letter == 'n' || letter == 'f') return letter == 'y' || letter == 't';
  }
  const auto value = syntax::parse_number(use.value, word.span());
  if (!value) return value.error();
  if (*value > 1) return Error{Code::out_of_range, syntax::quoted(use.modifier->key) + " takes 0 or 1", word.span()};
  return *value == 1;
}

Result<void> add_setting(Setting setting, std::string_view value, Request& request) {
  const Word& word = *setting.word;
  const auto number =
      value.empty() ? std::uint64_t{1} : syntax::parse_number(value, word.has_value ? word.value_span() : word.span());
  if (!number) return number.error();
  setting.value = *number;
  setting.bare = value.empty();
  setting.modifier = true;
  request.settings.push_back(setting);
  // A thread filter does nothing until it is enabled.
  if (setting.field == "filter_tid" && word.key != setting.field)
    request.settings.push_back({.word = &word, .field = "tid_en", .value = 1});
  return {};
}

Result<void> read_modifier(const Word& word, const Use& use, Request& request) {
  const Modifier& modifier = *use.modifier;
  if (modifier.kind == Kind::no_encoding) return no_encoding(word);
  if (const bool extra = modifier.kind == Kind::extra_register; extra || modifier.kind == Kind::number) {
    return add_setting({.word = &word, .field = modifier.field, .part = modifier.part, .extra_register = extra},
                       use.value, request);
  }
  if (modifier.kind == Kind::plain_number) {
    const auto taken = request.take_number(word);
    return taken ? Result<void>() : taken.error();
  }
  const auto value = boolean_of(use, word);
  if (!value) return value.error();
  if (modifier.kind == Kind::flag) return request.set_flag(modifier.flag, *value, word);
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
    } else if (auto done = request.set_flag(static_cast<Flag>(1 << perf_letters.find(letter)), true, word); !done) {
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

/// One cluster is perf's. Several words are libpfm's if one of them is, and none is perf's alone.
Dialect guess_dialect(const WordList& words) {
  if (words.size() == 1 && words[0]->separator != '.' && is_perf_cluster(*words[0])) return Dialect::perf;
  if (std::ranges::any_of(words, [](const Word* word) { return word->has_value || word->separator == '.'; }))
    return Dialect::libpfm;
  bool libpfm_only = false;
  bool perf_only = false;
  for (const Word* word : words) {
    const bool perf = is_perf_cluster(*word);
    const bool libpfm = use_of(*word).modifier != nullptr;
    libpfm_only |= libpfm && !perf;
    perf_only |= perf && !libpfm;
  }
  return libpfm_only && !perf_only ? Dialect::libpfm : Dialect::automatic;
}

Error ambiguous_letter(const Word& word) {
  return {Code::conflict,
          "perf and libpfm read " + syntax::quoted(word.key) +
              " differently; write perf's letters as one cluster (:ue) and libpfm's with values (:u:e=1), or choose a "
              "dialect",
          word.span()};
}

Result<void> read_word(const Word& word, Dialect dialect, Request& request) {
  const bool cluster = is_perf_cluster(word);
  if (cluster && dialect == Dialect::perf) return read_cluster(word, request);
  const Use use = use_of(word);
  if (cluster && word.key.find_first_of(colliding_letters) != std::string_view::npos) {
    // A longer cluster can only be perf's, unless the event says that it is not.
    if ((use.modifier != nullptr) == (dialect == Dialect::automatic)) return ambiguous_letter(word);
  }
  if (use.modifier != nullptr) return read_modifier(word, use, request);
  if (cluster) return read_cluster(word, request);
  if (word.separator == '.' && !word.has_value && syntax::is_digit(word.key.front())) {
    return Error{Code::syntax, "a value must be a whole number", {word.offset - 1U, word.key.size() + 1}};
  }
  return add_setting({.word = &word, .field = word.key}, word.value, request);
}

}  // namespace

bool is_perf_cluster(const Word& word) {
  static constexpr auto letters = [] {
    std::array<bool, 256> set{};
    for (const char letter : perf_letters) set[letter] = true;
    set['p'] = set['R'] = true;
    return set;
  }();
  return !word.has_value && !word.key.empty() &&
         std::ranges::all_of(word.key, [](unsigned char letter) { return letters[letter]; });
}

bool is_modifier(const Word& word) {
  return word.has_value || is_perf_cluster(word) || use_of(word).modifier != nullptr;
}

Result<void> read_modifiers(const WordList& words, Dialect dialect, Request& request) {
  if (words.empty()) return {};
  if (dialect == Dialect::automatic) dialect = guess_dialect(words);
  for (const Word* word : words) {
    if (word->key.empty()) {
      if (word == words.back() && word->separator == ':') break;
      return Error{Code::syntax, std::string("expected a umask or a modifier after '") + word->separator + "'",
                   word->span()};
    }
    if (auto done = read_word(*word, dialect, request); !done) return done;
  }
  return {};
}

Result<void> read_modifiers(syntax::Words words, Dialect dialect, Request& request) {
  if (words.empty()) return {};
  WordList list;
  for (const Word& word : words) list.push_back(&word);
  return read_modifiers(list, dialect, request);
}

Result<void> read_suffix(syntax::Words words, Dialect dialect, Request& request) {
  return read_modifiers(words, words.size() == 1 && words[0].separator == '\0' ? Dialect::perf : dialect, request);
}

std::vector<std::string_view> modifier_names() {
  std::vector<std::string_view> names;
  for (const Modifier& modifier : modifiers) {
    if (modifier.kind != Kind::no_encoding) names.emplace_back(modifier.key);
  }
  return names;
}

}  // namespace pmucat::encode
