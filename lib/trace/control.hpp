// What the processes of one trace share: a hidden file in its folder, which lasts for as long as processes may join.
#pragma once

#include <pmucat/error.hpp>
#include <pmucat/trace.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "lib/trace/mapped_file.hpp"

namespace pmucat::trace {

/// The file has its blocks from the start, so a process can report through it that the disk is full.
/// Copies refer to the same file. `dir` is absolute.
class Control {
 public:
  static Result<Control> create(const std::string& dir, const Options& options);
  static Result<Control> open(const std::string& dir);

  [[nodiscard]] const std::string& dir() const { return dir_; }
  [[nodiscard]] Options options() const;
  /// From the trace's clock to nanoseconds since 1970. It is measured once, so that all processes agree.
  /// A process in another time namespace has another clock, and measures its own offset.
  [[nodiscard]] std::int64_t clock_offset() const;

  /// Takes bytes from the trace's share of the disk, or gives them back if negative. False if too few are left.
  bool take_space(std::int64_t bytes);

  void note_match();
  [[nodiscard]] bool matched() const;

  void note_folder();
  [[nodiscard]] std::uint32_t folders() const;

  /// Only the first problem is kept. These allocate nothing. An empty message stands for `file_error`'s.
  void note_problem(Code code, const char* message, int system_error = 0);
  void note_problem(const Error& error) { note_problem(error.code, error.message.c_str(), error.system_error); }
  void note_file_error(int number) { note_problem(Code::system, "", number); }
  void note_no_memory() { note_problem(Code::no_memory, "out of memory"); }
  [[nodiscard]] std::optional<Error> problem() const;

  void remove() const;

 private:
  struct Shared;

  explicit Control(std::string dir) : dir_(std::move(dir)) {}
  [[nodiscard]] Shared& shared() const;
  [[nodiscard]] char* strings() const;

  std::string dir_;
  std::shared_ptr<MappedFile> file_ = std::make_shared<MappedFile>();
};

/// Tells pmu-trace, if it runs this process, why the process cannot join the trace.
void report_untraced(const std::string& reason);

}  // namespace pmucat::trace
