#include <pmucat/regions.hpp>

#include "lib/python/encodings.hpp"
#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

using SharedRegions = std::shared_ptr<Regions>;

/// The context manager of `measure`. It is native, so that little of the interpreter falls inside the region.
struct RegionBlock {
  SharedRegions regions;
  std::string name;
  std::uint64_t elements = 0;
  std::unique_ptr<Regions::Scope> scope;
};

/// With a column for each value, so that the rows make one table.
py::object region_dict(const RegionRow& row) {
  py::dict columns;
  py::dict reasons;
  columns["name"] = to_python(row.name);
  columns["calls"] = row.calls;
  columns["elements"] = row.elements;
  const auto add = [&](const std::string& name, const py::object& value) {
    const py::object key = to_python(name);
    if (columns.contains(key)) {
      refuse("two columns would be named '" + name + "'; list each once, or give an event a name= term of its own");
    }
    columns[key] = value;
  };
  for (const RegionValue& value : row.values) {
    add(value.name, to_python(value.total));
    add(value.name + " per element", to_python(value.per_element));
    if (!value.reason.empty()) reasons[to_python(value.name)] = to_python(value.reason);
  }
  add("reasons", reasons);
  return columns;
}

SharedRegions open_regions(const Machine& machine, py::handle given) {
  const Text text(given, "text");
  auto regions = std::make_shared<Regions>(unlocked([&] { return Regions::open(machine, text.bytes()); }, text));
  // Names that collide are refused before anything is measured.
  region_dict(regions->empty_region());
  return regions;
}

}  // namespace

void define_regions(py::module_& module) {
  py::class_<RegionBlock>(module, "RegionBlock")
      .def("__enter__",
           [](RegionBlock& block) {
             if (block.scope) refuse("this block is entered already; call measure() again to nest it");
             block.scope = std::make_unique<Regions::Scope>(*block.regions, block.name, block.elements);
           })
      .def("__exit__", [](RegionBlock& block, const py::args& /*exception*/) { block.scope.reset(); });
  py::class_<Regions, SharedRegions>(module, "Regions")
      .def("measure",
           [](const SharedRegions& regions, py::handle name, py::handle elements) {
             return RegionBlock{regions, text_of(name, "name"), number_of<std::uint64_t>(elements, "elements")};
           })
      .def("rows", [](const Regions& regions) { return list_of(regions.rows(), region_dict); })
      .def("empty_region", [](const Regions& regions) { return region_dict(regions.empty_region()); })
      .def("table", [](const Regions& regions) { return to_python(regions.table()); });
  module.def("open_regions", open_regions);
}

}  // namespace pmucat::python
