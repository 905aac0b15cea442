// An earlier JSON report, and how today's figures differ from it.
#pragma once

#include <deque>
#include <map>

#include "tools/cli/json_line.hpp"
#include "tools/stat/options.hpp"
#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

class Baseline {
 public:
  static Result<Baseline> read(const std::string& path);

  /// Whether the report is known to be from another CPU model.
  [[nodiscard]] bool is_of_other_model(const Machine& machine) const;
  /// What to say about its CPU, unless that is known to be this one's model.
  [[nodiscard]] std::optional<Note> note_on_cpu(const Machine& machine) const;
  /// What to say if it counted something else than the options do, or its command was killed.
  [[nodiscard]] std::optional<Note> note_on_run(const Options& options) const;
  /// What to say if its command ended with another status than today's.
  [[nodiscard]] std::optional<Note> note_on_status(const Results& results) const;

  /// Gives each row and metric its `change`. Call it once.
  void compare(Results& results);

 private:
  struct Figure {
    std::optional<double> value;
    std::optional<double> spread;
  };

  Change change_of(const std::string& name, const std::string& place, const Figure& now);

  /// By name and place. An event that was counted twice has two.
  std::map<std::pair<std::string, std::string>, std::deque<Figure>> figures_;
  std::string cpu_id_;
  std::string model_;
  std::string target_;  ///< Empty if it does not say
  std::optional<double> status_;
  std::optional<double> signal_;
};

/// What the options count, in words that are the same from run to run: "a command", "CPU 0-3".
[[nodiscard]] std::string target_of(const Options& options);

/// The table of changes, for people.
[[nodiscard]] std::string changes_text(const Results& results, const std::string& path, std::size_t page_width = 0);

/// The keys `baseline`, `change` and `within_spread`.
void add_change(cli::JsonLine& json, const std::optional<Change>& change);

/// Why the counts do not pass --fail-above: a line for each that grew by more than `percent`, or cannot be compared.
[[nodiscard]] std::vector<std::string> gate_failures(const Results& results, double percent);

}  // namespace pmucat::stat_tool
