// Which tracepoints are on, and what they count.
#pragma once

#include <regex.h>
#include <pmucat/group.hpp>
#include <pmucat/machine.hpp>
#include <pmucat/trace.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat::trace {

struct Counter {
  std::string name;
  std::string unit;
  double scale = 1;
};

class Selection {
 public:
  /// Checks the pattern, and that the calling thread can count the events.
  static Result<Selection> make(const Options& options);

  /// Throws std::bad_alloc if there is no memory to tell.
  [[nodiscard]] bool matches(const char* tracepoint) const;
  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] const std::vector<Counter>& counters() const { return counters_; }
  /// The id of the CPU that the events were encoded for; empty if there are none.
  [[nodiscard]] std::string_view cpu() const {
    return encodings_.machine() != nullptr ? encodings_.machine()->cpu() : "";
  }

  /// Opens the counters, of which there must be some, for the calling thread.
  [[nodiscard]] Result<Group> open_group() const { return Group::open(encodings_); }

 private:
  struct FreeRegex {
    void operator()(regex_t* regex) const;
  };

  Selection() = default;
  Result<void> split(const Options& options);
  Result<void> compile();
  Result<void> encode();

  std::string pattern_;
  std::unique_ptr<regex_t, FreeRegex> regex_;
  std::string events_;
  Events encodings_;
  std::vector<Counter> counters_;
};

}  // namespace pmucat::trace
