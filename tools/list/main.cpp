#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <strings.h>

#include <algorithm>

#include "tools/cli/inputs.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/cli/refusal.hpp"
#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

constexpr const char* tool = "pmu-list";
constexpr int no_match = 1;

constexpr const char* examples = R"(Examples:
  pmu-list TLB miss
  pmu-list --cpu skylakex l2_rqsts
  pmu-list --cpu sapphirerapids --pmu imc '*cas*'
  pmu-list --models
  pmu-list --across 'l2_rqsts.*miss'
  pmu-list --compare skylakex icelakex dtlb
  pmu-list --cpu amdzen4 --portable
  pmu-list --portable --models

Exit status: 0, or 1 if nothing matches, or 2 for a wrong call.)";

struct Options {
  std::string pattern;
  std::string pmu;
  std::string topic;
  std::string across;
  bool models = false;
  bool portable = false;
  bool compare = false;
  bool json = false;

  [[nodiscard]] EventFilter filter() const { return {.pattern = pattern, .pmu = pmu, .topic = topic}; }
};

int nothing_matches(const std::string& what) {
  cli::print_error(tool, {Code::unknown_event, what});
  return no_match;
}

bool matches_glob(const std::string& glob, std::string_view name) {
  return fnmatch(glob.c_str(), std::string(name).c_str(), FNM_CASEFOLD) == 0;
}

/// The pattern is a part of the name, or a glob for all of it.
bool matches(const std::string& pattern, std::string_view name) {
  return matches_glob(is_glob(pattern) ? pattern : '*' + pattern + '*', name);
}

std::vector<ModelInfo> models_matching(const Machine& machine, const std::string& pattern) {
  auto models = list_models(machine).value();
  std::erase_if(models, [&](const ModelInfo& model) { return !matches(pattern, model.name) && model.arch != pattern; });
  return models;
}

int show_models(const Machine& machine, const Options& options) {
  const auto models = models_matching(machine, options.pattern);
  print_models(models, options.json);
  return models.empty() ? nothing_matches("no model matches") : 0;
}

std::vector<PortableInfo> portable_on_models(const Machine& machine, const std::string& pattern) {
  std::vector<PortableInfo> rows;
  for (const ModelInfo& model : models_matching(machine, pattern)) {
    // A system on a chip has no core.
    for (PortableInfo& row : list_portable(machine, model.name).value()) {
      if (!row.model.empty()) rows.push_back(std::move(row));
    }
  }
  return rows;
}

int show_portable_table(const Machine& machine, const Options& options) {
  const auto rows = portable_on_models(machine, options.pattern);
  options.json ? print_portable_as_json(rows) : print_portable_table(rows);
  return rows.empty() ? nothing_matches("no CPU model matches") : 0;
}

/// The encoder knows the near misses, and PAPI's names.
Error no_portable_event(const Machine& machine, const std::string& name) {
  const auto encodings = machine.encode_all(name.find("::") == std::string::npos ? "portable::" + name : name);
  return {Code::unknown_event,
          "no portable event matches",
          {},
          encodings ? std::vector<std::string>() : encodings.error().suggestions};
}

int show_portable(const Machine& machine, const Options& options) {
  auto rows = list_portable(machine).value();
  std::erase_if(rows, [&](const PortableInfo& row) {
    return find_pattern(options.pattern, row.name, row.means) == Found::nowhere &&
           !matches(options.pattern, row.name.substr(row.name.rfind(':') + 1));
  });
  options.json ? print_portable_as_json(rows) : print_portable(rows);
  if (rows.empty()) cli::print_error(tool, no_portable_event(machine, options.pattern));
  return rows.empty() ? no_match : 0;
}

int show_portable_across(const Machine& machine, const Options& options) {
  auto rows = portable_on_models(machine, "");
  std::erase_if(rows, [&](const PortableInfo& row) { return !matches_glob(options.across, row.name); });
  std::ranges::stable_sort(rows, {}, &PortableInfo::name);
  options.json ? print_portable_as_json(rows) : print_portable_across(rows, is_glob(options.across));
  if (rows.empty())
    cli::print_refusal(tool, options.json, "name", options.across, no_portable_event(machine, options.across));
  return rows.empty() ? no_match : 0;
}

int show_across(const Machine& machine, const Options& options) {
  if (matches("portable::*", options.across)) return show_portable_across(machine, options);
  const auto events = list_across(machine, options.across);
  if (!events) {
    cli::print_refusal(tool, options.json, "name", options.across, events.error());
    return events.error().code == Code::unknown_event ? no_match : cli::wrong_call;
  }
  options.json ? print_events_as_json(*events) : print_across(*events, is_glob(options.across));
  return 0;
}

int show_events(const Machine& machine, const Options& options) {
  EventFilter filter = options.filter();
  filter.portable = true;
  auto events = search_events(machine, filter);
  if (!events) {
    cli::print_error(tool, events.error());
    return events.error().code == Code::too_long ? cli::wrong_call : no_match;
  }
  const auto metrics = wants_metrics(filter) ? list_metrics(machine) : std::vector<Metric>();
  if (metrics) add_metrics(machine, *metrics, options.pattern, *events);
  if (!metrics) cli::print_note(tool, "metrics are left out: " + metrics.error().message);
  const bool found = !events->empty();
  if (options.json) {
    print_events_as_json(*events);
  } else if (const std::size_t shown = print_events(machine, *events, options.pattern); shown < events->size()) {
    cli::print_note(tool, fmt::format("{} more match; add a word, or pipe into less", events->size() - shown));
  }
  if (!found) cli::print_error(tool, why_no_match(machine, filter));
  if (machine.model().empty()) {
    cli::print_note(tool, "no table is for " + std::string(machine.cpu()) + ", so only the kernel's names are known");
  } else if (!has_descriptions(machine)) {
    cli::print_note(tool,
                    "this build has no descriptions to show or search; ./setup.sh --descriptions fetches them, or "
                    "give a Linux source tree as -DPMUCAT_DESCRIPTIONS=DIR to CMake or as --tables DIR");
  }
  return found ? 0 : no_match;
}

