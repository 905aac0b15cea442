#include "lib/explore/attr_text.hpp"

#include <linux/hw_breakpoint.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "catalog/cpu.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::explore {
namespace {

/// The fields that say what is counted, and `size`, which only an attr has.
constexpr std::string_view attr_keys =
    "type size config config1 config2 config3 config4 bp_type bp_addr bp_len sample_period sample_freq freq precise_ip "
    "exclude_user exclude_kernel exclude_hv exclude_idle exclude_host exclude_guest pinned exclusive";

constexpr std::string_view other_attr_words[] = {"perf_event_attr", "sample_type", "read_format", "disabled",
                                                 "inherit"};

struct Symbol {
  char name[40];
  std::uint32_t value;
};

#define PMUCAT_SYMBOL(name) {#name, name}
constexpr Symbol symbols[] = {
    PMUCAT_SYMBOL(PERF_TYPE_HARDWARE),
    PMUCAT_SYMBOL(PERF_TYPE_SOFTWARE),
    PMUCAT_SYMBOL(PERF_TYPE_TRACEPOINT),
    PMUCAT_SYMBOL(PERF_TYPE_HW_CACHE),
    PMUCAT_SYMBOL(PERF_TYPE_RAW),
    PMUCAT_SYMBOL(PERF_TYPE_BREAKPOINT),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CPU_CYCLES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_INSTRUCTIONS),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_REFERENCES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_MISSES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_BRANCH_INSTRUCTIONS),
    PMUCAT_SYMBOL(PERF_COUNT_HW_BRANCH_MISSES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_BUS_CYCLES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_STALLED_CYCLES_FRONTEND),
    PMUCAT_SYMBOL(PERF_COUNT_HW_STALLED_CYCLES_BACKEND),
    PMUCAT_SYMBOL(PERF_COUNT_HW_REF_CPU_CYCLES),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_L1D),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_L1I),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_LL),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_DTLB),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_ITLB),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_BPU),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_NODE),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_OP_READ),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_OP_WRITE),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_OP_PREFETCH),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_RESULT_ACCESS),
    PMUCAT_SYMBOL(PERF_COUNT_HW_CACHE_RESULT_MISS),
    PMUCAT_SYMBOL(PERF_COUNT_SW_CPU_CLOCK),
    PMUCAT_SYMBOL(PERF_COUNT_SW_TASK_CLOCK),
    PMUCAT_SYMBOL(PERF_COUNT_SW_PAGE_FAULTS),
    PMUCAT_SYMBOL(PERF_COUNT_SW_CONTEXT_SWITCHES),
    PMUCAT_SYMBOL(PERF_COUNT_SW_CPU_MIGRATIONS),
    PMUCAT_SYMBOL(PERF_COUNT_SW_PAGE_FAULTS_MIN),
    PMUCAT_SYMBOL(PERF_COUNT_SW_PAGE_FAULTS_MAJ),
    PMUCAT_SYMBOL(PERF_COUNT_SW_ALIGNMENT_FAULTS),
    PMUCAT_SYMBOL(PERF_COUNT_SW_EMULATION_FAULTS),
    PMUCAT_SYMBOL(PERF_COUNT_SW_DUMMY),
    PMUCAT_SYMBOL(PERF_COUNT_SW_BPF_OUTPUT),
    PMUCAT_SYMBOL(PERF_COUNT_SW_CGROUP_SWITCHES),
    PMUCAT_SYMBOL(HW_BREAKPOINT_EMPTY),
    PMUCAT_SYMBOL(HW_BREAKPOINT_R),
    PMUCAT_SYMBOL(HW_BREAKPOINT_W),
    PMUCAT_SYMBOL(HW_BREAKPOINT_RW),
    PMUCAT_SYMBOL(HW_BREAKPOINT_X),
};
#undef PMUCAT_SYMBOL

