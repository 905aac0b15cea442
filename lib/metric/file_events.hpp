// Finds the events of formulas among those of a file of counts, which may call them by other names.
#pragma once

#include <map>
#include <unordered_map>

#include "lib/metric/counts.hpp"
#include "lib/metric/program.hpp"

namespace pmucat::metric {

/// The number of one of a file's distinct events.
using EventId = std::size_t;

/// Where an input's count is in the file.
struct Match {
  std::vector<EventId> events;  ///< One, or one for each instance of a PMU, to be summed; none if there is no count
  bool user_mode = false;       ///< The file has the event only with `:u`
  std::string reason;           ///< Why a line that looks right was not taken; may be empty
};

class FileEvents {
 public:
  explicit FileEvents(const Machine& machine) : machine_(machine) {}

  Result<EventId> add(const CountLine& line);

  [[nodiscard]] Match find(const Input& input) const;

  /// Empty if the machine cannot encode the event.
  [[nodiscard]] std::span<const Encoding> encodings(EventId event) const { return events_[event].encodings; }

 private:
  struct Event {
    std::string text;
    std::vector<Encoding> encodings;
  };

  /// Without the privilege to count the kernel, perf adds `:u` to every event.
  [[nodiscard]] bool in_user_mode() const { return has_user_only_ && !has_kernel_; }
  [[nodiscard]] Match find_encoded(std::span<const Encoding> encodings) const;
  [[nodiscard]] std::vector<EventId> counts_of(std::span<const Encoding> encodings, bool user_mode) const;

  const Machine& machine_;
  std::vector<Event> events_;
  std::map<std::pair<std::string, std::string>, EventId> by_text_and_pmu_;
  std::unordered_map<std::string, EventId> by_spelling_;
  std::unordered_map<std::string, EventId> by_encoding_;
  /// The events that count on one instance of a PMU, such as `uncore_imc_1`: by encoding, and then by instance.
  std::unordered_map<std::string, std::map<std::string, EventId>> by_instance_;
  bool has_user_only_ = false;
  bool has_kernel_ = false;
};

}  // namespace pmucat::metric
