#include "tools/cli/inputs.hpp"

#include <unistd.h>
#include <pmucat/machine.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace pmucat::cli {
namespace {

using Answer = std::function<void(std::string_view)>;

constexpr std::string_view blanks = " \t\r\n\v\f";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string_view cleaned(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

class LineSplitter {
 public:
  explicit LineSplitter(const Answer& answer) : answer_(answer) {}

  void add(char c) {
    if (c == '\n' || c == '\r') return end_line();
    const bool blank = c <= ' ' && blanks.find(c) != std::string_view::npos;
    if (skipping_ || (blank && (line_.empty() || line_.size() == max_event_length))) return;
    line_ += c;
    if (line_ == byte_order_mark) line_.clear();
    if (line_.size() <= max_event_length) return;
    end_line();
    skipping_ = true;
  }

  void end_line() {
    if (!line_.empty()) answer_(cleaned(line_));
    line_.clear();
    skipping_ = false;
  }

 private:
  const Answer& answer_;
  std::string line_;
  bool skipping_ = false;
};

void for_each_line(const Answer& answer) {
  LineSplitter lines(answer);
  std::array<char, std::size_t{64} * 1024> chunk;
  while (std::fflush(stdout) == 0) {
    const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
    if (count == 0) return lines.end_line();
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
    for (const char c : std::string_view(chunk.data(), count)) lines.add(c);
  }
}

}  // namespace

void for_each_input(std::span<const std::string> arguments, const Answer& answer) {
  for (const std::string& argument : arguments) {
    const std::string_view text = cleaned(argument);
    if (text == "-") {
      for_each_line(answer);
    } else if (!text.empty()) {
      answer(text);
    }
  }
}

bool no_inputs(std::span<const std::string> arguments) {
  return std::ranges::all_of(arguments, [](const std::string& argument) { return cleaned(argument).empty(); });
}

}  // namespace pmucat::cli
