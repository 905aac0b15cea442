#include <linux/perf_event.h>
#include <pmucat/explain.hpp>
#include <pmucat/notes.hpp>

#include <algorithm>
#include <set>

#include "catalog/cpu.hpp"
#include "catalog/portable.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/stands_for.hpp"
#include "lib/machine/pmu_rules.hpp"
#include "lib/machine/unknown_cpu.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace {

constexpr std::uint64_t event_and_umask_bits = 0xffff;

std::string subject_of(const Encoding& encoding) {
  return encoding.name.empty() ? "the code " + syntax::hex(encoding.config[0]) : std::string(encoding.name);
}

std::string guess_message(const machine::System& system) {
  return "no table has " + system.cpu() + ", so it gets only the events on which " + system.family_text() +
         " agree; that they hold for the whole family is a guess";
}

/// Whether the encoding has the event code and umask of one of its PMU's aliases.
bool has_code_of(const Encoding& encoding, std::string_view alias) {
  if (!encode::is_in_layout(encoding)) return false;
  const machine::Pmu& pmu = *encoding.source.pmu;
  const machine::PmuEvent event = event_on(pmu, alias, pmu.catalog.find(alias));
  const auto own = event.is_alias() ? encode::encoding_of(event) : std::nullopt;
  return own && ((own->config[0] ^ encoding.config[0]) & event_and_umask_bits) == 0;
}

/// Newer tables do not say so of the load-latency events, which the driver turns on only for precise sampling.
bool needs_precise(const Encoding& encoding) {
  const machine::Pmu& pmu = *encoding.source.pmu;
  const catalog::Entry* entry = encode::entry_of(encoding);
  if (entry != nullptr && pmu.catalog.traits_of(*entry).precise == catalog::Precise::required) return true;
  // A guest has no such alias.
  const machine::NamedField* latency = pmu.layout().find("ldlat");
  if (entry != nullptr && latency != nullptr && (encoding.source.fields & pmu.layout().bit_of(*latency)) != 0)
    return true;
  return has_code_of(encoding, "mem-loads");
}

/// The event that the driver wants before a load-latency event whose data source is sampled, at the same levels.
/// Empty if it wants none.
std::optional<Encoding> auxiliary_for(const Encoding& encoding) {
  if (!has_code_of(encoding, "mem-loads")) return std::nullopt;
  const machine::Pmu& pmu = *encoding.source.pmu;
  const machine::PmuEvent event = event_on(pmu, "mem-loads-aux", pmu.catalog.find("mem-loads-aux"));
  auto auxiliary = event.is_alias() ? encode::encoding_of(event) : std::nullopt;
  if (!auxiliary) return std::nullopt;
  auxiliary->name = "mem-loads-aux";
  auxiliary->exclude_user = encoding.exclude_user;
  auxiliary->exclude_kernel = encoding.exclude_kernel;
  auxiliary->exclude_hv = encoding.exclude_hv;
  return auxiliary;
}

/// "cpu/mem-loads/p", or the canonical string if terms have changed the named event.
std::string spelled_by_name(const Encoding& encoding) {
  const machine::Pmu& pmu = *encoding.source.pmu;
  const machine::PmuEvent event = event_on(pmu, encoding.name, pmu.catalog.find(encoding.name));
  const auto named = event.names_event() ? encode::encoding_of(event) : std::nullopt;
  std::string text = canonical(encoding);
  if (!named || named->config != encoding.config || encoding.sample_period != 0) return text;
  return pmu.name + '/' + std::string(encoding.name) + text.substr(text.rfind('/'));
}

/// A string that samples a precise event, such as "{cpu/mem-loads-aux/,cpu/mem-loads/p}".
std::string sampling_string(const Encoding& encoding) {
  const auto auxiliary = auxiliary_for(encoding);
  if (!auxiliary) return spelled_by_name(encoding);
  return '{' + spelled_by_name(*auxiliary) + ',' + spelled_by_name(encoding) + '}';
}

class NoteList {
 public:
  /// `group` ends with the encoding, and starts with its leader.
  void add_notes_on(std::span<const Encoding> group, std::size_t index) {
    index_ = index;
    try {
      note_last_of(group);
    } catch (const os::ReadFailure& failure) {
      add("not_checked", "there may be more to say of these events, but " + failure.error.message);
    }
  }

  std::vector<Note> take() && { return std::move(notes_); }

 private:
  void note_last_of(std::span<const Encoding> group) {
    const Encoding& encoding = group.back();
    if (encoding.assumed) {
      add("no_core_pmu",
          "this kernel shows no core PMU, as in most virtual machines: core events encode, but will not count here");
    }
    if (encoding.deprecated) add("deprecated", "the vendor has deprecated " + std::string(encoding.name));
    if (encoding.source.pmu == nullptr) return;
    if (encoding.source.portable != 0) note_portable(encoding);
    if (const catalog::Entry* entry = encode::entry_of(encoding)) note_table(encoding, *entry);
    if (machine::generic_of(encoding)) note_generic(encoding);
    note_refusal(encoding);
    if (!encoding.core) return;
    note_precise(group);
    if (encode::is_in_layout(encoding)) note_leader(group);
  }

  void add(std::string_view code, std::string message) {
    if (seen_.insert(message).second) notes_.push_back({code, std::move(message), index_});
  }

  void note_errata(const Encoding& encoding, catalog::Entry entry) {
    const catalog::Catalog& catalog = encoding.source.pmu->catalog;
    if (const std::string_view errata = catalog.text(catalog.traits_of(entry).errata); !errata.empty()) {
      add("errata", subject_of(encoding) + " may miscount: see the vendor's errata " + std::string(errata));
    }
  }

