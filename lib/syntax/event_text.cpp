#include "lib/syntax/event_text.hpp"

#include <algorithm>

#include "catalog/name.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::syntax {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

/// `edge`, `EDGE=1` and `edge=0x1` are one term.
std::string term_key(const Word& term) {
  std::string key = catalog::folded(term.key);
  if (!term.has_value) return key;
  const auto number = parse_number(term.value, {});
  if (number && *number == 1) return key;
  return key + '=' + (number ? std::to_string(*number) : catalog::folded(term.value));
}

}  // namespace

EventText::EventText(std::string_view event) : whole(event), head(event), stem(event) {
  has_blanks = event.find_first_of(" \t\r\n") != std::string_view::npos;
  EventList list;
  if (!list.parse(event) || list.item_count() != 1 || list.item(0).group) return;
  const Event slices = list.event(0);
  Words chain = slices.chain;
  has_slashes = slices.has_terms;
  if (has_slashes) {
    terms.assign(slices.terms.begin(), slices.terms.end());
    const std::size_t open = event.find('/', chain.back().offset);
    const std::size_t close = event.rfind('/');
    all_terms = event.substr(open + 1, close - open - 1);
    letters = trimmed(event.substr(close + 1));
  } else if (chain.back().separator == ':' && !chain.back().has_value && is_perf_letters(chain.back().key)) {
    letters = chain.back().key;
    chain = chain.first(chain.size() - 1);
  }
  head = {event.begin() + slices.span.offset, chain.back().text().end()};
  stem = trimmed(head.substr(0, head.find(':')));
  head_has_colon = stem != head;
  head_has_wildcard = has_wildcard(head);
}

std::string EventText::on_pmu(std::string_view pmu) const {
  std::string text = std::string(pmu).append("/").append(head).append(terms.empty() ? "" : ",");
  return text.append(all_terms).append("/").append(letters);
}

std::string EventText::with_head(std::string_view other) const { return std::string(other).append(after(head)); }

std::string EventText::with_letter(char letter) const {
  const bool takes_letters = has_slashes || !letters.empty();
  return std::string(trimmed(whole)).append(takes_letters ? "" : ":").append(1, letter);
}

std::string EventText::with_match(std::string_view name) const {
  if (head_has_colon && head_has_wildcard) return with_head(name);
  for (const Word& term : terms) {
    const std::string_view alias = term.key == "event" ? term.value : term.key;
    if (has_wildcard(alias)) return std::string(whole).replace(alias.data() - whole.data(), alias.size(), name);
  }
  return std::string(whole);
}

std::string spelling_key(std::string_view event) {
  const EventText text(trimmed(event));
  std::vector<std::string> terms;
  for (const Word& term : text.terms) {
    if (!term.has_value || (term.key != "name" && term.key != "metric-id")) terms.push_back(term_key(term));
  }
  // `cpu/cycles/` is `cycles`, and `uncore_imc/x/` is `imc/x/`.
  constexpr std::string_view uncore = "uncore_";
  const std::string head = catalog::folded(text.head.substr(text.head.starts_with(uncore) ? uncore.size() : 0));
  if (terms.empty() || (head != "cpu" && head != "software" && head != "tool")) terms.push_back(head);
  std::ranges::sort(terms);
  std::string key;
  for (const std::string& term : terms) key.append(term).append(",");
  // `u` comes last, so that the key of an event with `:u` added is its own key and that letter.
  for (const char letter : std::string_view("RHGIhku")) {
    if (text.has_letter(letter)) key += letter;
  }
  return key;
}

}  // namespace pmucat::syntax
