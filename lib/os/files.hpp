// Reads the small text files and the folders of sysfs and procfs.
#pragma once

#include <pmucat/error.hpp>

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat::os {

/// A file that may well exist could not be read: no descriptor is free, permission is denied, the disk fails. That says
/// nothing of the machine, so it is thrown past every cache, up to the library's public call, which returns `error`.
struct ReadFailure : std::exception {
  explicit ReadFailure(Error cause) : error(std::move(cause)) {}
  [[nodiscard]] const char* what() const noexcept override { return error.message.c_str(); }

  Error error;
};

/// Runs the work of a public call, which returns a Result, and gives the error of a ReadFailure that it throws.
template <typename Work>
auto catch_read_failure(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const ReadFailure& failure) {
    return failure.error;
  }
}

/// What the functions below do on EMFILE, EIO or the like. `raise` throws ReadFailure, so that no cache records the
/// file as absent. `report` returns the error.
enum class OnIoError { report, raise };

/// The first 64 KiB of a file, without blanks around them. An error names the file and carries errno.
Result<std::string> read_text(const std::string& path, OnIoError on_error = OnIoError::report);

/// Like `read_text`, but empty if there is no such file.
Result<std::string> read_optional_text(const std::string& path, OnIoError on_error = OnIoError::report);

/// A file that holds one number, no greater than `largest`.
Result<std::uint64_t> read_number(const std::string& path, std::uint64_t largest,
                                  OnIoError on_error = OnIoError::report);

/// The names in a folder, with `uncore_cha_2` before `uncore_cha_10`.
Result<std::vector<std::string>> list_folder(const std::string& path, OnIoError on_error = OnIoError::report);

/// Like `list_folder`, but empty if there is no such folder.
Result<std::vector<std::string>> list_optional_folder(const std::string& path, OnIoError on_error = OnIoError::report);

[[nodiscard]] Error malformed(const std::string& path, std::string_view content, std::string_view reason);

}  // namespace pmucat::os
