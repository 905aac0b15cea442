#include <pmucat/group.hpp>

#include <algorithm>

#include "lib/read/plan.hpp"

namespace pmucat {

Result<Group> Group::open(const Events& events) {
  auto plan = reading::make_plan(events);
  if (!plan) return std::move(plan).error();
  auto state = reading::start(*plan);
  if (!state) return std::move(state).error();
  return Group(*std::move(state));
}

Group::Group(std::unique_ptr<reading::State> state) : reader_(state->reader), state_(std::move(state)) {}
Group::Group(Group&& other) noexcept = default;
Group& Group::operator=(Group&& other) noexcept = default;
Group::~Group() = default;

std::size_t Group::size() const noexcept { return state_->counters.size(); }
std::string_view Group::name(std::size_t index) const { return state_->counters.at(index).name; }
std::string_view Group::unit(std::size_t index) const { return state_->counters.at(index).unit; }
double Group::scale(std::size_t index) const { return state_->counters.at(index).scale; }

Result<Times> Group::times(std::size_t index) const {
  if (const ReadStatus caller(check_caller(*state_->reader)); !caller) return caller.error();
  if (index >= size()) return ReadStatus(PMUCAT_INVALID_ARGUMENT).error();
  Times times;
  for (const reading::KernelGroup& group : state_->groups) {
    if (std::ranges::count(group, index, &reading::Member::counter) == 0) continue;
    reading::GroupValues values;
    if (const ReadStatus status(read_group(group, values)); !status) return status.error();
    times.enabled = std::max(times.enabled, values.times.enabled);
    times.running += values.times.running;
  }
  times.running = std::min(times.running, times.enabled);
  return times;
}

}  // namespace pmucat
