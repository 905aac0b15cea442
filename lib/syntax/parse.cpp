// The one grammar for perf's, libpfm's and Intel's spellings. It has no expectation points, which throw: a failure
// is reported at the furthest position where something was expected.
#include "lib/syntax/parse.hpp"

#include <pmucat/machine.hpp>

// Boost 1.74's newer definition would give the library a global constructor.
#define BOOST_OPTIONAL_USE_OLD_DEFINITION_OF_NONE

#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string/literal_string.hpp>

#include <array>

#include "lib/syntax/text.hpp"

namespace pmucat::syntax {

/// Fills an EventList as the grammar goes. The grammar only backtracks over a step of this when the parse fails.
struct Recorder {
  EventList& list;
  std::string_view text;
  const char* furthest = text.data();
  const char* expected = "";
  const char* event_end = nullptr;
  bool has_braces = text.find('{') != std::string_view::npos;
  char separator = '\0';
  EventList::EventMarks event{};
  EventList::ItemMarks item{};

  [[nodiscard]] std::uint32_t offset(const char* at) const { return static_cast<std::uint32_t>(at - text.data()); }
  [[nodiscard]] std::uint32_t words() const { return static_cast<std::uint32_t>(list.words_.size()); }
  [[nodiscard]] std::uint32_t events() const { return static_cast<std::uint32_t>(list.events_.size()); }

  void key(std::string_view slice) {
    Word& word = list.words_.emplace_back();
    word.key = slice;
    word.offset = offset(slice.data());
    word.separator = std::exchange(separator, '\0');
    event_end = slice.end();
  }
  void value(std::string_view slice) {
    list.words_.back().value = slice;
    list.words_.back().has_value = true;
    event_end = slice.end();
  }
  void separate(std::string_view slice) { separator = slice.front(); }
  void begin_event(std::string_view at) { event = {.prefix = words(), .chain = words(), .offset = offset(at.data())}; }
  void end_prefix(std::string_view /*at*/) { event.chain = words(); }
  void begin_breakpoint(std::string_view /*at*/) { event.breakpoint = true; }
  void end_chain(std::string_view /*at*/) { event.terms = event.suffix = words(); }
  void end_terms(std::string_view at) {
    event.suffix = words();
    event.has_terms = true;
    event_end = at.end();
  }
  void end_event(std::string_view /*at*/) {
    event.end = item.modifiers = words();
    event.length = offset(event_end) - event.offset;
    list.events_.push_back(event);
  }
  void begin_item(std::string_view /*at*/) { item = {.first_event = events()}; }
  void end_group(std::string_view /*at*/) { item.group = true; }
  void end_item(std::string_view /*at*/) {
    item.end_event = events();
    item.end = words();
    list.items_.push_back(item);
  }

  void expect(const char* at, const char* what) {
    if (at < furthest) return;
    furthest = at;
    expected = what;
  }
};

namespace {
namespace grammar {

namespace x3 = boost::spirit::x3;

using CharSet = std::array<bool, 256>;

constexpr CharSet set_of(std::string_view first, std::string_view second = {}) {
  CharSet set{};
  for (const char c : first) set[static_cast<unsigned char>(c)] = true;
  for (const char c : second) set[static_cast<unsigned char>(c)] = true;
  return set;
}

constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-*?[]!";
constexpr CharSet blank_set = set_of(" \t\r\n\v\f");
constexpr CharSet name_set = set_of(name_characters);
constexpr CharSet term_set = set_of(name_characters, ".:");
constexpr CharSet term_value_set = set_of(name_characters, ".:=");

/// A parser with no attribute, from a function of the position, the end and the Recorder.
template <typename Function>
struct Primitive : x3::parser<Primitive<Function>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit Primitive(Function body) : function(body) {}

  template <typename Context, typename RuleContext, typename Attribute>
  bool parse(const char*& at, const char* const& end, const Context& context, RuleContext& /*rule*/,
             Attribute& /*attribute*/) const {
    return function(at, end, x3::get<Recorder>(context));
  }

