// The grammar has no expectation points, which throw: a failure is reported at the furthest position where something
// was expected. It only backtracks over a step of the Builder when the whole parse fails.
#include "lib/metric/formula.hpp"

// Boost 1.74's newer definition would give the library a global constructor.
#define BOOST_OPTIONAL_USE_OLD_DEFINITION_OF_NONE

#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>

#include <algorithm>
#include <charconv>
#include <limits>

#include "catalog/text.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

namespace x3 = boost::spirit::x3;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' || c == ':' ||
         c == '@' || c == '?';
}

/// The name or keyword that `text` starts with. Some vendors' formulas leave the `=` of an event's term unescaped.
std::string_view word_at(std::string_view text) {
  std::size_t size = 0;
  for (bool has_terms = false; size < text.size(); ++size) {
    const char c = text[size];
    has_terms = has_terms || c == '@' || c == ':';
    if (c == '\\' && size + 1 < text.size() && std::string_view("-,=").find(text[size + 1]) != std::string_view::npos) {
      ++size;
    } else if (!is_name_character(c) && (c != '=' || !has_terms)) {
      break;
    }
  }
  return text.substr(0, size);
}

/// The number that `text` starts with.
std::string_view number_at(std::string_view text) {
  const auto past_digits = [&](std::size_t at) {
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
  };
  std::size_t size = past_digits(0);
  if (text.substr(size).starts_with('.')) size = past_digits(size + 1);
  if (size == 0 || text.substr(0, size) == ".") return {};
  if (text.substr(size).starts_with('e')) {
    const std::size_t exponent = size + (text.substr(size).starts_with("e-") ? 2 : 1);
    if (past_digits(exponent) != exponent) size = past_digits(exponent);
  }
  return text.substr(0, size);
}

/// "0x10", "1E3", or the "1e" of "1e+3". perf takes these for events.
bool is_foreign_number(std::string_view word) {
  return word.starts_with("0x") ||
         (is_digit(word.front()) && word.find_first_not_of("0123456789.eE") == std::string_view::npos);
}

bool is_keyword(std::string_view word) {
  constexpr std::string_view keywords[] = {"if",        "else",       "min",          "max",     "d_ratio",
                                           "has_event", "is_counted", "source_count", "aggr_nr", "strcmp_cpuid_str"};
  return std::ranges::find(keywords, word) != std::end(keywords);
}

struct Builder {
  std::string_view text;
  Formula formula;
  std::vector<std::uint32_t> operands;  ///< Those that no operator has taken yet
  std::size_t depth = 0;
  const char* furthest = text.data();
  const char* expected = "";
  std::optional<Error> fault;  ///< A failure that is more than an unexpected word

  [[nodiscard]] Span span_of(std::string_view part) const {
    return {static_cast<std::size_t>(part.data() - text.data()), part.size()};
  }
  void push(Expression expression, std::size_t operand_count = 0) {
    for (; operand_count > 0; operands.pop_back()) expression.operands[--operand_count] = operands.back();
    operands.push_back(static_cast<std::uint32_t>(formula.size()));
    formula.push_back(expression);
  }
  bool refuse(Code code, std::string message, std::string_view part) {
    if (!fault) fault = Error{code, std::move(message), span_of(part)};
    return false;
  }
};

/// A parser with no attribute, from a function that is given the rest of the text, less leading blanks, and shortens
/// it.
template <typename Function>
struct Token : x3::parser<Token<Function>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit Token(Function body) : function(body) {}

  template <typename Context, typename RuleContext, typename Attribute>
  bool parse(const char*& at, const char* const& end, const Context& context, RuleContext& /*rule*/,
             Attribute& /*attribute*/) const {
    const char* start = at;
    while (start != end && (*start == ' ' || (*start >= '\t' && *start <= '\r'))) ++start;
    std::string_view rest(start, end);
    if (!function(rest, x3::get<Builder>(context))) return false;
    at = rest.data();
    return true;
  }

  Function function;
};

