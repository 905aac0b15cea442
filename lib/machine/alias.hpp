// An event that a PMU's driver names in its sysfs `events/` folder.
#pragma once

#include <string>
#include <vector>

#include "lib/machine/layout.hpp"

namespace pmucat::machine {

struct Alias {
  std::string name;
  std::optional<Error> broken;
  detail::Config config{};
  std::uint64_t fields = 0;                   ///< As `Encoding::Source::fields`
  std::vector<const NamedField*> parameters;  ///< Fields that it leaves to the user, with `=?`
  std::uint64_t period = 0;
  double scale = 1;
  std::string unit;
  bool snapshot = false;
  bool per_package = false;
};

/// Whether a file in `events/` says more of an alias, such as its scale, and is not one itself.
[[nodiscard]] bool is_alias_detail(std::string_view file_name);

[[nodiscard]] Alias read_alias(const std::string& folder, const std::string& name, const Layout& layout);

}  // namespace pmucat::machine
