#include "lib/libpfm/full_name.hpp"

#include <perfmon/pfmlib.h>

#include <tuple>

#include "lib/encode/modifiers.hpp"
#include "lib/libpfm/reading.hpp"
#include "lib/libpfm/registers.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::libpfm {
namespace {

std::uint64_t value_in(const Answer& answer, std::string_view key, int os) {
  const Encoding& encoding = *answer.encoding;
  if (key == "u") return encoding.exclude_user ? 0 : 1;
  if (key == "k") return encoding.exclude_kernel ? 0 : 1;
  if (key == "h" || key == "hv") return encoding.exclude_hv ? 0 : 1;
  if (key == "mg") return encoding.exclude_guest ? 0 : 1;
  if (key == "mh") return encoding.exclude_host ? 0 : 1;
  // With perf_event, `mg` and `mh` say this.
  if (key == "g") return os == PFM_OS_NONE && encoding.exclude_host ? 1 : 0;
  if (key == "excl") return encoding.exclusive ? 1 : 0;
  if (key == "precise" || key == "hw_smpl") return encoding.precise_ip;
  return pmucat::encode::modifier_value(key, encoding).value_or(0);
}

std::string in_libpfms_words(const Answer& answer, const Reading& reading, int os) {
  const Encoding& encoding = *answer.encoding;
  std::string name =
      (answer.id.pmu->name + "::").append(reading.synonym.empty() ? reading.event->name : reading.synonym);
  const auto add = [&](std::string_view key, std::uint64_t value) {
    name.append(":").append(key).append("=").append(std::to_string(value));
  };
  for (const Spelling* umask : reading.umasks) {
    if (reading.synonym.empty()) name.append(":").append(umask->name);
  }
  for (const std::string_view number : reading.numbers) {
    const auto value = syntax::parse_number(number, {});
    name.append(":").append(value ? syntax::hex(*value) : std::string(number));
  }
  bool needs_period = encoding.sample_period != 0;
  for (const std::string_view key : (*reading.form)[os]) {
    if (key == "h" && answer.id.pmu->levels == Levels::user_and_kernel) continue;
    if (needs_period && (key == "precise" || key == "excl")) {
      // libpfm writes the number as both a period and a frequency.
      add(encoding.freq ? "freq" : "period", encoding.sample_period);
      needs_period = false;
    }
    const std::uint64_t value = value_in(answer, key, os);
    if (key != "nf" || value != 0) add(key, value);
  }
  // libpfm loses these two.
  if (encoding.cpu) add("cpu", *encoding.cpu);
  if (encoding.pinned) add("pinned", 1);
  return name;
}

auto what_it_asks(const Encoding& of) {
  return std::tie(of.type, of.config, of.sample_period, of.freq, of.precise_ip, of.exclude_user, of.exclude_kernel,
                  of.exclude_hv, of.exclude_idle, of.exclude_host, of.exclude_guest, of.pinned, of.exclusive, of.cpu);
}

/// `event` is all of `text`. A listed one gets its PMU before it, and the case that it has in the list.
std::string with_pmu(const Answer& answer, const syntax::Event& event, std::string_view text) {
  const Pmu& pmu = *answer.id.pmu;
  const syntax::Word& name = event.chain.front();
  const bool portable = !event.prefix.empty() && answer.question.pmu == nullptr;
  if (portable || pmu.find(name.key) < 0) return std::string(text);
  const bool keeps_case = pmu.kind == PmuKind::raw || answer.encoding->type == PERF_TYPE_TRACEPOINT;
  return (pmu.name + "::")
      .append(keeps_case ? std::string(name.key) : upper_case(name.key))
      .append(text.substr(name.offset + name.key.size()));
}

std::string in_clients_words(const Answer& answer, int os) {
  const Pmu& pmu = *answer.id.pmu;
  const Encoding& encoding = *answer.encoding;
  const std::string_view text = syntax::trimmed(answer.question.text);
  syntax::EventList list;
  list.parse(text).value();
  const syntax::Event event = list.event(0);
  if (event.has_terms || list.item(0).group) return std::string(text);

  std::string result = with_pmu(answer, event, text);
  if (!answer.has_levels() || (os == PFM_OS_NONE && !has_level_bits(pmu))) return result;
  if (!encoding.levels_named && pmu.levels != Levels::none) {
    result.append(encoding.exclude_user ? ":u=0" : ":u=1").append(encoding.exclude_kernel ? ":k=0" : ":k=1");
    if (pmu.levels == Levels::all) result.append(encoding.exclude_hv ? ":h=0" : ":h=1");
  }
  return os != PFM_OS_NONE && !encoding.modes_named ? result + ":mg=0:mh=1" : result;
}

}  // namespace

std::string full_name(const Library& library, const Answer& answer, int os, int default_levels) {
  // Where a name has the vendor's bits or corrected ones, libpfm's definition of it means something else.
  for (const Synonyms synonyms : {Synonyms::replace, Synonyms::keep}) {
    const std::optional<Reading> reading = read_as_libpfm(answer, synonyms);
    if (!reading) break;
    std::string name = in_libpfms_words(answer, *reading, os);
    Answer again;
    const bool encodes = encode(library, name, default_levels, again) == PFM_SUCCESS;
    if (encodes && what_it_asks(*again.encoding) == what_it_asks(*answer.encoding)) return name;
  }
  return in_clients_words(answer, os);
}

}  // namespace pmucat::libpfm
