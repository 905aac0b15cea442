#pragma once

#include <cstdio>
#include <set>

#include "tools/stat/options.hpp"
#include "tools/stat/output.hpp"
#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

/// What each line of JSON says of the machine, so that a report can be evaluated and compared anywhere.
struct Origin {
  std::string cpu_id;
  std::string model;
  std::string facts;  ///< In the syntax of --set
};

class Report {
 public:
  Report(const Options& options, Output& output, std::size_t passes = 1, Origin origin = {})
      : options_(options), output_(output), passes_(passes), origin_(std::move(origin)) {}

  /// Prints it on standard error, unless that would break lines of JSON there. They have it in any case.
  void add_note(PlacedNote note);

  void print(const Results& results);

 private:
  void print_json(const Results& results);
  void print_csv(const Results& results);

  const Options& options_;
  Output& output_;
  std::size_t passes_;
  Origin origin_;
  std::vector<PlacedNote> notes_;
  std::set<std::string> told_;  ///< The reasons that a text report has given
};

/// A count that needs no floating point keeps all of its 64 bits.
[[nodiscard]] std::uint64_t whole_value(const Row& row);

/// perf's words for a row with no value.
[[nodiscard]] const char* missing_text(const Row& row);

/// The percentage of its time for which the event was counting.
[[nodiscard]] double running_share(const Row& row);

// The report in the columns of `perf stat -x`.

[[nodiscard]] std::string csv_report(const Results& results, const Options& options);

// The report for people.

/// Below the rows it gives each reason that is not yet in `told`, and adds it there. Reasons wrap at `width`,
/// unless that is 0.
[[nodiscard]] std::string text_report(const Results& results, const Options& options, std::size_t passes,
                                      std::size_t width, std::set<std::string>& told);

/// Gives a clock the number of CPUs that it stands for, plain counts their rate in its time, and
/// instructions their number in each cycle.
void add_remarks(Results& results);

}  // namespace pmucat::stat_tool
