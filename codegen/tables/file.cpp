#include "codegen/tables/file.hpp"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <new>
#include <system_error>

#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
  void operator()(DIR* folder) const { closedir(folder); }
};

bool means_absent(int cause) { return cause == ENOENT || cause == ENOTDIR; }

[[noreturn]] void fail(const std::string& path, int cause) {
  if (cause == ENOMEM) throw std::bad_alloc();
  if (means_absent(cause)) throw BadFile(path, std::generic_category().message(cause));
  throw UnreadableFile(path, cause);
}

/// With its byte-order mark, or else starting with a character of ASCII.
bool is_utf16(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return true;
  return text.size() >= 4 && ((text[0] == 0 && text[2] == 0) != (text[1] == 0 && text[3] == 0));
}

std::filesystem::file_type type_of(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (!std::filesystem::status_known(status)) fail(path, failure.value());
  return status.type();
}

}  // namespace

BadFile::BadFile(std::string_view place, std::string_view problem)
    : std::runtime_error(concat({place, ": ", problem})) {}

UnreadableFile::UnreadableFile(std::string_view path, int cause)
    : BadFile(path, std::generic_category().message(cause)), system_error(cause) {}

bool is_file(const std::string& path) { return type_of(path) == std::filesystem::file_type::regular; }
bool is_folder(const std::string& path) { return type_of(path) == std::filesystem::file_type::directory; }

bool is_same_file(const std::string& left, const std::string& right) {
  std::error_code absent;
  return std::filesystem::equivalent(left, right, absent);
}

std::string read_file(const std::string& path) {
  if (type_of(path) == std::filesystem::file_type::not_found) fail(path, ENOENT);
  if (!is_file(path)) throw BadFile(path, "not a regular file");
  const std::uintmax_t size = std::filesystem::file_size(path);
  if (size > max_file_size) {
    throw BadFile(path, concat({"larger than the limit of ", std::to_string(max_file_size >> 20), " MiB"}));
  }
  const std::unique_ptr<std::FILE, Close> file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path, errno);
  std::string text(size, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) fail(path, errno);
  if (is_utf16(text)) throw BadFile(path, "the file is in UTF-16; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code ignored;  // A failure that matters shows when the file is opened.
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  const std::unique_ptr<std::FILE, Close> file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    fail(path, errno);
  }
}

// libstdc++'s directory_iterator would end the program if memory ran out.
std::vector<std::string> list_folder(const std::string& path, std::string_view suffix) {
  const std::unique_ptr<DIR, Close> folder(opendir(path.c_str()));
  if (!folder) fail(path, errno);
  std::vector<std::string> names;
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder.get())) != nullptr;) {
    const std::string_view name = entry->d_name;
    if (!name.starts_with('.') && name.ends_with(suffix)) names.emplace_back(name);
  }
  if (errno != 0) fail(path, errno);
  std::ranges::sort(names);
  return names;
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace pmucat::codegen