  Function function;
};

/// At least `Least` characters of a set.
template <const CharSet& Set, int Least>
constexpr Primitive run{[](const char*& at, const char* end, Recorder& /*recorder*/) {
  const char* next = at;
  while (next != end && Set[static_cast<unsigned char>(*next)]) ++next;
  return next - std::exchange(at, next) >= Least;
}};

/// Gives what `parser` matched to a step of the Recorder.
template <auto Step, typename Parser>
constexpr auto record(Parser parser) {
  return Primitive([parser](const char*& at, const char* end, Recorder& recorder) {
    const char* begin = at;
    if (!parser.parse(at, end, x3::make_context<Recorder>(recorder), x3::unused, x3::unused)) return false;
    (recorder.*Step)({begin, at});
    return true;
  });
}

/// Never matches, and notes what would have.
constexpr auto missing(const char* what) {
  return Primitive([what](const char*& at, const char* /*end*/, Recorder& recorder) {
    recorder.expect(at, what);
    return false;
  });
}

template <auto Step>
constexpr auto mark = record<Step>(x3::eps);

constexpr auto symbol(char c) {
  return Primitive([c](const char*& at, const char* end, Recorder& /*recorder*/) {
    if (at == end || *at != c) return false;
    ++at;
    return true;
  });
}

/// In either case.
constexpr auto letter(char lower) { return symbol(lower) | symbol(static_cast<char>(lower - 'a' + 'A')); }

constexpr auto blanks = run<blank_set, 0>;
constexpr auto comma = blanks >> symbol(',') >> blanks;
constexpr auto equals = blanks >> symbol('=') >> blanks;
constexpr auto separator(char c) { return record<&Recorder::separate>(symbol(c)); }

constexpr auto name = record<&Recorder::key>(run<name_set, 1>);
constexpr auto value = record<&Recorder::value>(run<name_set, 1>) | missing("a value");
constexpr auto word = (name >> -(equals >> value)) | mark<&Recorder::key>;
constexpr auto link = (separator('.') | (blanks >> separator(':') >> blanks)) >> word;

constexpr auto quote = symbol('\'');
constexpr auto in_quotes = quote >> record<&Recorder::value>(*(x3::standard::char_ - quote)) >>
                           (quote | missing("a closing quote"));
constexpr auto term_value = record<&Recorder::value>(run<term_value_set, 1>) | in_quotes | missing("a value");
constexpr auto term = (record<&Recorder::key>(run<term_set, 1>) | missing("a term")) >> -(equals >> term_value);
constexpr auto term_list = blanks >> -(term % comma) >> blanks;
constexpr auto closing_slash = record<&Recorder::end_terms>(symbol('/')) | missing("',' or the closing '/'");
constexpr auto terms = blanks >> symbol('/') >> term_list >> closing_slash >> -(blanks >> name >> -(equals >> value)) >>
                       *link;

constexpr auto length = blanks >> symbol('/') >> blanks >> &x3::standard::char_('0', '9');
constexpr auto breakpoint = record<&Recorder::begin_breakpoint>(&(letter('m') >> letter('e') >> letter('m') >> blanks >>
                                                                  symbol(':'))) >>
                            name >> *(link | (&length >> blanks >> separator('/') >> blanks >> name));
constexpr auto event_name = name | missing("an event");
constexpr auto prefixed = blanks >> symbol(':') >> symbol(':') >> blanks >> mark<&Recorder::end_prefix> >> event_name;
constexpr auto chain = event_name >> -prefixed >> *link;
constexpr auto event_parts = mark<&Recorder::begin_event> >> (breakpoint | chain) >> mark<&Recorder::end_chain> >>
                             -terms >> mark<&Recorder::end_event>;

/// One function for all the places where an event may stand, with its many small parsers inlined.
[[gnu::flatten, gnu::noinline]] bool parse_event(const char*& at, const char* end, Recorder& recorder) {
  const char* next = at;  // A local can stay in a register.
  const bool matched = event_parts.parse(next, end, x3::make_context<Recorder>(recorder), x3::unused, x3::unused);
  at = next;
  return matched;
}
constexpr Primitive event{parse_event};

constexpr auto closing_brace = record<&Recorder::end_group>(symbol('}')) | missing("',' or the closing '}'");
// Saves looking past the first name of every event for a brace.
constexpr Primitive if_any_braces{
    [](const char*& /*at*/, const char* /*end*/, Recorder& recorder) { return recorder.has_braces; }};
constexpr auto opening_brace = if_any_braces >> run<name_set, 0> >> blanks >> symbol('{') >> blanks;
constexpr auto group = opening_brace >> (event % comma) >> blanks >> closing_brace >> *link;
constexpr auto item = mark<&Recorder::begin_item> >> (group | event) >> mark<&Recorder::end_item>;
constexpr auto event_list = -x3::lit("\xef\xbb\xbf") >> blanks >> (item % comma) >> blanks >>
                            (x3::eoi | missing("',' or the end"));

constexpr auto only_terms = term_list >> (x3::eoi | missing("',' or the end"));

constexpr auto bare_term = (name | missing("a term")) >> -(equals >> value);
constexpr auto bare_terms = bare_term % (comma | (run<blank_set, 1> >> &run<name_set, 1>));
constexpr auto bare_event = blanks >> mark<&Recorder::begin_event> >> mark<&Recorder::end_chain> >> bare_terms >>
                            mark<&Recorder::end_terms> >> *link >> mark<&Recorder::end_event> >> blanks >>
                            (x3::eoi | missing("',' or the end"));

}  // namespace grammar

namespace x3 = boost::spirit::x3;

[[gnu::cold, gnu::noinline]] Error syntax_error(const Recorder& recorder) {
  const std::size_t offset = recorder.offset(recorder.furthest);
  const std::string_view rest = recorder.text.substr(offset);
  std::string found = "the end of the string";
  std::size_t size = 0;
  if (!rest.empty()) {
    const auto byte = static_cast<unsigned char>(rest.front());
    for (size = 1; byte >= 0x80 && size < rest.size() && (rest[size] & 0xc0) == 0x80;) ++size;
    found = byte >= ' ' && byte < 0x7f ? quoted(rest.substr(0, 1)) : catalog::name_of_character(rest);
  }
  return {Code::syntax, std::string("expected ") + recorder.expected + ", found " + found, {offset, size}};
}

template <typename Grammar>
bool matches(const Grammar& parser, Recorder& recorder) {
  const char* at = recorder.text.data();
  return parser.parse(at, at + recorder.text.size(), x3::make_context<Recorder>(recorder), x3::unused, x3::unused);
}

template <typename Grammar>
Result<void> parse_with(const Grammar& parser, EventList& list, std::string_view text) {
  if (text.size() > max_event_length) {
    return Error{Code::too_long,
                 "an event string has at most " + std::to_string(max_event_length) + " bytes",
                 {max_event_length, 0}};
  }
  Recorder recorder{list, text};
  if (matches(parser, recorder)) return {};
  return syntax_error(recorder);
}

}  // namespace

Result<void> EventList::parse(std::string_view text) { return parse_with(grammar::event_list, *this, text); }

[[gnu::cold]] Result<void> EventList::parse_terms(std::string_view text) {
  return parse_with(grammar::only_terms, *this, text);
}

Result<void> EventList::parse_bare(std::string_view text) { return parse_with(grammar::bare_event, *this, text); }

}  // namespace pmucat::syntax
