// Events as libpfm's clients see them: a name, with umasks and modifiers as its attributes.
#pragma once

#include <pmucat/machine.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/name.hpp"
#include "lib/encode/modifier_table.hpp"
#include "lib/machine/lazy.hpp"
#include "lib/machine/pmu_event.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::libpfm {

struct Umask {
  std::string name;
  std::string description;
  std::uint64_t code = 0;
  bool is_default = false;
  bool precise = false;
};

struct Event {
  std::string name;
  std::string description;
  std::string equivalent;  ///< The event and umasks that it is another name for, if any
  std::uint64_t code = 0;
  bool precise = false;
  std::vector<Umask> umasks;
  machine::PmuEvent example;               ///< Of a hardware event, the one of its names that takes the most modifiers
  std::vector<const char*> encoded_names;  ///< `Encoding::name` of the event and of each umask, where known
  using Modifiers = machine::Lazy<std::vector<const pmucat::encode::Modifier*>>;
  std::shared_ptr<Modifiers> modifiers = std::make_shared<Modifiers>();  ///< Filled by `modifiers_of`
};

/// The event in a name such as `uops_issued.any` or `UOPS_ISSUED:ANY`.
[[nodiscard]] inline std::string_view family_of(std::string_view name) {
  name = name.substr(0, name.find('.'));
  return name.substr(0, name.find(':'));
}

// For maps whose keys are names in any case.
struct NameHash {
  std::size_t operator()(std::string_view name) const { return catalog::hash_name(name); }
};
struct SameName {
  bool operator()(std::string_view left, std::string_view right) const { return catalog::same_name(left, right); }
};

class EventTable {
 public:
  explicit EventTable(std::vector<Event> events);
  // The index has views of the events' names.
  EventTable(EventTable&&) = default;
  EventTable& operator=(EventTable&&) = delete;

  [[nodiscard]] int size() const { return static_cast<int>(events_.size()); }
  [[nodiscard]] const Event& operator[](int place) const { return events_[place]; }

  /// The place of the event with this name in any case, or of its `equivalent`; -1 if there is none.
  [[nodiscard]] int find(std::string_view name) const {
    const auto found = places_.find(name);
    return found != places_.end() ? found->second : -1;
  }

  /// `find` for an `Encoding::name`, by its address, which is much quicker. -1 only means that `find` is needed.
  [[nodiscard]] int find_encoded(std::string_view name) const {
    const auto found = places_by_address_.find(name.data());
    return found != places_by_address_.end() ? found->second : -1;
  }

 private:
  std::vector<Event> events_;
  std::unordered_map<std::string_view, int, NameHash, SameName> places_;
  std::unordered_map<const char*, int> places_by_address_;
};

/// The vendor's, the driver's and libpfm's names for one of the kernel's PMUs. If `family` is not empty, just the names
/// under it, each as an event of its own.
[[nodiscard]] std::vector<Event> hardware_events(std::span<const machine::Pmu* const> pmus, std::string_view family);

/// The kernel's generic events, under their constants and under perf's names.
[[nodiscard]] std::vector<Event> generic_events();

/// An event for each subsystem, with its tracepoints as umasks. None if tracefs cannot be read.
[[nodiscard]] std::vector<Event> tracepoint_events(const machine::System& system);

[[nodiscard]] std::string upper_case(std::string_view text);

}  // namespace pmucat::libpfm
