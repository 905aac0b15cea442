#include "lib/machine/tracefs.hpp"

#include <cerrno>

#include "catalog/name.hpp"
#include "lib/machine/pmu_name.hpp"
#include "lib/os/files.hpp"

namespace pmucat::machine {
namespace {

bool selects(std::string_view pattern, std::string_view name) {
  return has_wildcard(pattern) ? matches_wildcard(pattern, name) : catalog::same_name(pattern, name);
}

}  // namespace

const Tracefs::Root& Tracefs::root() const {
  return root_.get([this] {
    Root found;
    for (const char* folder : {"/kernel/tracing/events", "/kernel/debug/tracing/events"}) {
      if (sysfs_.empty()) break;
      auto names = os::list_folder(sysfs_ + folder, os::OnIoError::raise);
      if (!names) continue;
      found.folder = sysfs_ + folder;
      for (std::string& name : *names) found.subsystems.emplace_back().name = std::move(name);
      break;
    }
    return found;
  });
}

Result<void> Tracefs::available() const try {
  if (!root().folder.empty()) return {};
  return Error{Code::unsupported,
               sysfs_.empty() ? "a sysfs with tracefs in it" : "tracefs mounted at " + sysfs_ + "/kernel/tracing"};
} catch (const os::ReadFailure& failure) {
  if (failure.error.code != Code::permission) throw;
  return failure.error;
}

const std::list<Tracefs::EventFolder>& Tracefs::events_of(const Subsystem& subsystem) const {
  return subsystem.events.get([&] {
    std::list<EventFolder> events;
    // Files such as `enable` lie among the subsystems' folders, and among the events'.
    if (const auto names = os::list_folder(root().folder + '/' + subsystem.name, os::OnIoError::raise)) {
      for (const std::string& name : *names) {
        if (name != "enable" && name != "filter") events.emplace_back().name = subsystem.name + ':' + name;
      }
    }
    return events;
  });
}

Result<std::vector<Tracefs::Tracepoint>> Tracefs::find(std::string_view subsystem, std::string_view event) const {
  std::vector<Tracepoint> found;
  for (const Subsystem& folder : root().subsystems) {
    if (!selects(subsystem, folder.name)) continue;
    for (const EventFolder& candidate : events_of(folder)) {
      const std::string_view own_name = std::string_view(candidate.name).substr(folder.name.size() + 1);
      if (!selects(event, own_name)) continue;
      const auto& id = candidate.id.get([&] {
        return os::read_number(root().folder + '/' + folder.name + '/' + std::string(own_name) + "/id", UINT64_MAX,
                               os::OnIoError::raise);
      });
      // Some of ftrace's own events have no id: they cannot be counted, and a wildcard passes over them.
      if (!id && id.error().system_error == ENOENT && has_wildcard(event)) continue;
      if (!id) return id.error();
      found.push_back({candidate.name, *id});
    }
  }
  return found;
}

std::vector<std::string_view> Tracefs::names_in(std::string_view subsystem) const {
  std::vector<std::string_view> names;
  for (const Subsystem& folder : root().subsystems) {
    if (!catalog::same_name(subsystem, folder.name)) continue;
    for (const EventFolder& event : events_of(folder)) names.push_back(event.name);
  }
  return names;
}

}  // namespace pmucat::machine
