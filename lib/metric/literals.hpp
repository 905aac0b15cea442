// The facts about a machine that formulas ask for, such as `#num_packages`.
#pragma once

#include <pmucat/metrics.hpp>

#include <map>
#include <optional>
#include <string>

#include "lib/metric/definitions.hpp"

namespace pmucat::metric {

struct Literal {
  std::optional<double> value;
  bool assumed = false;  ///< It is the default of `core_wide` or `target_cpu`
};

/// Names are in lower case, without `#`.
class Literals {
 public:
  static Result<Literals> make(const machine::System& system, const MetricOptions& options);

  [[nodiscard]] static bool is_literal(std::string_view name);
  /// What the caller set.
  [[nodiscard]] std::optional<double> given(std::string_view name) const;
  /// What the caller set, or else what the machine says.
  [[nodiscard]] Literal get(const std::string& name, CoreType core_type);

 private:
  explicit Literals(const machine::System& system) : system_(&system) {}

  const machine::System* system_;
  std::map<std::string, double, std::less<>> given_;
  std::map<std::pair<std::string, CoreType>, Literal> known_;
};

/// How many values the `?` in POWER's events takes: the chips, or the cores of a chip. Empty if no sysfs tells.
[[nodiscard]] std::optional<double> instance_count(const machine::System& system, bool of_cores);

/// perf's `strcmp_cpuid_str`. Empty if the machine was opened by a name that does not tell.
[[nodiscard]] std::optional<bool> cpu_is(const machine::System& system, CoreType core_type, std::string_view id);

}  // namespace pmucat::metric