  /// It has the errata of the event that the driver counts for it, unless it gets a fixed counter in that one's place.
  void note_generic(const Encoding& encoding) {
    if (encoding.name == "cycles" || encoding.name == "instructions") return;
    const machine::Pmu& pmu = *encoding.source.pmu;
    const catalog::Name* name = pmu.catalog.find(encode::stands_for(encoding));
    if (const catalog::Entry* entry = name != nullptr ? pmu.find(*name) : nullptr) note_errata(encoding, *entry);
  }

  void note_table(const Encoding& encoding, catalog::Entry entry) {
    const machine::System* system = encoding.source.system;
    if (system != nullptr && !system->family().empty()) add("guessed_table", guess_message(*system));
    const machine::Pmu& pmu = *encoding.source.pmu;
    note_errata(encoding, entry);
    if (pmu.folder.empty() && pmu.catalog.tables[entry.table].no_driver) {
      add("not_in_driver", "Linux's driver has no PMU " + pmu.name + " on this CPU, so its events will not open");
    }
  }

  void note_portable(const Encoding& encoding) {
    const catalog::PortableEvents all = catalog::builtin_portable_events();
    const catalog::Mapping& mapping = all.mappings[encoding.source.portable];
    if (mapping.close == 0) return;
    std::string text(encoding.name);
    if (mapping.terms != 0) text.append("/").append(all.text(mapping.terms)).append("/");
    if (encoding.source.pmu->hybrid) text.append(" on ").append(encoding.pmu);
    text.append(" is only close to ").append(all.text(all.concepts[mapping.concept_index].name));
    add("close_stand_in", text.append(". ").append(all.text(mapping.close)));
  }

  void note_refusal(const Encoding& encoding) {
    const machine::Pmu& pmu = *encoding.source.pmu;
    const machine::PmuRules rules(pmu);
    const auto generic = machine::generic_of(encoding);
    const auto* rule = rules.find(catalog::RuleKind::refused, rules.query_for(encoding));
    if (generic && rules.lacks(*generic)) {
      add("not_in_driver", "the driver of " + pmu.name + " has no code for " + subject_of(encoding) +
                               " on this CPU, so it will not open");
    } else if (rule != nullptr && rule->with == catalog::with_exclusion) {
      add("no_exclusions",
          std::string(kind_of(pmu)) + " counts at every level, and its driver refuses :u, :k, :h, :G, :H and :I");
    } else if (const std::string cause = rules.refusal(encoding); !cause.empty()) {
      add("refused_by_driver", subject_of(encoding) + " will not open: it " + cause);
    }
  }

  /// A precise event opens only with a period, so the advice is for programs that sample, and says so.
  void note_precise(std::span<const Encoding> group) {
    Encoding precise = group.back();
    const bool is_precise = precise.precise_ip != 0 || precise.precise_max;
    if (!is_precise && !needs_precise(precise)) return;
    if (!is_precise) precise.precise_ip = 1;
    const std::string refusal = machine::PmuRules(*precise.source.pmu).refusal(precise);
    const std::string subject = subject_of(precise);
    const auto is_auxiliary = [](const Encoding& member) { return has_code_of(member, "mem-loads-aux"); };

    if (!is_precise) {
      const std::string way_out = refusal.empty() ? "a sampler such as perf record takes " + sampling_string(precise)
                                                  : "nor does it open with :p: it then " + refusal;
      add("needs_precise", subject + " is for precise sampling only, so a plain count of it means nothing; " + way_out);
    } else if (refusal.empty() && auxiliary_for(precise) &&
               std::ranges::none_of(group.first(std::min(group.size(), longest_group)), is_auxiliary)) {
      add("needs_leader", "a sampler that records the data source of " + subject +
                              ", such as perf mem, needs mem-loads-aux before it: " + sampling_string(precise));
    }
  }

  void note_leader(std::span<const Encoding> group) {
    const Encoding& encoding = group.back();
    const machine::Pmu& pmu = *encoding.source.pmu;
    if (const auto* metric = machine::PmuRules(pmu).find(catalog::RuleKind::metric, {encoding.config})) {
      const std::string leader(machine::text_of(*metric));
      if (group.front().pmu != encoding.pmu || group.front().config[0] != metric->value) {
        add("needs_leader",
            subject_of(encoding) + " opens only in a group that " + leader + " leads; write {" + leader + ",...}");
      }
    }
  }

  static constexpr std::size_t longest_group = 64;  // No PMU has more counters.
  std::vector<Note> notes_;
  std::set<std::string> seen_;
  std::size_t index_ = 0;
};

}  // namespace

std::vector<Note> notes(std::span<const Encoding> encodings) {
  NoteList list;
  for (std::size_t i = 0, leader = 0; i < encodings.size(); ++i) {
    if (encodings[i].leader_index != encodings[leader].leader_index) leader = i;
    list.add_notes_on(encodings.subspan(leader, i + 1 - leader), i);
  }
  return std::move(list).take();
}

std::vector<Note> notes(const Machine& machine) {
  const machine::System& system = machine::System::of(machine);
  std::vector<Note> all;
  if (!system.family().empty()) all.push_back({"guessed_table", guess_message(system)});
  if (const std::string hint = system.models().empty() ? machine::hint_for_id(system.cpu()) : ""; !hint.empty()) {
    all.push_back({"doubtful_cpu_id", "no table has " + system.cpu() + "; " + hint});
  }
  if (system.sysfs().empty() && model_of(system.cores().front()) == catalog::arm_architecture) {
    all.push_back({"architectural_events",
                   "no table has this core, so it gets the events of Arm's architecture; it counts only those that "
                   "its PMU's events folder lists, which --sysfs reads"});
  }
  for (std::string& doubt : encode::doubts_about_units(system)) all.push_back({"doubtful_unit", std::move(doubt)});
  return all;
}

}  // namespace pmucat
