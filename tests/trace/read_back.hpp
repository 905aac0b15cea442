// Reads a trace as users do: with babeltrace2.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace pmucat::test {

struct Record {
  std::uint64_t time = 0;  ///< Nanoseconds since 1970
  std::uint64_t pid = 0;
  std::uint64_t tid = 0;
  std::string name;
  std::string fields;  ///< As printed: "{ page_faults = 3, value = 7 }"

  /// Throws if there is no such field.
  std::uint64_t operator[](const std::string& field) const {
    const std::size_t at = fields.find(' ' + field + " = ");
    if (at == std::string::npos) throw std::out_of_range("no " + field + " in " + fields);
    return std::stoull(fields.substr(at + field.size() + 4));
  }
};

struct ReadBack {
  std::vector<Record> records;
  std::uint64_t discarded = 0;
  std::size_t gaps = 0;  ///< Warnings of discarded records
  std::string output;

  [[nodiscard]] std::vector<std::uint64_t> values() const {
    std::vector<std::uint64_t> all;
    all.reserve(records.size());
    for (const Record& record : records) all.push_back(record["value"]);
    return all;
  }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(records.size());
    for (const Record& record : records) all.push_back(record.name);
    return all;
  }
};

/// From `[SECONDS.NANOSECONDS] HOST:PROGRAM:(PID) NAME: { tid = TID, thread_name = "..." }, { FIELDS }`.
inline Record parse_record(const std::string& line) {
  const std::size_t pid = line.find(":(") + 2;
  const std::size_t name = line.find(") ", pid) + 2;
  const std::size_t context = line.rfind(": { tid = ");
  return {.time = std::stoull(line.substr(1)) * 1'000'000'000 + std::stoull(line.substr(line.find('.') + 1)),
          .pid = std::stoull(line.substr(pid)),
          .tid = std::stoull(line.substr(context + 10)),
          .name = line.substr(name, context - name),
          .fields = line.substr(line.rfind('{'))};
}

/// Fails the test if babeltrace2 has anything to say but an exact count of discarded records.
inline ReadBack read_back(const std::filesystem::path& dir) {
  const Outcome outcome = run({"babeltrace2", "--clock-seconds", "--no-delta", "--color=never", dir});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  ReadBack trace{.output = outcome.out};
  std::istringstream out(outcome.out);
  for (std::string line; std::getline(out, line);) trace.records.push_back(parse_record(line));
  std::istringstream err(outcome.err);
  const std::string warning = "WARNING: Tracer discarded ";
  for (std::string line; std::getline(err, line); ++trace.gaps) {
    if (!line.starts_with(warning) || line.find(" event") == std::string::npos) {
      ADD_FAILURE() << outcome.err;
      break;
    }
    trace.discarded += std::stoull(line.substr(warning.size()));
  }
  return trace;
}

inline std::vector<std::uint64_t> sequence(std::uint64_t first, std::size_t count) {
  std::vector<std::uint64_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline std::uintmax_t bytes_in(const std::filesystem::path& dir) {
  std::uintmax_t bytes = 0;
  for (const auto& item : std::filesystem::recursive_directory_iterator(dir)) {
    if (item.is_regular_file()) bytes += item.file_size();
  }
  return bytes;
}

}  // namespace pmucat::test
