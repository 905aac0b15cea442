#include "tools/stat/output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <system_error>
#include <utility>

#include "tools/cli/diagnostic.hpp"

namespace pmucat::stat_tool {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::is_regular_file(one, absent) && fs::equivalent(one, other, absent);
}

}  // namespace

Output::Output(std::string path, std::FILE* standard) : path_(std::move(path)) {
  if (path_.empty()) {
    file_ = standard;
  } else if (path_ == "-" || is_same_file(path_, "/dev/stdout")) {
    file_ = stdout;
  } else if (is_same_file(path_, "/dev/stderr")) {
    file_ = stderr;
  }
}

Output::~Output() {
  if (owns_file_) std::fclose(file_);
  if (is_new_ && !has_begun_) unlink(path_.c_str());
}

void Output::open() {
  if (file_ != nullptr) return;
  struct stat before{};
  const bool existed = lstat(path_.c_str(), &before) == 0;
  file_ = std::fopen(path_.c_str(), "ae");
  if (file_ == nullptr) fail();
  owns_file_ = true;
  is_new_ = !existed;
}

std::FILE* Output::file() {
  open();
  // A name such as /dev/fd/3 stands for a file that the shell has opened, and emptied unless it is to be added to.
  const bool is_descriptor = path_.starts_with("/dev/fd/") || path_.starts_with("/proc/self/fd/");
  if (!std::exchange(has_begun_, true) && owns_file_ && !is_descriptor) {
    // A pipe or a device has nothing to empty.
    if (ftruncate(fileno(file_), 0) != 0 && errno != EINVAL) fail();
  }
  return file_;
}

void Output::flush() {
  if (file_ != nullptr && (std::fflush(file_) != 0 || std::ferror(file_) != 0)) fail();
}

void Output::close() {
  flush();
  if (std::exchange(owns_file_, false) && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void Output::fail() const {
  const int number = errno;
  const std::string name = path_.empty() || path_ == "-" ? "the report" : cli::printable(path_);
  throw std::system_error(number, std::generic_category(), "cannot write " + name);
}

bool is_file_of_command(const std::string& path, std::span<const std::string> command) {
  if (command.empty()) return false;
  const char* folders = std::getenv("PATH");
  std::istringstream search_path(folders != nullptr ? folders : "");
  for (std::string folder; std::getline(search_path, folder, ':');) {
    if (is_same_file(path, fs::path(folder) / command.front())) return true;
  }
  const auto names_it = [&](const std::string& word) {
    return is_same_file(path, word) || is_same_file(path, word.substr(word.find('=') + 1));
  };
  return std::ranges::any_of(command, names_it) || is_same_file(path, "/dev/stdin");
}

}  // namespace pmucat::stat_tool
