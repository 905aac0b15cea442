#include "lib/os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>
#include <pmucat/detail/system_error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <new>
#include <system_error>

#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::os {
namespace {

constexpr std::size_t longest_file = std::size_t{64} * 1024;

Error unreadable(const std::string& path, int cause, OnIoError on_error) {
  if (cause == ENOMEM) throw std::bad_alloc();
  Error error{.code = Code::bad_file,
              .message = "cannot read " + path + ": " + std::generic_category().message(cause),
              .system_error = cause};
  // The tree has no such file, or has a file for a folder or the other way round.
  if (cause == ENOENT || cause == ENOTDIR || cause == EISDIR) return error;
  error.code = detail::code_of_errno(cause);
  if (cause == EMFILE) error.message += "; raise 'ulimit -n'";
  if (on_error == OnIoError::raise) throw ReadFailure(std::move(error));
  return error;
}

template <typename T>
Result<T> empty_if_absent(Result<T> result) {
  return !result && result.error().system_error == ENOENT ? T{} : std::move(result);
}

}  // namespace

Result<std::string> read_text(const std::string& path, OnIoError on_error) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return unreadable(path, errno, on_error);
  const std::unique_ptr<const int, void (*)(const int*)> closer(&file, [](const int* open_file) { close(*open_file); });
  std::string content;
  std::array<char, 4096> chunk;
  while (content.size() < longest_file) {
    const ssize_t count = read(file, chunk.data(), chunk.size());
    if (count < 0) return unreadable(path, errno, on_error);
    if (count == 0) break;
    content.append(chunk.data(), count);
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (content.starts_with(byte_order_mark)) content.erase(0, byte_order_mark.size());
  // The driver of Intel's hybrid CPUs pads some aliases with NUL bytes.
  content.erase(content.find_last_not_of('\0') + 1);
  return std::string(syntax::trimmed(content));
}

Result<std::string> read_optional_text(const std::string& path, OnIoError on_error) {
  return empty_if_absent(read_text(path, on_error));
}

Result<std::uint64_t> read_number(const std::string& path, std::uint64_t largest, OnIoError on_error) {
  const auto text = read_text(path, on_error);
  if (!text) return text.error();
  auto number = syntax::parse_number(*text, {});
  if (!number || *number > largest) return malformed(path, *text, "expected a number up to " + syntax::hex(largest));
  return number;
}

Result<std::vector<std::string>> list_folder(const std::string& path, OnIoError on_error) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) return unreadable(path, errno, on_error);
  std::vector<std::string> names;
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder.get())) != nullptr;) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  if (errno != 0) return unreadable(path, errno, on_error);
  std::ranges::sort(names,
                    [](const auto& left, const auto& right) { return strverscmp(left.c_str(), right.c_str()) < 0; });
  return names;
}

Result<std::vector<std::string>> list_optional_folder(const std::string& path, OnIoError on_error) {
  return empty_if_absent(list_folder(path, on_error));
}

Error malformed(const std::string& path, std::string_view content, std::string_view reason) {
  return {Code::bad_file, path + " holds " + syntax::quoted(content) + ": " + std::string(reason)};
}

}  // namespace pmucat::os
