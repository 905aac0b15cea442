#include "lib/explore/namer.hpp"

#include <algorithm>

#include "lib/encode/emit.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/table_events.hpp"
#include "lib/explore/list.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::explore {
namespace {

using machine::Pmu;
using machine::System;

/// The PMUs that a type may stand for, one of each kind.
struct Suspects {
  std::vector<const Pmu*> pmus;
  bool guessed = false;
};

/// `name` is what perf called the PMU, if it did.
Suspects suspects_of(const System& system, std::uint32_t type, std::string_view name) {
  if (type == PERF_TYPE_RAW) return {{&system.cores().front()}};
  const auto those_that = [&](const auto& holds) {
    std::vector<const Pmu*> pmus;
    system.for_each_pmu([&](const Pmu& pmu) {
      const auto same_kind = [&](const Pmu* other) { return kind_of(*other) == kind_of(pmu); };
      if (holds(pmu) && std::ranges::none_of(pmus, same_kind)) pmus.push_back(&pmu);
    });
    return pmus;
  };
  if (type >= PERF_TYPE_MAX && !name.empty()) {
    // Arm's driver names a core's PMU in many ways.
    const bool one_arm_core =
        name.starts_with("armv") && system.cores().size() == 1 && system.arch() == catalog::Arch::arm64;
    return {those_that([&](const Pmu& pmu) { return one_arm_core ? pmu.core : is_called(pmu, name); })};
  }
  auto numbered = those_that([&](const Pmu& pmu) { return pmu.layout().type == type; });
  if (!numbered.empty()) return {std::move(numbered)};
  return {those_that([](const Pmu& pmu) { return pmu.layout().type.value_or(PERF_TYPE_MAX) >= PERF_TYPE_MAX; }), true};
}

/// `target` with what the attr asks besides its type and config.
Encoding with_settings(Encoding target, const System& system, const Encoding& attr) {
  std::copy(attr.config.begin() + 1, attr.config.end(), target.config.begin() + 1);
  target.bp_type = attr.bp_type;
  target.sample_period = attr.sample_period;
  target.precise_ip = attr.precise_ip;
  for (const auto flag : {&Encoding::freq, &Encoding::exclude_user, &Encoding::exclude_kernel, &Encoding::exclude_hv,
                          &Encoding::exclude_idle, &Encoding::exclude_host, &Encoding::exclude_guest, &Encoding::pinned,
                          &Encoding::exclusive}) {
    target.*flag = attr.*flag;
  }
  // Privilege bits in an attr's config have no effect, so they must not become modifiers.
  target.levels_named = target.modes_named = true;
  target.source.system = &system;
  return target;
}

Encoding on_pmu(const System& system, const Pmu& pmu, const Encoding& attr) {
  Encoding target = with_settings(pmu.blank(), system, attr);
  target.config[0] = attr.config[0];
  if (attr.type == PERF_TYPE_RAW) target.type = PERF_TYPE_RAW;
  if (attr.type == PERF_TYPE_SOFTWARE) target.name = machine::name_of({PERF_TYPE_SOFTWARE, attr.config[0]});
  if (target.name.empty()) target.name = "";
  return target;
}

void add_guess_note(Answers& answers, std::uint32_t type) {
  add_note(answers,
           {"assumed_pmu", "type " + std::to_string(type) +
                               " is given out at boot, so the PMU is a guess; that machine's sysfs would tell"});
}

/// The upper half of a generic event's config is the type of one core's PMU, or 0.
Answers name_generic(const System& system, const PrintedAttr& attr) {
  const machine::Generic generic{*attr.fields.type, attr.fields.config[0] & 0xffff'ffff};
  const auto core_type = static_cast<std::uint32_t>(attr.fields.config[0] >> 32);
  const Pmu& first_core = system.cores().front();
  Answers answers;
  if (core_type != 0 && first_core.hybrid) {
    const std::size_t slash = attr.config_remark.find('/');
    const std::string_view name = attr.config_remark.substr(0, slash == std::string_view::npos ? 0 : slash);
    const Suspects suspects = suspects_of(system, core_type, name);
    for (const Pmu* pmu : suspects.pmus) {
      const auto target = pmu->core ? encode::encoding_of({.pmu = pmu, .generic = generic}) : std::nullopt;
      if (target) answers.push_back(name_bits(system, with_settings(*target, system, attr.fields)).front());
    }
    if (suspects.guessed) add_guess_note(answers, core_type);
    if (!answers.empty()) return answers;
  }
  Encoding target{.type = generic.type, .config = {generic.config}, .core = true, .pmu = first_core.name};
  if (const std::string_view name = machine::name_of(generic); !name.empty()) target.name = name;
  answers = name_bits(system, with_settings(target, system, attr.fields));
  if (core_type != 0)
    add_note(answers,
             {"one_core_type", "the attr counts it only on the cores of PMU type " + std::to_string(core_type)});
  return answers;
}

Answers name_on_suspects(const System& system, const PrintedAttr& attr) {
  const std::uint32_t type = *attr.fields.type;
  const Suspects suspects = suspects_of(system, type, attr.type_remark);
  Answers answers;
  for (const Pmu* pmu : suspects.pmus) {
    std::ranges::move(name_bits(system, on_pmu(system, *pmu, attr.fields)), std::back_inserter(answers));
  }
  if (suspects.guessed) {
    const bool any_exact = std::ranges::any_of(answers, is_exact);
    std::erase_if(answers, [&](const Decoded& answer) {
      return any_exact ? !is_exact(answer) : answer.match == Match::fields || !answer.encoding.core;
    });
    add_guess_note(answers, type);
  }
  if (!answers.empty()) return answers;
  answers = name_bits(system, attr.fields);
  const std::string pmu =
      attr.type_remark.empty() ? "of type " + std::to_string(type) : syntax::quoted(attr.type_remark);
  add_note(answers, {"unknown_pmu", system.description() + " has no known PMU " + pmu});
  return answers;
}

/// Whether what the answer counts may depend on config words after the first.
bool may_need_more_words(const Decoded& answer) {
  const Encoding& target = answer.encoding;
  if (target.type == PERF_TYPE_BREAKPOINT) return true;
  if (!encode::is_in_layout(target)) return false;
  if (!target.core) {
    return std::ranges::any_of(target.source.pmu->layout().named(),
                               [](const auto& named) { return named.field.word != 0; });
  }
  return std::ranges::any_of(encode::events_with_code(*target.source.pmu, target.config), [&](const auto& event) {
    const auto named = encode::encoding_of(event);
    return named && named->config[1] != 0;
  });
}

}  // namespace

Answers name_attr(const System& system, const PrintedAttr& attr) {
  const Encoding& fields = attr.fields;
  const bool generic = fields.type == PERF_TYPE_HARDWARE || fields.type == PERF_TYPE_HW_CACHE;
  Answers answers = generic ? name_generic(system, attr) : name_on_suspects(system, attr);
  if (attr.cut_short) {
    add_note(answers, {"missing_fields",
                       "the attr is cut short, and the fields that it lacks, such as exclude_kernel, were taken as 0"});
  } else if (attr.abbreviated && std::ranges::any_of(answers, may_need_more_words)) {
    add_note(answers, {"missing_fields",
                       "the line leaves out config1 and config2, which were taken as 0; strace -v shows them"});
  }
  if (fields.type == PERF_TYPE_TRACEPOINT && !attr.config_remark.empty()) {
    add_note(answers, {"perfs_name", "perf calls it " + syntax::quoted(attr.config_remark)});
  }
  if ((fields.exclude_user && fields.exclude_kernel && fields.exclude_hv) ||
      (fields.exclude_host && fields.exclude_guest)) {
    add_note(answers,
             {"counts_nothing", "the attr excludes every level, or both host and guest, which no modifier can say"});
  }
  return answers;
}

}  // namespace pmucat::explore
