// The only place where describing a machine touches the operating system.
#pragma once

#include <pmucat/error.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat::machine {

/// The first 64 KiB of a file, without blanks around them. An error names the file and carries errno.
Result<std::string> read_text(const std::string& path);

/// The same, but empty if there is no such file.
Result<std::string> read_optional_text(const std::string& path);

/// A file that holds one number, no greater than `largest`.
Result<std::uint64_t> read_number(const std::string& path, std::uint64_t largest);

/// The names in a folder, with `uncore_cha_2` before `uncore_cha_10`.
Result<std::vector<std::string>> list_folder(const std::string& path);

/// The same, but empty if there is no such folder.
Result<std::vector<std::string>> list_optional_folder(const std::string& path);

[[nodiscard]] Error malformed(const std::string& path, std::string_view content, std::string_view reason);

}  // namespace pmucat::machine
