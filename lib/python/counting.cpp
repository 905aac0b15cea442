// Group and Counters. Once they are open, each call keeps Python's lock: no thread can close one that another is using,
// and no wait for the lock falls inside what is counted.
#include <pmucat/counters.hpp>
#include <pmucat/group.hpp>

#include <array>

#include "lib/python/encodings.hpp"
#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

/// Making or converting a Python object can run code that closes this, so do neither while `get`'s result is in use.
template <typename Open>
class Closable {
 public:
  explicit Closable(Open open) : open_(std::move(open)) {}

  Open& get() {
    if (!open_) refuse("the counters are closed; read them inside the with block, or before close()");
    return *open_;
  }
  void close() { open_.reset(); }

 private:
  std::optional<Open> open_;
};

Closable<Group> open_group(py::handle machine, py::handle given) {
  const Source source = events_of(machine, given);
  return Closable(unlocked([&] { return Group::open(source.events); }, source.text));
}

/// The names, units and scales.
py::object describe_group(Closable<Group>& closable) {
  std::vector<std::string> names;
  std::vector<std::string> units;
  std::vector<double> scales;
  const Group& group = closable.get();
  for (std::size_t i = 0; i < group.size(); ++i) {
    names.emplace_back(group.name(i));
    units.emplace_back(group.unit(i));
    scales.push_back(group.scale(i));
  }
  return py::make_tuple(to_python(names), to_python(units), to_python(scales));
}

py::object read_one(Closable<Group>& group, py::handle index) {
  const auto position = number_of<std::size_t>(index, "index");
  const Count count = group.get().read(position);
  if (!count) raise_error(count.error());
  return to_python(*count);
}

py::object read_whole_group(Closable<Group>& group) {
  std::array<std::uint64_t, Group::max_size> values;
  const std::span counts(values.data(), group.get().size());
  if (const ReadStatus status = group.get().read_all(counts); !status) raise_error(status.error());
  return list_of(counts, [](std::uint64_t count) { return to_python(count); });
}

py::object group_times(Closable<Group>& group, py::handle index) {
  const auto position = number_of<std::size_t>(index, "index");
  const Times times = value_of(group.get().times(position));
  return Record().add("enabled", times.enabled).add("running", times.running).make("Times");
}

void check_fast_path(Closable<Group>& group, py::handle index) {
  const auto position = number_of<std::size_t>(index, "index");
  check(group.get().fast_path(position));
}

Closable<Counters> open_counters(py::handle machine, py::handle given, py::handle target) {
  const CountersOptions options{.processes = each_of(target["processes"], "a process id", number_of<pid_t>),
                                .threads = each_of(target["threads"], "a thread id", number_of<pid_t>),
                                .command = number_of<pid_t>(target["command"], "command"),
                                .cpus = text_of(target["cpus"], "cpus"),
                                .delayed = flag_of(target["delayed"], "delayed"),
                                .no_inherit = flag_of(target["no_inherit"], "no_inherit"),
                                .skip_unsupported = flag_of(target["skip_unsupported"], "skip_unsupported"),
                                .cgroup = path_of(target["cgroup"])};
  const Source source = events_of(machine, given, {.skip_unsupported = options.skip_unsupported});
  return Closable(unlocked([&] { return Counters::open(source.events, options); }, source.text));
}

template <auto call>
void control(Closable<Counters>& counters) {
  check((counters.get().*call)());
}

Per per_of(py::handle given) {
  const std::string name = text_of(given, "per");
  if (name == "event") return Per::event;
  if (name == "cpu") return Per::cpu;
  if (name == "socket") return Per::socket;
  if (name == "core") return Per::core;
  if (name == "thread") return Per::thread;
  refuse("per must be 'event', 'cpu', 'socket', 'core' or 'thread', not '" + name + "'");
}

py::object reading_object(const Reading& reading) { return Record().add_members(reading).make("Reading"); }

template <auto call>
py::object readings(Closable<Counters>& counters, py::handle given) {
  const Per per = per_of(given);
  return list_of(value_of((counters.get().*call)(per)), reading_object);
}

}  // namespace

void define_counting(py::module_& module) {
  py::class_<Closable<Group>>(module, "Group")
      .def("describe", describe_group)
      .def("read", read_one)
      .def("read_all", read_whole_group)
      .def("times", group_times)
      .def("fast_path", check_fast_path)
      .def("close", &Closable<Group>::close);
  module.def("open_group", open_group);

  py::class_<Closable<Counters>>(module, "Counters")
      .def("start", control<&Counters::start>)
      .def("pause", control<&Counters::pause>)
      .def("reset", control<&Counters::reset>)
      .def("read", readings<&Counters::read>)
      .def("read_and_reset", readings<&Counters::read_and_reset>)
      .def("close", &Closable<Counters>::close);
  module.def("open_counters", open_counters);
}

}  // namespace pmucat::python
