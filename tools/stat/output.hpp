// Where the report goes.
#pragma once

#include <cstdio>
#include <span>
#include <string>

namespace pmucat::stat_tool {

/// The file of -o, or else `standard`. An earlier report stays until there is one to put in its place.
/// Throws std::system_error if the file cannot be written.
class Output {
 public:
  Output(std::string path, std::FILE* standard);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// Finds out whether the file can be written, and changes nothing in it.
  void open();
  /// The first call empties the file.
  std::FILE* file();
  [[nodiscard]] bool is_standard_error() const { return file_ == stderr; }
  void flush();
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::FILE* file_ = nullptr;
  bool owns_file_ = false;
  bool is_new_ = false;  ///< `open` made the file, which is removed again if nothing is written
  bool has_begun_ = false;
};

/// Whether `path` is the command's program, or a file that its arguments or its standard input name.
[[nodiscard]] bool is_file_of_command(const std::string& path, std::span<const std::string> command);

}  // namespace pmucat::stat_tool
