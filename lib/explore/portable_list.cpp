#include "lib/explore/list.hpp"

#include "lib/encode/emit.hpp"
#include "lib/encode/portable.hpp"
#include "lib/os/files.hpp"

namespace pmucat {

std::vector<PortableInfo> explore::portable_events_on(const machine::Pmu& core) {
  const catalog::PortableEvents all = catalog::builtin_portable_events();
  std::vector<PortableInfo> rows;
  for (const catalog::Concept& idea : all.concepts) {
    const encode::Target target = encode::portable_target(core, rows.size());
    PortableInfo& row = rows.emplace_back(PortableInfo{all.text(idea.name), all.text(idea.means), core.name});
    if (!core.tables.empty()) row.model = model_of(core);
    if (!target.event.names_event()) continue;
    const catalog::Mapping& mapping = all.mappings[target.portable];
    row.event = all.text(mapping.event);
    if (mapping.terms != 0) row.event.append("/").append(all.text(mapping.terms)).append("/");
    row.close = all.text(mapping.close);
    row.encoding = encode::encoding_of(target.event);
    if (row.encoding && !encode::emit_portable(target, {}, *row.encoding)) row.encoding.reset();
  }
  return rows;
}

Result<std::vector<PortableInfo>> list_portable(const Machine& machine, std::string_view model) {
  return os::catch_read_failure([&]() -> Result<std::vector<PortableInfo>> {
    const machine::System& own = machine::System::of(machine);
    const auto system = model.empty() ? Result<const machine::System*>(&own) : own.for_model(model);
    if (!system) return system.error();
    std::vector<PortableInfo> rows;
    for (const machine::Pmu& core : (*system)->cores()) {
      for (PortableInfo& row : explore::portable_events_on(core)) rows.push_back(std::move(row));
    }
    return rows;
  });
}

}  // namespace pmucat