template <typename Parser>
bool run(const Parser& parser, std::string_view& rest, Builder& builder) {
  const char* at = rest.data();
  const char* const end = at + rest.size();
  const bool matched = parser.parse(at, end, x3::make_context<Builder>(builder), x3::unused, x3::unused);
  rest = {at, end};
  return matched;
}

/// One character, with `=` straight after it if `or_equal` is set.
constexpr auto symbol(char c, bool or_equal = false) {
  return Token([=](std::string_view& rest, Builder& /*builder*/) {
    if (!rest.starts_with(c) || (or_equal && !rest.substr(1).starts_with('='))) return false;
    rest.remove_prefix(or_equal ? 2 : 1);
    return true;
  });
}

constexpr auto keyword(std::string_view word) {
  return Token([word](std::string_view& rest, Builder& /*builder*/) {
    if (!rest.starts_with(word) || word_at(rest) != word) return false;
    rest.remove_prefix(word.size());
    return true;
  });
}

/// Never matches, and notes what would have.
constexpr auto missing(const char* what) {
  return Token([what](std::string_view& rest, Builder& builder) {
    if (rest.data() <= builder.furthest && *builder.expected != '\0') return false;
    builder.furthest = rest.data();
    builder.expected = what;
    return false;
  });
}

constexpr auto apply(Op op, std::size_t operand_count) {
  return Token([=](std::string_view& /*rest*/, Builder& builder) {
    builder.push({op}, operand_count);
    return true;
  });
}

/// A word that starts with `prefix`, as an expression of its own.
constexpr auto word(Op op, std::string_view prefix = "") {
  return Token([=](std::string_view& rest, Builder& builder) {
    if (!rest.starts_with(prefix)) return false;
    const std::string_view name = word_at(rest.substr(prefix.size()));
    if (name.empty() || is_keyword(name)) return false;
    if (op == Op::name && is_foreign_number(name)) {
      return builder.refuse(Code::syntax, "write a number in decimal, such as 1000, 1e3 or 25e-2", name);
    }
    builder.push({.op = op, .word = builder.span_of(rest.substr(0, prefix.size() + name.size()))});
    rest.remove_prefix(prefix.size() + name.size());
    return true;
  });
}

constexpr Token numeral{[](std::string_view& rest, Builder& builder) {
  const std::string_view name = word_at(rest);
  const std::string_view digits = name == "NaN" ? name : number_at(rest);
  if (digits.empty() || digits.size() < name.size()) return false;
  double value = std::numeric_limits<double>::quiet_NaN();
  if (name != "NaN" && std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
    return builder.refuse(Code::out_of_range, "this number is out of range", digits);
  }
  builder.push({.number = value, .word = builder.span_of(digits)});
  rest.remove_prefix(digits.size());
  return true;
}};

// The recursive rules.
bool parse_choice(std::string_view& rest, Builder& builder);
bool parse_signed(std::string_view& rest, Builder& builder);

template <auto Parse>
constexpr Token nested{[](std::string_view& rest, Builder& builder) {
  if (builder.depth == max_formula_nesting) {
    return builder.refuse(Code::too_long, "a formula nests at most " + std::to_string(max_formula_nesting) + " deep",
                          rest.substr(0, 1));
  }
  ++builder.depth;
  const bool matched = Parse(rest, builder);
  --builder.depth;
  return matched;
}};

constexpr auto opening = symbol('(') | missing("'('");
constexpr auto closing = symbol(')') | missing("an operator or ')'");

constexpr auto of_two(std::string_view name, Op op) {
  return Token([=](std::string_view& rest, Builder& builder) {
    return run(keyword(name) >> opening >> nested<parse_choice> >> (symbol(',') | missing("an operator or ','")) >>
                   nested<parse_choice> >> closing >> apply(op, 2),
               rest, builder);
  });
}

