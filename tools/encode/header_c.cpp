#include "tools/encode/header_c.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace pmucat::tools {
namespace {

/// Whether two characters start or end a comment, or start a trigraph.
bool is_unsafe_pair(char first, char second) {
  return (first == '*' && second == '/') || (first == '/' && second == '*') || (first == '?' && second == '?');
}

}  // namespace

std::string comment_text(std::string_view text) {
  std::string result;
  for (const char given : text) {
    const char c = given >= ' ' && given <= '~' && given != '\\' ? given : '?';
    const char before = result.empty() ? ' ' : result.back();
    if (is_unsafe_pair(before, c)) result += ' ';
    if (before != ' ' || c != ' ') result += c;
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

std::string c_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const bool trigraph = c == '?' && result.back() == '?';
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '%' && !trigraph;
    result += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return result + '"';
}

std::string c_comment_lines(std::string_view text, std::string_view hang, std::string_view indent) {
  const std::string safe = comment_text(text);
  std::string lines;
  for (std::string_view rest = safe; !rest.empty();) {
    const std::string start = fmt::format(" * {}{}", indent, lines.empty() ? "" : hang);
    const std::size_t room = c_line_width - start.size();
    const std::size_t space = rest.size() <= room ? rest.size() : rest.substr(0, room + 1).rfind(' ');
    const std::size_t length = space == std::string_view::npos ? room : space;
    lines.append(start).append(rest.substr(0, length)).append("\n");
    rest.remove_prefix(length);
    if (rest.starts_with(' ')) rest.remove_prefix(1);
  }
  return lines;
}

std::string c_lines(std::span<const std::string> items, std::string_view hang) {
  std::string lines;
  std::size_t column = 0;
  for (const std::string& item : items) {
    if (lines.empty()) {
      lines = "\t";
      column = c_tab_width;
    } else if (lines.back() == '"' || column + 1 + item.size() > c_line_width) {
      lines.append("\n\t").append(hang);
      column = c_tab_width + hang.size();
    } else {
      lines += ' ';
      ++column;
    }
    lines += item;
    column += item.size();
  }
  return lines + '\n';
}

std::string macro_name(std::string_view text) {
  std::string result;
  for (const unsigned char c : text) result += std::isalnum(c) != 0 ? static_cast<char>(std::toupper(c)) : '_';
  return result;
}

std::string shell_word(std::string_view text) {
  const auto needs_no_quotes = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-.,:/=@+").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, needs_no_quotes)) return std::string(text);
  std::string word = "'";
  for (const char c : text) {
    if (is_unsafe_pair(word.back(), c)) word += "''";
    word += c == '\'' ? std::string(R"('"'"')") : std::string(1, c);
  }
  return word + '\'';
}

std::string lower_case(std::string_view text) {
  std::string result;
  for (const unsigned char c : text) result += static_cast<char>(std::tolower(c));
  return result;
}

}  // namespace pmucat::tools
