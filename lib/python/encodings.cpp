#include "lib/python/encodings.hpp"

#include <pmucat/explain.hpp>
#include <pmucat/list.hpp>
#include <pmucat/tables.hpp>

#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

Dialect dialect_of(py::handle given) {
  const std::string name = text_of(given, "dialect");
  if (name == "automatic") return Dialect::automatic;
  if (name == "perf") return Dialect::perf;
  if (name == "libpfm") return Dialect::libpfm;
  refuse("dialect must be 'automatic', 'perf' or 'libpfm', not '" + name + "'");
}

SharedMachine open_machine(py::handle cpu, py::handle sysfs, py::handle dialect, py::handle tables) {
  MachineOptions options{.cpu = text_of(cpu, "cpu"), .sysfs = path_of(sysfs), .dialect = dialect_of(dialect)};
  std::vector<std::string> paths;
  for (const py::handle path : tables) paths.push_back(path_of(path));
  if (!paths.empty()) options.tables = value_of(open_tables(paths, keep_warning));
  return std::make_shared<Machine>(unlocked([&] { return Machine::open(options); }));
}

py::object encoding_object(const EncodingHandle& handle) {
  const Encoding encoding = handle.bound();
  const Text& events = handle.source->text;
  const Span span = events.characters(encoding.span);
  return Record()
      .add("handle", py::cast(handle))
      .add("event", events.part(encoding.span))
      .add("canonical", canonical(handle.encoding(), events.part(encoding.label)))
      .add("label", events.part(encoding.label))
      .add_members(encoding)
      .add("offset", span.offset)
      .add("length", span.length)
      .make("Encoding");
}

py::object encode_one(const SharedMachine& machine, py::handle events) {
  const Text text(events, "events");
  const Encoding encoding = value_of(machine->encode(text.bytes()), text);
  return encodings_of({machine, Events({&encoding, 1}, text.bytes(), machine.get()), text})[0];
}

py::object encode_many(const SharedMachine& machine, py::handle events) {
  const Text text(events, "events");
  return encodings_of({machine, value_of(machine->encode_all(text.bytes()), text), text});
}

py::object attr_bytes(const EncodingHandle& handle, py::handle size) {
  const auto wanted = number_of<std::size_t>(size, "size");
  union {
    perf_event_attr attr;
    char bytes[4096];  // `to_attr` refuses more.
  } buffer;
  check(to_attr(handle.bound(), &buffer.attr, wanted), handle.source->text);
  return py::bytes(reinterpret_cast<const char*>(&buffer), wanted);
}

py::object bind_type(EncodingHandle handle, py::handle pmu_type) {
  const auto type = number_of<std::uint32_t>(pmu_type, "pmu_type");
  if (!handle.bound().type) handle.bound_type = type;
  return encoding_object(handle);
}

/// The encodings of handles that have one source.
Events picked(std::span<const EncodingHandle> handles, bool with_bound_types) {
  std::vector<std::size_t> positions;
  for (const EncodingHandle& handle : handles) positions.push_back(handle.position);
  Events events = value_of(handles.front().source->events.select(positions));
  for (std::size_t i = 0; with_bound_types && i < handles.size(); ++i) {
    if (const auto type = handles[i].bound_type) events.bind(i, *type);
  }
  return events;
}

py::object notes_list(const std::vector<Note>& all) { return py::list(to_python(all)); }

}  // namespace

Encoding EncodingHandle::bound() const {
  Encoding copy = encoding();
  if (bound_type) copy.bind(*bound_type);
  return copy;
}

py::list encodings_of(Source source) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  py::list list;
  for (std::size_t i = 0; i < shared->events.size(); ++i) list.append(encoding_object({shared, i}));
  return list;
}

void add_listed(Record& record, const std::optional<Encoding>& encoding, const SharedMachine& machine) {
  if (!encoding) {
    record.add("handle", py::none());
    return;
  }
  Encoding listed = *encoding;
  listed.span = listed.label = {};
  const EncodingHandle handle{std::make_shared<const Source>(Source{machine, Events({&listed, 1}, "")})};
  record.add("handle", py::cast(handle));
}

Source joined(py::handle handles, bool with_bound_types) {
  std::vector<EncodingHandle> all;
  for (const py::handle item : handles) all.push_back(item.cast<EncodingHandle>());
  if (all.empty()) refuse("no event is given");
  std::vector<Events> parts;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && all[end].source == all[first].source) ++end;
    parts.push_back(picked(std::span(all).subspan(first, end - first), with_bound_types));
  }
  const Events events = value_of(Events::join(parts));
  return {all.front().source->machine, events, Text(to_python(events.text()), "events")};
}

Source events_of(py::handle machine, py::handle events, const ParseOptions& options) {
  if (py::isinstance<py::str>(events)) {
    Source source{.machine = machine.cast<SharedMachine>(), .text = Text(events, "events")};
    source.events = unlocked([&] { return Events::parse(*source.machine, source.text.bytes(), options); }, source.text);
    return source;
  }
  for (const py::handle item : events) {
    const Source& source = *item.cast<const EncodingHandle&>().source;
    if (source.events.machine() == nullptr) {
      refuse("the encoding is from a listing or a decoding; pass its canonical string instead");
    }
    if (!machine.is_none() && machine.cast<SharedMachine>() != source.machine) {
      refuse("the encodings were made by another machine");
    }
  }
  return joined(events, true);
}

void define_encodings(py::module_& module) {
  py::class_<Machine, SharedMachine>(module, "Machine")
      .def("cpu", [](const Machine& machine) { return to_python(machine.cpu()); })
      .def("model", [](const Machine& machine) { return to_python(machine.model()); })
      .def("notes", [](const Machine& machine) { return notes_list(notes(machine)); })
      .def("encode", encode_one)
      .def("encode_all", encode_many);
  module.def("open_machine", open_machine);

  py::class_<EncodingHandle>(module, "EncodingHandle")
      .def("encoding", encoding_object)
      .def("to_attr", attr_bytes)
      .def("bind", bind_type)
      .def("explain",
           [](const EncodingHandle& handle) {
             return Record().add_members(explain(handle.encoding())).make("Explanation");
           })
      .def("list_terms",
           [](const EncodingHandle& handle) { return py::list(to_python(list_terms(handle.encoding()))); });

  module.def("notes", [](py::handle handles) { return notes_list(notes(joined(handles).events)); });
  module.def("canonical", [](py::handle handles) { return to_python(canonical(joined(handles).events)); });
  module.def("raw_codes", [](py::handle handles) {
    const Source source = joined(handles);
    return to_python(value_of(raw_codes(source.events), source.text));
  });
}

}  // namespace pmucat::python
