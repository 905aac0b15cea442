#include "lib/encode/resolve.hpp"

#include <algorithm>

#include "lib/encode/diagnose.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/encode/names.hpp"
#include "lib/encode/portable.hpp"
#include "lib/encode/prefix.hpp"
#include "lib/machine/pmu_rules.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// A colon before a umask, or a name that only libpfm has.
bool is_libpfms_name(const Resolved& resolved) {
  const machine::PmuEvent& event = resolved.targets.front().event;
  if (!resolved.umasks.empty()) return true;
  if (event.entry == nullptr || resolved.naming_term != nullptr) return false;
  return event.is_from(catalog::Origin::libpfm) ||
         std::ranges::count(resolved.name, ':', &syntax::Word::separator) != 0;
}

/// Adds the words after the closing slash to those left over, and decides the dialect.
void settle_modifiers(Resolved& resolved) {
  const syntax::Words suffix = resolved.event.suffix;
  if (suffix.size() == 1 && suffix[0].separator == '\0') {
    resolved.perf_letters = suffix.data();
  } else {
    resolved.leave_modifiers(suffix);
  }
  if (resolved.dialect != Dialect::automatic || resolved.modifiers.empty()) return;
  resolved.dialect = is_libpfms_name(resolved) ? Dialect::libpfm : dialect_of(resolved.modifiers);
}

[[gnu::cold]] Error generic_and_in_table(const Resolved& resolved) {
  const std::string text = catalog::folded(syntax::text_of(resolved.name));
  const std::string tables = std::string(kind_of(*resolved.table_with_generic_name)) + '/' + text + '/';
  return {Code::conflict,
          syntax::quoted(text) + " is both a generic event and an event of the loaded table; write perf::" + text +
              " for the first, or " + tables + " for the second",
          syntax::span_of(resolved.name),
          {"perf::" + text, tables}};
}

/// A kernel that cannot aim a generic event at one core type gets the code that its driver would have chosen.
[[gnu::cold]] void use_own_codes(Targets& targets) {
  for (Target& target : targets) {
    const machine::Pmu& pmu = *target.event.pmu;
    if (!pmu.lacks_extended_type || !target.event.generic || target.numbers) continue;
    const auto code = machine::PmuRules(pmu).config_of(*target.event.generic);
    if (code && pmu.layout().type) target.numbers = Numbers{*pmu.layout().type, *code};
  }
}

/// The last step, once there are targets.
Result<void> finish(Resolved& resolved) {
  if (resolved.table_with_generic_name != nullptr) return generic_and_in_table(resolved);
  if (!resolved.modifiers.empty() || !resolved.event.suffix.empty()) settle_modifiers(resolved);
  if (resolved.targets.front().event.pmu->lacks_extended_type) use_own_codes(resolved.targets);
  return {};
}

/// After a prefix that names a PMU, only a name can follow.
[[gnu::cold]] Result<void> resolve_on_prefix_pmus(Resolved& resolved) {
  auto done = resolve_name(resolved);
  if (done && resolved.targets.empty() && resolved.prefix_pmus.front()->core) done = resolve_constant(resolved);
  if (!done) return done;
  if (resolved.targets.empty()) return unknown_event(resolved);
  return finish(resolved);
}

/// The forms that name no event of a core PMU or of a table.
[[gnu::cold]] Result<void> resolve_other_forms(Resolved& resolved) {
  for (const auto form :
       {resolve_constant, resolve_number, resolve_any_pmu, resolve_other_alias, resolve_tracepoints}) {
    if (auto done = form(resolved); !done || !resolved.targets.empty()) return done;
  }
  return unknown_event(resolved);
}

}  // namespace

Result<void> resolve(Resolved& resolved) {
  if (!resolved.event.prefix.empty()) {
    if (is_portable_prefix(resolved.event.prefix.front())) {
      auto done = resolve_portable(resolved);
      if (done) settle_modifiers(resolved);
      return done;
    }
    if (auto done = resolve_prefix(resolved); !done) return done;
    if (!resolved.prefix_pmus.empty()) return resolve_on_prefix_pmus(resolved);
  }
  // Core PMUs come first, so that a core event reads no file of another PMU.
  auto done = resolve_core_pmu(resolved);
  if (done && resolved.targets.empty()) done = resolve_name(resolved);
  if (done && resolved.targets.empty()) done = resolve_other_forms(resolved);
  if (!done) return done;
  return finish(resolved);
}

Result<void> resolve_on(const machine::Pmu& pmu, Resolved& resolved) {
  auto done = resolve_terms(std::array{&pmu}, resolved);
  if (done) settle_modifiers(resolved);
  return done;
}

}  // namespace pmucat::encode
