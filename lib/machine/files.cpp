#include "lib/machine/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

constexpr std::size_t longest_file = std::size_t{64} * 1024;

Error unreadable(const std::string& path, int cause) {
  return {.code = Code::bad_file,
          .message = "cannot read " + path + ": " + std::generic_category().message(cause),
          .system_error = cause};
}

template <typename T>
Result<T> empty_if_absent(Result<T> result) {
  return !result && result.error().system_error == ENOENT ? T{} : std::move(result);
}

}  // namespace

Result<std::string> read_text(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return unreadable(path, errno);
  const std::unique_ptr<const int, void (*)(const int*)> closer(&file, [](const int* open_file) { close(*open_file); });
  std::string content;
  std::array<char, 4096> chunk;
  while (content.size() < longest_file) {
    const ssize_t count = read(file, chunk.data(), chunk.size());
    if (count < 0) return unreadable(path, errno);
    if (count == 0) break;
    content.append(chunk.data(), count);
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (content.starts_with(byte_order_mark)) content.erase(0, byte_order_mark.size());
  return std::string(syntax::trimmed(content));
}

Result<std::string> read_optional_text(const std::string& path) { return empty_if_absent(read_text(path)); }

Result<std::uint64_t> read_number(const std::string& path, std::uint64_t largest) {
  const auto text = read_text(path);
  if (!text) return text.error();
  auto number = syntax::parse_number(*text, {});
  if (!number || *number > largest) return malformed(path, *text, "expected a number up to " + syntax::hex(largest));
  return number;
}

Result<std::vector<std::string>> list_folder(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) return unreadable(path, errno);
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names,
                    [](const auto& left, const auto& right) { return strverscmp(left.c_str(), right.c_str()) < 0; });
  return names;
}

Result<std::vector<std::string>> list_optional_folder(const std::string& path) {
  return empty_if_absent(list_folder(path));
}

Error malformed(const std::string& path, std::string_view content, std::string_view reason) {
  return {Code::bad_file, path + " holds " + syntax::quoted(content) + ": " + std::string(reason)};
}

}  // namespace pmucat::machine
