// What the processes of one trace share: a hidden file in its folder, which lasts until the trace is stopped.
#pragma once

#include <pmucat/error.hpp>
#include <pmucat/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "lib/trace/mapped_file.hpp"

namespace pmucat::trace {

/// The file has its blocks from the start, so a process can report through it that the disk is full.
class Control {
 public:
  static Result<Control> create(const std::string& dir, const Options& options);
  static Result<Control> open(const std::string& dir);

  /// All but `dir`.
  [[nodiscard]] Options options() const;
  /// From the trace's clock to nanoseconds since 1970. It is measured once, so that all processes agree.
  [[nodiscard]] std::int64_t clock_offset() const;

  void note_match();
  [[nodiscard]] bool matched() const;

  void note_folder();
  [[nodiscard]] std::uint32_t folders() const;

  /// Only the first is kept.
  void note_problem(const Error& error);
  [[nodiscard]] std::optional<Error> problem() const;

  void remove() { file_.remove(); }

 private:
  struct Shared;

  explicit Control(MappedFile file) : file_(std::move(file)) {}
  [[nodiscard]] Shared& shared() const;
  [[nodiscard]] char* strings() const;

  MappedFile file_;
};

}  // namespace pmucat::trace