constexpr auto of_name(std::string_view name, Op op) {
  return Token([=](std::string_view& rest, Builder& builder) {
    return run(keyword(name) >> opening >> (word(op) | missing("a name")) >> (symbol(')') | missing("')'")), rest,
               builder);
  });
}

bool parse_signed(std::string_view& rest, Builder& builder) {
  static constexpr auto call = of_two("min", Op::min) | of_two("max", Op::max) | of_two("d_ratio", Op::ratio) |
                               of_name("has_event", Op::has_event) | of_name("is_counted", Op::is_counted) |
                               of_name("source_count", Op::source_count) | of_name("aggr_nr", Op::aggr_nr) |
                               of_name("strcmp_cpuid_str", Op::cpu_is);
  static constexpr auto negated = symbol('-') >> nested<parse_signed> >> apply(Op::negate, 1);
  static constexpr auto enclosed = symbol('(') >> nested<parse_choice> >> closing;
  return run(numeral | word(Op::name) | word(Op::literal, "#") | enclosed | negated | call |
                 missing("a number, a name or '('"),
             rest, builder);
}

struct Operator {
  char symbol;
  Op op;
  bool or_equal = false;
};

/// Operands with any of the operators between them, taken from the left.
template <auto Operand, Operator... Operators>
bool parse_chain(std::string_view& rest, Builder& builder) {
  static constexpr Token operand{Operand};
  return run(operand >> *(... | (symbol(Operators.symbol, Operators.or_equal) >> operand >> apply(Operators.op, 2))),
             rest, builder);
}

constexpr auto parse_product =
    parse_chain<parse_signed, Operator{'*', Op::multiply}, Operator{'/', Op::divide}, Operator{'%', Op::remainder}>;
constexpr auto parse_sum = parse_chain<parse_product, Operator{'+', Op::add}, Operator{'-', Op::subtract}>;
constexpr auto parse_comparison =
    parse_chain<parse_sum, Operator{'<', Op::at_most, true}, Operator{'>', Op::at_least, true}, Operator{'<', Op::less},
                Operator{'>', Op::greater}>;
constexpr auto parse_and = parse_chain<parse_comparison, Operator{'&', Op::both}>;
constexpr auto parse_xor = parse_chain<parse_and, Operator{'^', Op::one_of}>;
constexpr auto parse_or = parse_chain<parse_xor, Operator{'|', Op::either}>;

bool parse_choice(std::string_view& rest, Builder& builder) {
  static constexpr Token value{parse_or};
  static constexpr auto otherwise = keyword("else") | missing("an operator or 'else'");
  return run(value >> -(keyword("if") >> value >> otherwise >> nested<parse_choice> >> apply(Op::choice, 3)), rest,
             builder);
}

Error unexpected(const Builder& builder) {
  const std::string_view rest(builder.furthest, builder.text.data() + builder.text.size());
  const std::string_view part = word_at(rest).empty() ? rest.substr(0, 1) : word_at(rest);
  std::string found = part.empty() ? "the end of the formula" : syntax::quoted(part);
  if (!part.empty() && (part.front() < ' ' || part.front() > '~')) found = catalog::name_of_character(rest);
  return {Code::syntax, std::string("expected ") + builder.expected + ", found " + found, builder.span_of(part)};
}

}  // namespace

Result<Formula> parse_formula(std::string_view text) {
  if (text.size() > max_formula_length) {
    return Error{Code::too_long, "a formula has at most " + std::to_string(max_formula_length) + " bytes"};
  }
  constexpr Token blanks{[](std::string_view& /*rest*/, Builder& /*builder*/) { return true; }};
  Builder builder{text};
  const bool matched =
      run(Token(parse_choice) >> blanks >> (x3::eoi | missing("an operator or the end")), text, builder);
  if (builder.fault) return *std::move(builder.fault);
  if (!matched) return unexpected(builder);
  return std::move(builder.formula);
}

}  // namespace pmucat::metric
