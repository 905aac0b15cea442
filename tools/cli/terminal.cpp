#include "tools/cli/terminal.hpp"

#include <sys/ioctl.h>
#include <boost/nowide/utf/utf.hpp>

#include <algorithm>
#include <utility>

namespace pmucat::cli {
namespace {

namespace utf = boost::nowide::utf;

/// Also those that reverse the direction of the text after them.
bool is_control(utf::code_point c) {
  return c < ' ' || (c >= 0x7f && c <= 0x9f) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/// The start of `text` that stays on one line: a word, or of a word that is too wide, a part.
std::string_view unbreakable_start(std::string_view text, std::size_t room) {
  const std::size_t word = std::min(text.substr(0, room + 1).find(' '), text.size());
  return text.substr(0, word <= room ? word : std::min(text.find_first_of(", "), text.size() - 1) + 1);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (auto at = text.begin(); at != text.end();) {
    const auto start = at;
    const utf::code_point c = utf::utf_traits<char>::decode(at, text.end());
    if (c == utf::illegal || c == utf::incomplete) {
      at = start + 1;
      result += '?';
    } else if (is_control(c)) {
      result += c == '\t' || c == '\r' || c == '\n' ? ' ' : '?';
    } else {
      result.append(start, at);
    }
  }
  return result;
}

std::size_t width_of(std::string_view text) {
  return text.size() - std::ranges::count_if(text, utf::utf_traits<char>::is_trail);
}

std::size_t terminal_width(std::FILE* file) {
  constexpr std::size_t usual = 80;
  constexpr std::size_t least = 40;
  winsize size{};
  if (ioctl(fileno(file), TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? usual : std::max<std::size_t>(size.ws_col, least);
}

std::size_t terminal_height(std::FILE* file) {
  constexpr std::size_t least = 10;
  winsize size{};
  if (ioctl(fileno(file), TIOCGWINSZ, &size) != 0 || size.ws_row == 0) return 0;
  return std::max<std::size_t>(size.ws_row, least);
}

std::string wrapped(std::string_view text, std::size_t width, std::size_t start, std::size_t indent) {
  if (width <= indent || start + width_of(text) <= width) return std::string(text);
  std::string lines;
  for (std::size_t column = start;;) {
    std::size_t gap = text.find_first_not_of(' ');
    if (gap == std::string_view::npos) return lines;
    std::string_view word = unbreakable_start(text.substr(gap), width - indent);
    if (word.ends_with(' ')) word.remove_suffix(1);
    text.remove_prefix(gap + word.size());
    const std::size_t margin = std::min(indent, width - std::min(width, width_of(word)));
    if (column + gap + width_of(word) > width) {
      if (column != 0) lines += '\n';
      column = 0;
      gap = margin;
    }
    lines.append(gap, ' ').append(word);
    column += gap + width_of(word);
  }
}

std::string wrapped_cells(std::initializer_list<std::string_view> cells, std::size_t width, std::size_t indent) {
  std::string lines;
  std::size_t padding = 0;
  for (const std::string_view cell : cells) {
    std::string text(cell.substr(0, cell.find_last_not_of(' ') + 1));
    if (text.empty()) {
      padding += cell.size();
      continue;
    }
    text.insert(0, std::exchange(padding, cell.size() - text.size()), ' ');
    std::size_t column = width_of(std::string_view(lines).substr(lines.rfind('\n') + 1));
    if (width != 0 && column != 0 && column + width_of(text) > width) {
      lines += '\n';
      column = 0;
      text.replace(0, text.find_first_not_of(' '), indent, ' ');
    }
    lines += wrapped(text, width, column, indent);
  }
  return lines;
}

std::string wrapped_command(std::string_view command, std::size_t width, std::size_t start) {
  if (width == 0 || start + width_of(command) <= width) return std::string(command);
  std::string lines;
  for (std::size_t column = start; !command.empty();) {
    const std::string_view part = command.substr(0, std::min(command.find_first_of(", "), command.size() - 1) + 1);
    if (column + width_of(part) >= width && !lines.empty()) {
      lines += "\\\n";
      column = 0;
    }
    lines += part;
    column += width_of(part);
    command.remove_prefix(part.size());
  }
  return lines;
}

void print_wrapped(std::FILE* file, std::string_view lead, std::string_view text) {
  const std::string start = printable(lead);
  const std::size_t width = terminal_width(file);
  const std::size_t indent = width_of(start) <= width / 3 ? width_of(start) : 2;
  const std::string lines = width_of(start) < width ? start + wrapped(printable(text), width, width_of(start), indent)
                                                    : wrapped(start + printable(text), width, 0, indent);
  std::fputs((lines + '\n').c_str(), file);
}

}  // namespace pmucat::cli
