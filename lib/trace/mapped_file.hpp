// Files that are written through memory, so that the kernel has every store even if the process is killed.
//
// A record may call these from a signal handler. So all but `file_error` allocate nothing, and fail by setting errno.
#pragma once

#include <pmucat/error.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace pmucat::trace {

/// In place of an errno: the trace has taken its share of the free space.
inline constexpr int share_used_up = -1;

/// The least size of a file that is stored to for long. Btrfs keeps a smaller one among its metadata, where it is
/// always copied on write.
inline constexpr std::size_t disk_block = 4096;

/// Why a trace could not be written to `folder`, and the way out.
[[nodiscard]] Error file_error(const std::string& folder, int number);

[[nodiscard]] std::uint64_t free_space(const std::string& folder);
[[nodiscard]] bool has_room(const std::string& folder, std::size_t size);

struct Unmap {
  std::size_t size;
  void operator()(std::byte* memory) const;
};

/// Null after a failure. It holds no descriptor that the program could close, and destroying it leaves the file.
using MappedFile = std::unique_ptr<std::byte, Unmap>;

[[nodiscard]] inline std::size_t size_of(const MappedFile& file) { return file.get_deleter().size; }

/// Makes a new file of zeros, and gives it its blocks and pages now: a later store neither faults nor finds the disk
/// full. The file is locked, with flock(2), for as long as it is mapped.
[[nodiscard]] MappedFile create_file(const std::string& folder, const char* name, std::size_t size);
[[nodiscard]] MappedFile open_file(const std::string& folder, const char* name);

/// Renames `.NAME` to `NAME`, or else removes it. Readers pass over a name that starts with a dot, so a file has one
/// until it is valid.
[[nodiscard]] bool publish_file(const std::string& folder, const char* hidden_name);

// These two only give space back, so a failure loses nothing.
void truncate_file(const std::string& folder, const char* name, std::size_t size);
void remove_file(const std::string& folder, const char* name);

}  // namespace pmucat::trace
