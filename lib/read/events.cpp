// Opening a Group from a string. It is apart from the rest, which then links no tables.
#include <pmucat/group.hpp>
#include <pmucat/machine.hpp>

namespace pmucat {

Result<Group> Group::open(const Machine& machine, std::string_view events) {
  auto encoded = machine.encode_all(events);
  if (!encoded) return std::move(encoded).error();
  return open(*encoded);
}

Result<Group> Group::open(std::string_view events) {
  auto machine = Machine::open();
  if (!machine) return std::move(machine).error();
  return open(*machine, events);
}

}  // namespace pmucat
