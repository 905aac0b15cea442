#include "lib/count/regions.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pmucat {
namespace count {
namespace {

/// The RegionThreads that one thread has, by the serial of their Regions. It gives them back when it ends.
struct OwnThreads {
  OwnThreads() = default;
  OwnThreads(const OwnThreads&) = delete;
  OwnThreads& operator=(const OwnThreads&) = delete;
  ~OwnThreads() {
    for (const auto& [serial, weak] : by_serial) {
      if (const auto thread = weak.lock()) {
        const std::lock_guard lock(thread->mutex);
        thread->watch.reset();
        thread->group.reset();
        thread->id = 0;
      }
    }
  }

  std::map<std::uint64_t, std::weak_ptr<RegionThread>> by_serial;
};

/// The last look-up in `own_threads`.
struct LastThread {
  std::uint64_t serial = 0;
  RegionThread* thread = nullptr;
};
constinit thread_local LastThread last_thread;

/// A static or thread-local object's destructor may measure after the thread's own have run. It then gets a new list,
/// which is never given back.
OwnThreads& own_threads() {
  static constinit thread_local OwnThreads* own = nullptr;
  struct AtEnd {
    ~AtEnd() {
      delete std::exchange(own, nullptr);
      last_thread = {};
    }
  };
  static thread_local const AtEnd at_end;
  if (own == nullptr) own = new OwnThreads;
  return *own;
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> serials = 0;
  return ++serials;
}

/// Makes it the calling thread's, unless a thread has it.
bool take_over(RegionThread& thread, const Events& events) {
  const std::lock_guard lock(thread.mutex);
  if (thread.id != 0) return false;
  if (!events.empty()) {
    if (auto group = Group::open(events)) {
      thread.group = *std::move(group);
      if (!thread.watch.emplace(*thread.group, events).is_needed()) thread.watch.reset();
    } else {
      thread.open_failure = group.error().message;
    }
  }
  thread.id = pmucat_detail_thread();
  return true;
}

[[gnu::noinline]] void note_other_core_types(Region& region, const pmucat_region_scope& scope) noexcept {
  RegionThread& thread = region.thread;
  thread.watch->look(std::max(thread.clock.now(), scope.time + 1));
  region.partial.fetch_or(thread.watch->missed_since(scope.time), std::memory_order_relaxed);
}

}  // namespace

RegionsState::RegionsState(RegionColumns made) : serial(next_serial()), columns(std::move(made)) {}

RegionThread& RegionsState::calling_thread() {
  auto& by_serial = own_threads().by_serial;
  std::erase_if(by_serial, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<RegionThread>& own = by_serial[serial];
  const std::lock_guard lock(mutex);
  for (std::size_t i = 0; own.expired(); ++i) {
    if (i == threads.size()) threads.push_back(std::make_shared<RegionThread>(trace::ticks_are_steady()));
    if (take_over(*threads[i], columns.counted())) own = threads[i];
  }
  last_thread = {serial, own.lock().get()};
  return *last_thread.thread;
}

Region& RegionsState::add_region(RegionThread& thread, std::string_view name) {
  const std::scoped_lock lock(mutex, thread.mutex);
  if (std::ranges::count(names, name) == 0) names.emplace_back(name);
  return *thread.regions.emplace_back(std::make_unique<Region>(thread, name, columns.counted().list().size()));
}

// The counters are read last on the way in and first on the way out, so that they see little of this.
void RegionsState::enter(std::string_view name, std::uint64_t elements, pmucat_region_scope& scope) {
  RegionThread& thread = last_thread.serial == serial ? *last_thread.thread : calling_thread();
  const auto found = std::ranges::find_if(thread.regions, [&](const auto& region) { return region->name == name; });
  Region& region = found != thread.regions.end() ? **found : add_region(thread, name);
  scope.region = &region;
  scope.elements = elements;
  scope.time = thread.clock.now();
  if (thread.watch) [[unlikely]]
    thread.watch->look(scope.time);
  const ReadStatus status = thread.group ? thread.group->read_all(scope.counts) : ReadStatus(PMUCAT_UNSUPPORTED);
  if (!status) region.failure.store(static_cast<int>(status.code()), std::memory_order_relaxed);
}

void RegionsState::leave(pmucat_region_scope& scope) noexcept {
  Region& region = *static_cast<Region*>(scope.region);
  RegionThread& thread = region.thread;
  if (thread.id != pmucat_detail_thread()) return region.failure.store(PMUCAT_WRONG_THREAD, std::memory_order_relaxed);
  std::array<std::uint64_t, Group::max_size> counts;
  const ReadStatus status = thread.group ? thread.group->read_all(counts) : ReadStatus(PMUCAT_UNSUPPORTED);
  // The clock may step back by some nanoseconds.
  region.time.add(std::max(thread.clock.now(), scope.time) - scope.time);
  if (thread.watch) [[unlikely]]
    note_other_core_types(region, scope);
  region.calls.add(1);
  region.elements.add(scope.elements);
  if (!status) return region.failure.store(static_cast<int>(status.code()), std::memory_order_relaxed);
  for (std::size_t i = 0; SharedSum & sum : region.counts) {
    sum.add(counts[i] - scope.counts[i]);
    ++i;
  }
}

std::vector<RegionSums> RegionsState::sums() {
  const std::lock_guard lock(mutex);
  std::vector<RegionSums> all;
  std::map<std::string_view, std::size_t> places;
  for (const std::string& name : names) {
    places[name] = all.size();
    all.push_back({.name = name, .counts = std::vector<std::uint64_t>(columns.counted().list().size())});
  }
  for (const auto& thread : threads) {
    const std::lock_guard thread_lock(thread->mutex);
    for (const auto& region : thread->regions) {
      RegionSums& sums = all[places[region->name]];
      sums.calls += region->calls.get();
      sums.elements += region->elements.get();
      sums.time += region->time.get();
      for (std::size_t i = 0; i < sums.counts.size(); ++i) sums.counts[i] += region->counts[i].get();
      sums.partial |= region->partial.load(std::memory_order_relaxed);
      const int failure = region->failure.load(std::memory_order_relaxed);
      if (failure == PMUCAT_OK) continue;
      sums.failure = failure == PMUCAT_UNSUPPORTED ? thread->open_failure : ReadStatus(failure).error().message;
    }
  }
  return all;
}

}  // namespace count

Regions::Scope::Scope(const Regions& regions, std::string_view name, std::uint64_t elements) {
  regions.state_->enter(name, elements, scope_);
}

Regions::Scope::~Scope() { count::RegionsState::leave(scope_); }

Result<Regions> Regions::open(std::string_view text) {
  const auto machine = Machine::open();
  if (!machine) return machine.error();
  return open(*machine, text);
}

Result<Regions> Regions::open(const Machine& machine, std::string_view text) {
  auto columns = count::RegionColumns::make(machine, text);
  if (!columns) return std::move(columns).error();
  Regions regions(std::make_unique<count::RegionsState>(*std::move(columns)));

  constexpr int empty_calls = 100;
  for (const char* name : {"warming up", "(empty region)"}) {
    for (int call = 0; call < empty_calls; ++call) const Scope scope(regions, name, 1);
  }
  count::RegionsState& state = *regions.state_;
  state.empty_region = state.sums().back();
  state.names.clear();
  state.calling_thread().regions.clear();
  return regions;
}

Regions::Regions(std::unique_ptr<count::RegionsState> state) : state_(std::move(state)) {}
Regions::Regions(Regions&& other) noexcept = default;
Regions& Regions::operator=(Regions&& other) noexcept = default;
Regions::~Regions() = default;

std::vector<RegionRow> Regions::rows() const {
  std::vector<RegionRow> rows;
  for (const count::RegionSums& sums : state_->sums()) rows.push_back(state_->columns.row_of(sums));
  return rows;
}

RegionRow Regions::empty_region() const { return state_->columns.row_of(state_->empty_region); }

std::string Regions::table() const { return count::table_of(rows(), empty_region()); }

}  // namespace pmucat
