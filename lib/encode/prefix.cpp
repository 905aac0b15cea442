#include "lib/encode/prefix.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/other_model.hpp"
#include "lib/encode/portable.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

bool goes_by(const catalog::Catalog& catalog, const catalog::Model& model, std::string_view name) {
  return catalog::lists_name(catalog.text(model.libpfm_names), name) ||
         catalog::same_name(catalog.text(model.name), name) ||
         catalog::lists_name(catalog.text(model.other_names), name);
}

}  // namespace

Error refuse_other_model(Resolved& resolved, std::string_view model) {
  const machine::System& system = *resolved.system;
  const syntax::Word& prefix = resolved.event.prefix.front();
  resolved.other_model = model;
  const std::string names = syntax::quoted(prefix.key) + " names the model " + std::string(model);
  if (system.options().cpu.empty()) {
    return {Code::not_on_this_cpu,
            names + ", and this CPU is " + system.description() + "; leave out the prefix to use this CPU's events",
            prefix.span()};
  }
  return {Code::conflict,
          names + ", and these events are for " + system.description() +
              "; leave out the prefix, or choose that CPU for all of them",
          prefix.span()};
}

Result<void> resolve_prefix(Resolved& resolved) {
  const machine::System& system = *resolved.system;
  const syntax::Word& prefix = resolved.event.prefix.front();
  if (resolved.dialect == Dialect::automatic) resolved.dialect = Dialect::libpfm;
  if (catalog::same_name(prefix.key, "perf") || catalog::same_name(prefix.key, "perf_raw")) return {};

  const bool own = std::ranges::any_of(
      system.models(), [&](const catalog::Model* model) { return goes_by(system.catalog(), *model, prefix.key); });
  // With one kind of core, its PMU's name says no more than the model's.
  if (own && !system.cores().front().hybrid) return {};
  const auto libpfms = resolve_libpfm_prefix(resolved);
  if (!libpfms) return libpfms.error();
  if (own || *libpfms) return {};

  const catalog::Catalog& builtin = catalog::builtin();
  const catalog::Model* model = catalog::find_model(builtin, prefix.key);
  if (model == nullptr || !goes_by(builtin, *model, prefix.key)) return unknown_prefix(system, prefix);
  return refuse_other_model(resolved, builtin.text(model->name));
}

std::string_view other_model_in(const machine::System& system, std::string_view text) {
  if (!system.options().cpu.empty() || text.find("::") == std::string_view::npos) return {};
  syntax::EventList list;
  if (!list.parse(text)) return {};
  for (std::size_t i = 0; i < list.item_count(); ++i) {
    const syntax::Item item = list.item(i);
    for (std::size_t member = 0; member < item.event_count; ++member) {
      const syntax::Event event = list.event(item.first_event + member);
      if (event.prefix.empty() || is_portable_prefix(event.prefix.front())) continue;
      Resolved resolved(system, event);
      if (!resolve_prefix(resolved) && !resolved.other_model.empty()) return resolved.other_model;
    }
  }
  return {};
}

std::optional<Machine> other_machine_for(const Machine& host, std::string_view text) try {
  const machine::System& system = machine::System::of(host);
  const std::string_view model = other_model_in(system, text);
  if (model.empty()) return std::nullopt;
  const auto other = system.machine_for(model, "");
  return other ? std::optional(*other) : std::nullopt;
} catch (const os::ReadFailure&) {
  return std::nullopt;  // Encoding on the host then reports it.
}

}  // namespace pmucat::encode