constexpr bool is_in_word(char c) {
  return syntax::is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// A place in the text that only moves on.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) {}

  /// Moves to the value of the next field: `key=value`, `key: value`, `key   value` or `{ other, key } value`.
  /// Empty at the end of the text.
  std::string_view next_key() {
    while (at_ < text_.size()) {
      const char before = at_ == 0 ? ' ' : text_[at_ - 1];
      const std::string_view word = take_word();
      if (word.empty()) ++at_;
      // `perf evlist` starts with the event's name, whose terms are no fields.
      const bool apart = before == '{' || static_cast<unsigned char>(before) <= ' ' || (before == ',' && has_had_key_);
      if (word.empty() || !apart || !catalog::lists_name(attr_keys, word)) continue;
      take("}");
      const bool assigned = take("=") || take(":");
      if (at_ == text_.size() || !(assigned ? is_in_word(text_[at_]) : syntax::is_digit(text_[at_]))) continue;
      has_had_key_ = true;
      return word;
    }
    return {};
  }

  /// Numbers and the kernel's names for them, joined by `<<` and `|`.
  Result<std::uint64_t> take_value() {
    std::uint64_t value = 0;
    do {
      const auto part = take_shifted();
      if (!part) return part.error();
      value |= *part;
    } while (take("|"));
    const bool ends = at_ == text_.size() || is_in_word(text_[at_]) ||
                      std::string_view(",}(\r\n").find(text_[at_]) != std::string_view::npos;
    if (!ends) return Error{Code::syntax, "expected the end of a field's value", {at_, 1}};
    return value;
  }

  /// What stands in brackets here, if anything does.
  std::string_view take_remark() {
    if (!take("(")) return {};
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_of(")\n", at_), text_.size());
    return text_.substr(start, at_ - start);
  }

  [[nodiscard]] Span span_of(std::string_view word) const {
    return {std::size_t(word.data() - text_.data()), word.size()};
  }

 private:
  std::string_view take_word() {
    const std::size_t start = at_;
    while (at_ < text_.size() && is_in_word(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  /// Skips the blanks and comments on both sides.
  bool take(std::string_view token) {
    skip_blanks();
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    skip_blanks();
    return true;
  }

  void skip_blanks() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
      if (!text_.substr(at_).starts_with("/*")) return;
      const std::size_t end = text_.find("*/", at_ + 2);
      at_ = end == std::string_view::npos ? text_.size() : end + 2;
    }
  }

  Result<std::uint64_t> take_number() {
    const std::string_view word = take_word();
    if (word.empty() || syntax::is_digit(word[0])) return syntax::parse_number(word, span_of(word));
    for (const Symbol& symbol : symbols) {
      if (word == symbol.name) return symbol.value;
    }
    return Error{Code::syntax, syntax::quoted(word) + " is not known; strace -X raw prints its number", span_of(word)};
  }

  Result<std::uint64_t> take_shifted() {
    const std::size_t start = at_;
    auto number = take_number();
    if (!number || !take("<<")) return number;
    auto shift = take_number();
    if (!shift) return shift;
    if (*shift < 64 && *number << *shift >> *shift == *number) return *number << *shift;
    return Error{Code::out_of_range, "the shift goes past 64 bits", {start, at_ - start}};
  }

  std::string_view text_;
  std::size_t at_ = 0;
  bool has_had_key_ = false;
};

/// The members of each of the attr's unions are one field.
std::string_view field_of(std::string_view key) {
  if (key == "bp_addr") return "config1";
  if (key == "bp_len") return "config2";
  return key == "sample_freq" ? "sample_period" : key;
}

std::uint64_t largest_of(std::string_view field) {
  if (field.starts_with("config") || field == "sample_period") return std::numeric_limits<std::uint64_t>::max();
  if (field.ends_with("type")) return std::numeric_limits<std::uint32_t>::max();
  return field == "precise_ip" ? 3 : 1;
}

Encoding encoding_from(std::map<std::string_view, std::uint64_t> values) {
  return {.type = static_cast<std::uint32_t>(values["type"]),
          .config = {values["config"], values["config1"], values["config2"], values["config3"], values["config4"]},
          .sample_period = values["sample_period"],
          .bp_type = static_cast<std::uint32_t>(values["bp_type"]),
          .precise_ip = static_cast<std::uint8_t>(values["precise_ip"]),
          .freq = values["freq"] != 0,
          .exclude_user = values["exclude_user"] != 0,
          .exclude_kernel = values["exclude_kernel"] != 0,
          .exclude_hv = values["exclude_hv"] != 0,
          .exclude_idle = values["exclude_idle"] != 0,
          .exclude_host = values["exclude_host"] != 0,
          .exclude_guest = values["exclude_guest"] != 0,
          .pinned = values["pinned"] != 0,
          .exclusive = values["exclusive"] != 0};
}

constexpr std::string_view strace_opening = "{type=";

/// If strace's attr breaks off, the text before its last comma: the field after that may have lost digits.
std::optional<std::string_view> before_the_cut(std::string_view text) {
  const std::size_t opening = text.find(strace_opening);
  if (opening == std::string_view::npos) return std::nullopt;
  // An attr has no brackets in it, so any other than its own belongs to a later line of the log.
  const std::size_t end = text.find_first_of("{}()", opening + 1);
  if (end != std::string_view::npos && text[end] == '}') return std::nullopt;
  const std::size_t comma = text.rfind(',', end);
  return text.substr(0, comma == std::string_view::npos ? opening : comma);
}

