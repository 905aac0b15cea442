#include "lib/libpfm/answer.hpp"

#include <perfmon/pfmlib.h>

#include <algorithm>

#include "lib/libpfm/refusal.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/parse.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::libpfm {
namespace {

/// Which PMUs are there to be named is libpfm's rule, not the encoder's. False if the prefix names none of them.
bool take_prefix(const Library& library, Question& question) {
  const std::size_t colons = question.text.find("::");
  if (colons == std::string_view::npos) return true;
  const std::string_view prefix = syntax::trimmed(question.text.substr(0, colons));
  if (catalog::same_name(prefix, "portable")) return true;
  question.pmu = library.pmu_named(prefix);
  if (question.pmu == nullptr || question.text.rfind("::") != colons) return false;
  if (!question.pmu->needs_prefix && question.pmu->kind != PmuKind::generic) question.text.remove_prefix(colons + 2);
  return true;
}

bool is_generic(const Encoding& encoding) {
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  return type <= PERF_TYPE_HW_CACHE;
}

/// One attr holds one event on one PMU. For a name that several core types or instances have, libpfm takes the first.
[[gnu::cold]] int choose_among_several(const Library& library, Answer& answer) {
  const Question& question = answer.question;
  const bool perfs_form = question.text.find('/') != std::string_view::npos;
  Encoding& first = answer.all.front();
  if (std::ranges::any_of(answer.all, &Encoding::event_index)) return perfs_form ? PFM_ERR_TOOMANY : PFM_ERR_INVAL;
  if (!first.core && (perfs_form || is_generic(first))) return PFM_ERR_TOOMANY;
  if (first.generic_type && !perfs_form) {
    // With no core type in its config, the kernel chooses.
    first.type = first.generic_type;
    first.config[0] &= 0xffff'ffff;
    return PFM_SUCCESS;
  }
  const Pmu& wanted = question.pmu != nullptr ? *question.pmu : library.core();
  const machine::Pmu* kernel_pmu = find_kernel_pmu(wanted.system(), wanted);
  const auto found = std::ranges::find(answer.all, kernel_pmu, [](const Encoding& one) { return one.source.pmu; });
  if (found != answer.all.end()) answer.encoding = &*found;
  return PFM_SUCCESS;
}

/// The PMU whose list may have the encoding's event; null if none.
const Pmu* pmu_of(const Library& library, const Pmu* named, const Encoding& encoding) {
  if (is_generic(encoding)) return &library.generic();
  if (named == nullptr || named->kind == PmuKind::generic) return library.pmu_for(encoding.source.pmu);
  if (named->needs_prefix || named->kind == PmuKind::raw) return named;
  return encoding.source.pmu == find_kernel_pmu(named->system(), *named) ? named : nullptr;
}

/// The listed event that an encoding came from. Its PMU is null if there is none.
EventId listed_event(const Library& library, const Question& question, const Encoding& encoding) {
  const Pmu* pmu = pmu_of(library, question.pmu, encoding);
  if (pmu == nullptr) return {};
  // A number in a umask's place leaves the encoding without a name.
  if (encoding.name.empty()) return find_written_event(library, question);
  const int place = pmu->find_encoded(encoding.name);
  return place >= 0 ? EventId{pmu, place} : EventId{};
}

/// Whether the PMU that the prefix names has the event. `perf` also has what the drivers name in sysfs.
bool is_on(const Pmu& pmu, const Answer& answer) {
  const Encoding& encoding = *answer.encoding;
  if (answer.id.pmu == &pmu) return true;
  return pmu.kind == PmuKind::generic && (!encoding.core || encoding.source.pmu->find_alias(encoding.name) != nullptr);
}

/// With a forced or absent PMU the encoder read no sysfs, so the PMU may lack the type that it has on this host.
[[gnu::cold]] void bind_to_host(const Library& library, Encoding& encoding) {
  const machine::Pmu* pmu = find_in_sysfs(library.host(), encoding.pmu);
  const std::optional<std::uint32_t> type = pmu != nullptr ? pmu->layout().type : std::nullopt;
  if (type) encoding.bind(*type);
}

/// libpfm counts at the caller's default levels, and in the host only, unless the string says otherwise.
void apply_defaults(Encoding& encoding, int levels, const Pmu& pmu) {
  if (!encoding.levels_named && pmu.levels != Levels::none) {
    encoding.exclude_user = (levels & PFM_PLM3) == 0;
    encoding.exclude_kernel = (levels & PFM_PLM0) == 0;
    encoding.exclude_hv = (levels & PFM_PLMH) == 0;
  }
  if (!encoding.modes_named) encoding.exclude_guest = true;
}

/// An event alone belongs to the first core type that lists it, even if only another has a default umask for it.
[[gnu::cold]] int status_on_other_core(const Library& library, Answer& answer) {
  const int place = library.core().find(answer.encoding->name);
  if (place < 0 || answer.question.text.find('/') != std::string_view::npos) return PFM_SUCCESS;
  answer.id = {&library.core(), place};
  return PFM_ERR_UMASK;
}

/// Whether only a core type that LIBPFM_FORCE_PMU has left out has the event.
/// Raw codes and perf's `pmu/terms/` may still be for one.
bool is_on_absent_core(const Library& library, const Answer& answer) {
  const Encoding& encoding = *answer.encoding;
  if (!encoding.core || !encoding.source.pmu->hybrid || is_generic(encoding)) return false;
  if (answer.question.pmu != nullptr || answer.question.text.find('/') != std::string_view::npos) return false;
  // `ix86arch` stays present, and stands for the first core type.
  const Pmu* present = library.pmu_for(encoding.source.pmu);
  if (present != nullptr && !present->own_names) return false;
  return find_written_event(library, answer.question).pmu != &library.raw();
}

int encode_on(const Library& library, const Pmu& pmu, Answer& answer) {
  const Question& question = answer.question;
  if (const auto done = encode::encode_string(pmu.system(), question.text, answer.all); !done) {
    if (done.error().code == Code::system) throw os::ReadFailure(done.error());
    answer.id = find_written_event(library, question);
    return status_of(done.error(), question.text, answer.id);
  }
  answer.encoding = answer.all.data();
  if (answer.all.size() > 1) {
    if (const int status = choose_among_several(library, answer); status != PFM_SUCCESS) return status;
  }
  if (is_on_absent_core(library, answer)) {
    answer.id = find_written_event(library, question);
    return answer.id.pmu != nullptr ? PFM_ERR_ATTR : PFM_ERR_NOTFOUND;
  }
  answer.id = listed_event(library, question, *answer.encoding);
  if (question.pmu != nullptr && !is_on(*question.pmu, answer)) return PFM_ERR_NOTFOUND;
  // perf's `pmu/terms/` and PMUs that libpfm lacks are in no list. They share the raw event's index.
  if (answer.id.pmu == nullptr) answer.id = {&library.raw(), 0};
  const bool on_other_core = question.pmu == nullptr && answer.id.pmu->kind == PmuKind::core && answer.id.pmu != &pmu;
  return on_other_core ? status_on_other_core(library, answer) : PFM_SUCCESS;
}

/// `ix86arch` has its events only under its prefix, which a client that forces it need not write.
[[gnu::cold]] void add_own_prefix(const Pmu& core, Answer& answer) {
  const std::string_view text = syntax::trimmed(answer.question.text);
  if (core.find(family_of(text)) < 0) return;
  answer.with_prefix = (core.name + "::").append(text);
  answer.question = {answer.with_prefix, &core};
}

}  // namespace

int encode(const Library& library, std::string_view text, int default_levels, Answer& answer) {
  Question& question = answer.question;
  question.text = text;
  if (!take_prefix(library, question)) return PFM_ERR_NOTFOUND;
  if (question.pmu == nullptr && library.core().own_names) add_own_prefix(library.core(), answer);
  int status = encode_on(library, question.pmu != nullptr ? *question.pmu : library.core(), answer);
  if (status != PFM_SUCCESS && answer.id.pmu == &library.generic() && question.pmu == nullptr) {
    // Only this host has tracepoints, and a forced CPU is not this host.
    answer.all.clear();
    status = encode_on(library, library.generic(), answer);
  }
  if (status == PFM_SUCCESS) status = status_of_modifiers(answer);
  if (status != PFM_SUCCESS) return status;
  if (!answer.encoding->type) bind_to_host(library, *answer.encoding);
  if (answer.has_levels()) apply_defaults(*answer.encoding, default_levels, *answer.id.pmu);
  if (answer.id.pmu->levels != Levels::all) answer.encoding->exclude_hv = false;
  return PFM_SUCCESS;
}

}  // namespace pmucat::libpfm
