// Machine is a handle on a System. Its calls that encode are in lib/encode.
#include <pmucat/machine.hpp>

#include "lib/machine/system.hpp"
#include "lib/machine/tables.hpp"

namespace pmucat {

SameRelease::~SameRelease() = default;

Result<Machine> Machine::open(const MachineOptions& options) {
  auto system = machine::System::open(options);
  if (!system) return std::move(system).error();
  return Machine(*std::move(system));
}

std::string_view Machine::cpu() const { return system_->cpu(); }

std::string_view Machine::model() const {
  return system_->models().empty() ? "" : system_->catalog().text(system_->models().front()->name);
}

}  // namespace pmucat