/// With --tables, a model that is compared with itself has its compiled-in table on the old side.
Result<std::pair<Machine, Machine>> open_both(cli::MachineFlags flags, const std::string& old_cpu,
                                              const std::string& new_cpu, std::string_view format) {
  cli::MachineFlags old_flags = flags;
  old_flags.cpu = old_cpu;
  if (strcasecmp(old_cpu.c_str(), new_cpu.c_str()) == 0) old_flags.tables.clear();
  const auto before = old_flags.open(format);
  if (!before) return before.error();
  flags.cpu = new_cpu;
  const auto after = flags.open(format);
  if (!after) return after.error();
  for (const Machine& machine : {*before, *after}) {
    if (machine.model().empty()) return Error{Code::unknown_cpu, "no table is for " + std::string(machine.cpu())};
  }
  return std::pair(*before, *after);
}

int show_changes(const Machine& before, const Machine& after, const Options& options) {
  // An event may move to another topic or PMU, so the filter waits until both sides are paired.
  const std::vector<EventInfo> old_events = list_events(before).value();
  const std::vector<EventInfo> new_events = list_events(after).value();
  std::vector<Change> changes = changes_between(old_events, new_events);
  const auto old_wanted = search_events(before, options.filter());
  const auto new_wanted = search_events(after, options.filter());
  if (!old_wanted && !new_wanted) {
    cli::print_error(tool, new_wanted.error());
    return new_wanted.error().code == Code::too_long ? cli::wrong_call : no_match;
  }
  std::vector<EventInfo> wanted = old_wanted ? *old_wanted : std::vector<EventInfo>();
  if (new_wanted) wanted.insert(wanted.end(), new_wanted->begin(), new_wanted->end());
  if (wanted.empty()) return nothing_matches("no event of either model matches");
  keep_changes_to(wanted, changes);
  print_changes(changes, options.json);
  if (!options.json) cli::print_note(tool, summary_of(changes));
  return 0;
}

/// Why the options do not go together; empty if they do.
std::string conflict_in(const Options& options, const cli::MachineFlags& flags, std::span<const std::string> words) {
  const bool across = !options.across.empty();
  if (across && (options.models || options.portable || !words.empty())) {
    return "--across takes one name or glob, in quotes, and no pattern, --models or --portable";
  }
  if (options.compare && (across || options.models || options.portable || !(flags.cpu + flags.sysfs).empty())) {
    return "--compare does not go with --cpu, --sysfs, --models, --portable or --across";
  }
  if (options.compare && words.size() < 2) return "--compare takes two models, as in --compare skylakex icelakex";
  if (options.models && words.size() > 1) return "--models takes one pattern, in quotes if it has a *";
  if ((across || options.models || options.portable) && !(options.pmu + options.topic).empty()) {
    return "--pmu and --topic do not go with --models, --portable or --across";
  }
  return {};
}

int run(int argc, char** argv) {
  cli::CommandLine command_line(tool, "Lists and searches the events that a CPU can count.", examples);
  Options options;
  std::vector<std::string> arguments;
  std::string format = "text";
  cli::MachineFlags machine_flags;
  command_line.arguments("PATTERN", arguments,
                         "Words to find in names and descriptions, a part of a name, or a glob for a whole name");
  machine_flags.add_to(command_line);
  command_line.option("--pmu", "PMU", options.pmu, "Only the events of this PMU: cpu_atom, imc, 'uncore_*'");
  command_line.option("--topic", "TOPIC", options.topic, "Only those of this topic: cache, pipeline, software, metric");
  command_line.flag("--models", options.models, "List the CPU models and the versions of their tables");
  command_line.flag("--portable", options.portable, "List the portable events; with --models, as a table of all CPUs");
  command_line.option("--across", "NAME", options.across,
                      "Show which models have a name, and its encodings there; NAME may be a glob");
  command_line.flag("--compare", options.compare,
                    "The first two arguments are models: show what the second re-encodes, drops and adds");
  command_line.choice("--format", {"text", "json"}, format, "Text or JSON Lines");
  if (const auto status = command_line.parse(argc, argv)) return *status;
  options.json = format == "json";
  if (std::ranges::count(arguments, "-") != 0) return command_line.refuse("give the pattern as an argument");
  std::vector<std::string> words;
  cli::for_each_input(arguments, [&](std::string_view word) { words.emplace_back(word); });
  if (const std::string conflict = conflict_in(options, machine_flags, words); !conflict.empty()) {
    return command_line.refuse(conflict);
  }
  options.pattern = fmt::to_string(fmt::join(std::span(words).subspan(options.compare ? 2 : 0), " "));

  if (options.compare) {
    const auto both = open_both(machine_flags, words[0], words[1], format);
    if (!both) cli::print_error(tool, both.error());
    return both ? show_changes(both->first, both->second, options) : cli::wrong_call;
  }
  const auto machine = machine_flags.open(format);
  if (!machine) {
    cli::print_error(tool, machine.error());
    return cli::wrong_call;
  }
  if (options.portable) return (options.models ? show_portable_table : show_portable)(*machine, options);
  if (options.models) return show_models(*machine, options);
  return options.across.empty() ? show_events(*machine, options) : show_across(*machine, options);
}

}  // namespace
}  // namespace pmucat::list_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(list_tool::tool, cli::wrong_call, [&] { return list_tool::run(argc, argv); });
}
