// Events that have no name in any table: breakpoints, raw codes, numbered types and tracepoints.
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <limits>

#include "lib/encode/diagnose.hpp"
#include "lib/encode/resolve.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::encode {
namespace {

using machine::Pmu;
using syntax::Word;
using syntax::Words;

Result<std::uint64_t> number_in(const Word& word) { return syntax::parse_number(word.text(), word.span()); }

/// 0 if the word is not made of `r`, `w` and `x`.
Result<std::uint32_t> access_of(const Word& word) {
  // A lone `W` is perf's modifier.
  if (word.has_value || word.key == "W" || word.key.find_first_not_of("rwxRWX") != std::string_view::npos) return 0;
  std::uint32_t access = 0;
  for (const char letter : word.key) {
    const char lower = catalog::fold(letter);
    const std::uint32_t bit = lower == 'r' ? HW_BREAKPOINT_R : lower == 'w' ? HW_BREAKPOINT_W : HW_BREAKPOINT_X;
    if ((access & bit) != 0) return Error{Code::syntax, "a breakpoint takes each of r, w and x once", word.span()};
    access |= bit;
  }
  return access;
}

/// `mem:ADDRESS[/length][:rwx][:modifiers]`
Result<void> resolve_breakpoint(Resolved& resolved) {
  const auto address = number_in(resolved.event.chain[1]);
  if (!address) return address.error();
  Words rest = resolved.event.chain.subspan(2);
  std::uint64_t length = 0;
  if (!rest.empty() && rest.front().separator == '/') {
    const auto given = number_in(rest.front());
    if (!given) return given.error();
    length = *given;
    rest = rest.subspan(1);
  }
  const auto access = rest.empty() ? 0 : access_of(rest.front());
  if (!access) return access.error();
  // x86 wants a long for an instruction, and arm64 the instruction's four bytes.
  const bool wide = *access == HW_BREAKPOINT_X && resolved.system->arch() != catalog::Arch::arm64;
  if (length == 0) length = wide ? HW_BREAKPOINT_LEN_8 : HW_BREAKPOINT_LEN_4;
  const std::uint32_t bp_type = *access != 0 ? *access : std::uint32_t{HW_BREAKPOINT_RW};
  resolved.targets.push_back(
      {{&resolved.system->breakpoint()}, Numbers{PERF_TYPE_BREAKPOINT, {0, *address, length}, bp_type}});
  resolved.leave_modifiers(rest.subspan(*access != 0 ? 1 : 0));
  return {};
}

/// The PMU that the kernel would hand the event to. If this machine shows none, one with no name and no fields.
const Pmu& pmu_for(const machine::System& system, std::uint32_t type, std::uint64_t config) {
  if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE) {
    if (config >> 32 == 0) return system.cores().front();
    type = static_cast<std::uint32_t>(config >> 32);
  }
  if (type == PERF_TYPE_RAW) return system.cores().front();
  const auto has_type = [&](const Pmu& pmu) { return pmu.layout().type == type; };
  for (const Pmu* pmu : {&system.software(), &system.tracepoint(), &system.breakpoint()}) {
    if (has_type(*pmu)) return *pmu;
  }
  if (const auto core = std::ranges::find_if(system.cores(), has_type); core != system.cores().end()) return *core;
  const auto other = std::ranges::find_if(system.others(), has_type);
  return other != system.others().end() ? *other : system.instance(system.software(), "");
}

Result<void> add_numbered(Resolved& resolved, std::uint32_t type, const Result<std::uint64_t>& config, Words rest) {
  if (!config) return config.error();
  machine::PmuEvent event{&pmu_for(*resolved.system, type, *config)};
  if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE) event.generic = {type, *config & 0xffff'ffff};
  resolved.targets.push_back({event, Numbers{type, {*config}}});
  resolved.leave_modifiers(rest);
  return {};
}

}  // namespace

Result<void> resolve_number(Resolved& resolved) {
  const Words chain = resolved.name = resolved.event.chain;
  if (resolved.event.breakpoint) return resolve_breakpoint(resolved);
  if (syntax::is_raw_code(chain[0].text()) && (chain.size() == 1 || chain[1].separator == ':')) {
    const auto config = syntax::parse_number(chain[0].key.substr(1), chain[0].span(), 16);
    return add_numbered(resolved, PERF_TYPE_RAW, config, chain.subspan(1));
  }
  if (chain.size() < 2 || chain[1].separator != ':' || !syntax::is_digit(chain[0].key.front())) return {};
  const auto type = number_in(chain[0]);
  // Some tracepoints, such as 9p's, start with a digit.
  if (!type && type.error().code == Code::syntax) return {};
  if (!type || *type > std::numeric_limits<std::uint32_t>::max()) {
    return Error{Code::out_of_range, "a type takes 0 to 4294967295", chain[0].span()};
  }
  return add_numbered(resolved, static_cast<std::uint32_t>(*type), number_in(chain[1]), chain.subspan(2));
}

Result<void> resolve_tracepoints(Resolved& resolved) {
  const Words chain = resolved.event.chain;
  if (chain.size() < 2 || chain[1].separator != ':' || chain[1].has_value) return {};
  resolved.name = chain.first(2);
  if (!resolved.system->tracefs().available()) return {};
  const auto found = resolved.system->tracefs().find(chain[0].key, chain[1].key);
  if (!found) return placed(found.error(), syntax::span_of(resolved.name));
  for (const auto& [name, id] : *found) {
    resolved.targets.push_back({{&resolved.system->tracepoint()}, Numbers{PERF_TYPE_TRACEPOINT, {id}, 0, name}});
  }
  if (!found->empty()) resolved.leave_modifiers(chain.subspan(2));
  return {};
}

}  // namespace pmucat::encode
