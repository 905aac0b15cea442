#include "lib/trace/selection.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>
#include <string_view>

namespace pmucat::trace {
namespace {

constexpr std::size_t max_pattern_length = 4096;

std::string_view without_spaces(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

void append_to_list(std::string& list, char separator, std::string_view item) {
  if (!list.empty()) list += separator;
  list += item;
}

}  // namespace

Result<Selection> Selection::make(const Options& options) {
  Selection selection;
  if (auto done = selection.split(options); !done) return std::move(done).error();
  if (auto done = selection.compile(); !done) return std::move(done).error();
  if (auto done = selection.encode(); !done) return std::move(done).error();
  return selection;
}

bool Selection::matches(const char* tracepoint) const {
  errno = 0;
  const bool found = !regex_ || regexec(regex_.get(), tracepoint, 0, nullptr, 0) == 0;
  // glibc gives REG_NOMATCH for every failure.
  if (!found && errno == ENOMEM) throw std::bad_alloc();
  return found;
}

// DPDK's one string is a basic regular expression, whose alternatives `\|` divides. One of them, `e=...`, lists events.
Result<void> Selection::split(const Options& options) {
  std::string_view rest = options.points;
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find("\\|"), rest.size());
    const std::string_view part = without_spaces(rest.substr(0, end));
    if (part.starts_with("e=")) {
      if (part.size() == 2) return Error{Code::invalid_argument, "the tracepoint pattern has no events after 'e='"};
      append_to_list(events_, ',', part.substr(2));
    } else if (!part.empty()) {
      append_to_list(pattern_, '|', part);
    }
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
  if (options.events.empty()) return {};
  if (!events_.empty() && events_ != without_spaces(options.events)) {
    return Error{Code::invalid_argument,
                 "events are given twice: after 'e=' in the tracepoint pattern, and on their own"};
  }
  events_ = options.events;
  return {};
}

Result<void> Selection::compile() {
  if (pattern_.empty()) return {};
  if (pattern_.size() > max_pattern_length) {
    return Error{Code::invalid_argument,
                 "the tracepoint pattern is longer than " + std::to_string(max_pattern_length) + " bytes"};
  }
  auto regex = std::make_unique<regex_t>();
  if (const int failure = regcomp(regex.get(), pattern_.c_str(), REG_EXTENDED | REG_NOSUB); failure != 0) {
    if (failure == REG_ESPACE) return Error{Code::no_memory, "out of memory"};
    std::array<char, 128> reason{};
    regerror(failure, regex.get(), reason.data(), reason.size());
    return Error{Code::invalid_argument,
                 "the tracepoint pattern '" + pattern_ + "' is no regular expression: " + reason.data()};
  }
  regex_.reset(regex.release());
  return {};
}

Result<void> Selection::encode() {
  if (events_.empty()) return {};
  auto machine = Machine::open();
  if (!machine) return std::move(machine).error();
  auto encoded = machine->encode_all(events_);
  if (!encoded) return std::move(encoded).error();
  encodings_ = *std::move(encoded);
  auto group = open_group();
  if (!group) return std::move(group).error();
  for (std::size_t i = 0; i < group->size(); ++i) {
    counters_.push_back({std::string(group->name(i)), std::string(group->unit(i)), group->scale(i)});
  }
  return {};
}

void Selection::FreeRegex::operator()(regex_t* regex) const {
  regfree(regex);
  delete regex;
}

}  // namespace pmucat::trace
