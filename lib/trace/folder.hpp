// The folders of a trace: DIR, and in it one for each process.
#pragma once

#include <dirent.h>
#include <pmucat/error.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lib/trace/control.hpp"
#include "lib/trace/segment.hpp"

namespace pmucat::trace {

/// DIR, locked against other starts for as long as this object lives.
struct ClaimedFolder {
  /// Makes the folder and those above it. Fails if it holds a trace.
  static Result<ClaimedFolder> claim(const std::string& dir);

  std::string path;  ///< Absolute, since a trace outlasts changes of the working directory
  std::unique_ptr<DIR, int (*)(DIR*)> entries;
};

/// One process's files, which its threads share. Only `make` allocates; the others fail by setting errno.
class ProcessFolder {
 public:
  explicit ProcessFolder(Control control) : control_(std::move(control)) {}

  /// Makes the folder `name` in DIR, with a number after the name if that is taken.
  Result<void> make(const std::string& name, std::string_view metadata);
  [[nodiscard]] bool write_metadata(std::string_view text) const;

  /// Removes `lost` if it counted nothing. Gives whether only the metadata is left.
  bool finish();
  /// Removes the folder, if it has no records and no losses.
  void remove();

  // The rest is safe from any thread, and in a signal handler.

  /// Adds a stream file with room for `capacity` bytes of records. `hidden_name` is its name with a dot in front.
  [[nodiscard]] std::optional<Segment> add_segment(const FileName& hidden_name, std::size_t capacity,
                                                   const Packet& first);
  void remove_segment(const Segment& segment);

  /// Counts a record that no thread's files could take, in the file `lost`.
  void count_lost_record() const;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Control& control() { return control_; }

 private:
  [[nodiscard]] bool start_counts();
  [[nodiscard]] std::atomic_ref<std::uint64_t> file_count() const {
    return std::atomic_ref(*reinterpret_cast<std::uint64_t*>(file_count_.get()));
  }

  Control control_;
  std::string path_;
  MappedFile file_count_;
  std::optional<Segment> lost_;
};

}  // namespace pmucat::trace