/// False of `perf stat -vv`, which gives each field a line and has only blanks between key and value.
bool assigns_a_field(std::string_view text) {
  Cursor cursor(text);
  for (std::string_view key = cursor.next_key(); !key.empty(); key = cursor.next_key()) {
    const char sign = text[text.find_first_not_of(" \t", cursor.span_of(key).offset + key.size())];
    if (sign == '=' || sign == ':') return true;
  }
  return false;
}

bool ends_in_number(std::string_view text) {
  const auto last_word = std::find_if_not(text.rbegin(), text.rend(), is_in_word).base();
  return last_word != text.end() && syntax::is_digit(*last_word);
}

/// What a line break between `before` and `line` stands for: nothing, a blank, or the end of a value.
std::string_view gap_between(std::string_view before, std::string_view line, bool after_blank_line) {
  if (ends_in_number(before)) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789abcdefx"), line.size());
    const std::string_view rest = syntax::trimmed(line.substr(digits));
    const bool goes_on = rest.empty() ? !after_blank_line : rest.find_first_of(",}(<|/") == 0;
    return goes_on ? "" : "\n";
  }
  if (line.starts_with("= ")) return " ";  // The blank tells gdb's `{type = ` from strace's `{type=`.
  const std::string_view word(line.begin(), std::ranges::find_if_not(line, is_in_word));
  const bool is_key = !word.empty() && catalog::lists_name(attr_keys, word) && !before.ends_with('_');
  return is_key && !before.ends_with('{') ? " " : "";
}

}  // namespace

std::string unwrapped(std::string_view text) {
  if (text.find('\n') == std::string_view::npos || !assigns_a_field(text)) return std::string(text);
  std::string joined;
  bool after_blank_line = false;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    start = std::min(text.find_first_not_of(" \t>", start), text.size());
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = syntax::trimmed(text.substr(start, end - start));
    // No number is longer than this, and looking further back would take quadratic time.
    const std::string_view before =
        std::string_view(joined).substr(joined.size() - std::min<std::size_t>(joined.size(), 32));
    if (!line.empty()) joined.append(gap_between(before, line, after_blank_line)).append(line);
    after_blank_line = line.empty();
  }
  return joined;
}

bool is_printed_attr(std::string_view text) {
  bool has_type = false;
  bool has_size = false;
  bool has_other_key = false;
  Cursor cursor(text);
  for (std::string_view key = cursor.next_key(); !key.empty(); key = cursor.next_key()) {
    if (key == "config" && has_type) return true;
    has_type = has_type || key == "type";
    (key == "size" ? has_size : has_other_key) = true;
  }
  // The attr of `cycles` may show no key but its size. So may any other text, which is not to be called `cycles`.
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  return has_size && (has_other_key || std::ranges::any_of(other_attr_words, has));
}

Result<PrintedAttr> read_printed_attr(std::string_view text) {
  PrintedAttr attr;
  std::map<std::string_view, std::uint64_t> values;
  const auto uncut = before_the_cut(text);
  attr.cut_short = uncut.has_value();
  Cursor cursor(uncut.value_or(text));
  for (std::string_view key = cursor.next_key(); !key.empty(); key = cursor.next_key()) {
    const std::string_view field = field_of(key);
    const auto value = field == "size" ? Result<std::uint64_t>(0) : cursor.take_value();
    if (!value) return value.error();
    if (*value > largest_of(field)) {
      return Error{Code::out_of_range, syntax::quoted(key) + " takes 0 to " + std::to_string(largest_of(field)),
                   cursor.span_of(key)};
    }
    const auto [earlier, is_new] = values.emplace(field, *value);
    if (!is_new && (earlier->second != *value || field == "type" || field == "size")) {
      return Error{Code::syntax, "give one perf_event_attr at a time", cursor.span_of(key)};
    }
    if (field == "type") attr.type_remark = cursor.take_remark();
    if (field == "config") attr.config_remark = cursor.take_remark();
  }
  const bool from_strace = text.find(strace_opening) != std::string_view::npos;
  if (from_strace && !values.contains("config")) {
    return Error{Code::syntax, "the attr is cut short, before or in its config", {text.size(), 0}};
  }
  attr.abbreviated = from_strace && !values.contains("config1");
  attr.fields = encoding_from(std::move(values));
  return attr;
}

}  // namespace pmucat::explore
