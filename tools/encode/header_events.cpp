// Which models a header is for, and what each event means on them.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <pmucat/explain.hpp>
#include <pmucat/notes.hpp>

#include <algorithm>
#include <cctype>
#include <map>

#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/encode/formats.hpp"
#include "tools/encode/header.hpp"

namespace pmucat::tools {
namespace {

using Machines = std::map<std::string, Machine>;

// C99 promises string literals of 4095 bytes.
constexpr std::size_t longest_header_event = 4000;

/// The `Explanation::source` of the built-in copy of an alias.
constexpr std::string_view drivers_source = "the driver's aliases";

Result<Machine> open_model(MachineOptions options, const std::string& cpu) {
  options.cpu = cpu;
  return Machine::open(options);
}

Result<Machines> open_chosen(const MachineOptions& options, std::span<const std::string> cpus, Header& header) {
  Machines machines;
  for (const std::string& cpu : cpus) {
    auto machine = open_model(options, cpu);
    if (!machine) return std::move(machine).error();
    const std::string model(machine->model());
    if (std::ranges::count(header.rules, model, &CpuRule::model) == 0) {
      return Error{Code::unknown_cpu, fmt::format("no table is for the CPU '{}'; see 'pmu-list --models'", cpu)};
    }
    for (const Note& note : notes(*machine)) header.notes.push_back(note.message);
    // The header is for the whole model, of which this CPU may lack a PMU.
    machine = open_model(options, model);
    if (!machine) return std::move(machine).error();
    machines.emplace(model, *std::move(machine));
  }
  return machines;
}

Result<Machines> open_all(const MachineOptions& options, std::span<const CpuRule> rules) {
  std::map<std::string, std::string> cpus = {{std::string(other_model), "Unknown-0-0-0"}};
  for (const CpuRule& rule : rules) cpus.emplace(rule.model, rule.model);
  Machines machines;
  for (const auto& [model, cpu] : cpus) {
    auto machine = open_model(options, cpu);
    if (!machine) return std::move(machine).error();
    machines.emplace(model, *std::move(machine));
  }
  return machines;
}

Result<void> check_fits_a_header(std::span<const Encoding> encodings) {
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    const Encoding& encoding = encodings[i];
    const auto refusal = [&](const char* why) { return Error{Code::unsupported, why, encoding.span}; };
    if (encoding.event_index != 0 || encoding.leader_index != i) {
      return refusal("a header holds single events; give each as an argument of its own, and group them as you open");
    }
    if (encoding.cpu || !encoding.cpu_list.empty() || std::ranges::any_of(opener_flags(encoding), &NamedValue::value)) {
      return refusal("a header holds only attrs, and no field of one says :P, :S, :W, :b, :X, percore or cpu=");
    }
    if ((encoding.config[3] | encoding.config[4]) != 0)
      return refusal("a header cannot set config3 or config4, which older kernel headers lack");
  }
  return {};
}

bool only_lacks(const Error& error) {
  return error.code == Code::unknown_event || error.code == Code::not_on_this_cpu || error.code == Code::unknown_pmu ||
         error.code == Code::pmu_absent;
}

/// Of the models' refusals, one of a model that has the event; or else the one whose advice most models share.
Error most_telling(const std::vector<Error>& errors) {
  const auto advice = [](const Error& error) { return error.suggestions.empty() ? "" : error.suggestions.front(); };
  Error best = *std::ranges::max_element(errors, {}, [&](const Error& error) {
    return std::pair(!only_lacks(error),
                     error.suggestions.empty() ? 0 : std::ranges::count(errors, advice(error), advice));
  });
  if (best.code == Code::unknown_event && errors.size() > 1) best.message = "no model has this event";
  return best;
}

/// The models that get each message, by the code of its note.
using Notes = std::map<std::string_view, std::map<std::string, std::vector<std::string_view>>>;

/// The same message from several models is given once. A comment only counts the messages of a code that has many,
/// except for close stand-ins: a reader of the header must see what is counted on each model, and how it differs.
void add_notes(HeaderEvent& event, const Notes& notes) {
  constexpr std::size_t most_in_a_comment = 2;
  for (const auto& [code, messages] : notes) {
    const bool in_full = code == "close_stand_in" || messages.size() <= most_in_a_comment;
    std::set<std::string_view> all_models;
    for (const auto& [message, models] : messages) {
      const std::string more = models.size() > 1 ? fmt::format(" and {} more", models.size() - 1) : "";
      event.notes.push_back(fmt::format("{}{}: {}", models.front(), more, message));
      if (in_full) event.comments.push_back(fmt::format("{}: {}", fmt::join(models, ", "), message));
      all_models.insert(models.begin(), models.end());
    }
    if (in_full) continue;
    std::string words(code);
    std::ranges::replace(words, '_', ' ');
    event.comments.push_back(
        fmt::format("{} on {} models; 'pmu-encode --cpu MODEL EVENT' explains", words, all_models.size()));
  }
}

void add_note(HeaderEvent& event, const std::string& note) {
  event.notes.push_back(note);
  event.comments.push_back(note);
}

struct Answers {
  std::vector<ModelEncoding> encodings;
  std::vector<Error> errors;
  std::vector<std::string_view> refusing;  ///< Models that have the event, and refuse a setting
  Notes notes;
  std::set<std::string> sources;
  bool only_aliases = true;  ///< No encoding is a core PMU's, or from a vendor's table
};

Result<Answers> encode_on_each(const Machines& machines, std::string_view text) {
  Answers answers;
  for (const auto& [model, machine] : machines) {
    auto encodings = machine.encode_all(text);
    if (!encodings) {
      if (!only_lacks(encodings.error()) && model != other_model) answers.refusing.push_back(model);
      if (model != other_model || machines.size() == 1) answers.errors.push_back(std::move(encodings).error());
      continue;
    }
    if (auto fits = check_fits_a_header(*encodings); !fits) return std::move(fits).error();
    for (const Note& note : notes(*encodings)) answers.notes[note.code][note.message].push_back(model);
    for (std::size_t i = 0; i < encodings->size(); ++i) {
      const Encoding& encoding = (*encodings)[i];
      auto rule = pmu_rule(encoding);
      if (!rule) return std::move(rule).error();
      answers.encodings.push_back({model, i, encoding, *std::move(rule)});
      const std::string source = explain(encoding).source;
      answers.only_aliases &= !encoding.core && source == drivers_source;
      if (!source.empty()) answers.sources.insert(source == drivers_source ? "Linux's drivers" : source);
    }
  }
  return answers;
}

/// An alias that no table knows may be a later kernel's. On x86's core PMUs, it is more likely a typo.
bool may_be_unknown_alias(const SysfsAlias& alias, const Answers& answers) {
  // A wildcard might match aliases that contain one another, and a header's encodings are for summing.
  if (alias.alias.find_first_of("*?[") != std::string::npos) return false;
  return alias.pmus != "*" && !alias.pmus.starts_with("cpu") && !alias.pmus.starts_with("default_core ") &&
         !alias.pmus.starts_with("software ") && !alias.alias.starts_with("unc_") && answers.refusing.empty();
}

std::string unknown_alias_note(const Error& error) {
  return "no table has this alias, so the header can only look for it where it runs" +
         (error.suggestions.empty() ? "" : "; did you mean " + error.suggestions.front() + '?');
}

Result<void> add_event(Header& header, const Machines& machines, std::string_view text) {
  if (text.size() > longest_header_event) {
    return Error{Code::too_long, fmt::format("an event in a header has at most {} bytes", longest_header_event)};
  }
  auto answers = encode_on_each(machines, text);
  if (!answers) return std::move(answers).error();
  const bool known = !answers->encodings.empty();
  HeaderEvent event{std::string(text)};
  auto alias = answers->only_aliases ? as_sysfs_alias(text, machines.begin()->second) : std::nullopt;
  if (alias && (known || may_be_unknown_alias(*alias, *answers))) {
    if (auto fits = check_fits_a_header({&alias->modifiers, 1}); !fits)
      return Error{fits.error().code, fits.error().message};
    if (!known) add_note(event, unknown_alias_note(most_telling(answers->errors)));
    event.label = alias->stand_in.substr(alias->modifiers.label.offset, alias->modifiers.label.length);
    event.alias = std::move(alias);
  } else if (known) {
    const Span label = answers->encodings.front().encoding.label;
    event.label = text.substr(label.offset, label.length);
    event.encodings = std::move(answers->encodings);
    add_notes(event, answers->notes);
    if (!answers->refusing.empty()) {
      add_note(event, fmt::format("it is left out for {} model(s) that refuse it; 'pmu-encode --cpu {}' says why",
                                  answers->refusing.size(), answers->refusing.front()));
    }
    header.sources.merge(answers->sources);
  } else {
    return most_telling(answers->errors);
  }
  header.events.push_back(std::move(event));
  return {};
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

bool is_single_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::vector<std::string> options_of(const HeaderRequest& request) {
  std::vector<std::string> words = {"--format", "header"};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  for (const std::string& cpu : request.cpus) add("--cpu", cpu);
  for (const std::string& path : request.flags.tables) add("--tables", path);
  add("--dialect", request.flags.dialect);
  add("--prefix", request.prefix);
  return words;
}

Result<Machines> prepare(const HeaderRequest& request, Header& header) {
  if (!request.flags.sysfs.empty()) {
    return Error{Code::invalid_argument, "a header reads sysfs where it runs; leave out --sysfs"};
  }
  if (request.cpus.empty() && std::ranges::any_of(request.flags.tables, is_single_file)) {
    return Error{Code::invalid_argument, "say with --cpu which models the events of your file are for"};
  }
  header.prefix = request.prefix.empty() ? "pmu_event_" : request.prefix;
  if (!is_identifier(header.prefix)) return Error{Code::invalid_argument, "--prefix must be the start of a C name"};
  const auto options = request.flags.options();
  if (!options) return options.error();
  auto rules = cpu_rules(options->tables.get());
  if (!rules) return std::move(rules).error();
  header.rules = *std::move(rules);
  for (const CpuRule& rule : header.rules) {
    if (rule.model.find_first_of(" \t;:*") == std::string::npos) continue;
    return Error{Code::unsupported, fmt::format("a header cannot hold the model name '{}'", rule.model)};
  }
  return request.cpus.empty() ? open_all(*options, header.rules) : open_chosen(*options, request.cpus, header);
}

}  // namespace

int print_header(const HeaderRequest& request) {
  Header header{.options = options_of(request)};
  const auto machines = prepare(request, header);
  if (!machines) {
    cli::print_error(request.tool, machines.error());
    return cli::wrong_call;
  }
  for (const auto& [model, machine] : *machines) header.models.insert(model);

  for (const std::string& note : header.notes) cli::print_note(request.tool, note);

  int status = 0;
  std::set<std::string> seen;
  cli::for_each_input(request.events, [&](std::string_view text) {
    if (!seen.emplace(text).second) return;
    if (const auto added = add_event(header, *machines, text); !added) {
      cli::print_error(request.tool, added.error(), added.error().code == Code::too_long ? "" : text);
      status = 1;
      return;
    }
    for (const std::string& note : header.events.back().notes) {
      cli::print_note(request.tool, cli::printable(fmt::format("'{}': {}", text, note)));
    }
  });
  if (!header.events.empty()) fmt::print("{}", header_text(header));
  return status;
}

}  // namespace pmucat::tools
