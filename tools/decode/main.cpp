#include <fmt/format.h>
#include <pmucat/decode.hpp>
#include <pmucat/explain.hpp>

#include <algorithm>

#include "tools/cli/columns.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/json_members.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/cli/refusal.hpp"
#include "tools/decode/pasted.hpp"

namespace pmucat::decode_tool {
namespace {

constexpr const char* tool = "pmu-decode";
constexpr int no_match = 1;

constexpr const char* examples = R"(Examples:
  pmu-decode --cpu skylakex r2724 0x532724 cpu/event=0x24,umask=0x27/
  pmu-decode --cpu sapphirerapids 0x12a,0x10001
  pmu-decode --cpu skylakex '{r2724,r00c0}:u'
  pmu-decode --across 0x20d1
  strace -v -e trace=perf_event_open ./program 2>&1 | pmu-decode -
  perf stat -vv true 2>&1 | pmu-decode -

Exit status: 0, or 1 if any input was refused or has no name (the others are still answered), or 2 for a wrong call.)";

void print_json(std::string_view raw, std::span<const Decoded> answers, bool named) {
  cli::JsonLine json;
  json.text("raw", raw).boolean("ok", named).begin_array("matches");
  for (const Decoded& answer : answers) {
    cli::add_members(json.begin_object(), answer).boolean("deprecated", answer.encoding.deprecated).end_object();
  }
  json.end_array().print();
}

void print_text(std::string_view raw, std::span<const Decoded> answers) {
  cli::Columns columns;
  for (const Decoded& answer : answers) {
    columns.add({std::string(raw), answer.event, std::string(to_string(answer.match)),
                 answer.encoding.deprecated ? "deprecated" : ""});
  }
  columns.print();
}

/// A row for each name, in its shortest spelling, with the models where the bits have it.
void print_across(std::string_view raw, std::span<const Decoded> answers) {
  struct Row {
    const Decoded* shortest;
    std::string models;
  };
  std::vector<Row> rows;
  for (const Decoded& answer : answers) {
    const Encoding& encoding = answer.encoding;
    auto row = std::ranges::find_if(rows, [&](const Row& other) {
      return other.shortest->event == answer.event ||
             (encoding.core && answer.match == Match::exact && other.shortest->encoding.name == encoding.name);
    });
    if (row == rows.end()) row = rows.insert(row, {&answer});
    if (answer.event.size() < row->shortest->event.size()) row->shortest = &answer;
    row->models += fmt::format("{}{}", row->models.empty() ? "" : " ", answer.model);
    if (encoding.pmu.starts_with("cpu_")) row->models += fmt::format("/{}", encoding.pmu);
  }
  cli::Columns columns;
  for (const Row& row : rows) columns.add({std::string(raw), row.shortest->event, row.models});
  columns.print();
}

void print_notes(std::string_view raw, std::span<const Decoded> answers) {
  std::vector<std::string> printed;
  for (const Decoded& answer : answers) {
    const std::string text = joined_notes(answer.notes, "; ");
    if (text.empty() || std::ranges::count(printed, text) != 0) continue;
    cli::print_note(tool, fmt::format("{}: {}", raw, printed.emplace_back(text)));
  }
}

/// Says whether the event has a name.
bool print_answers(const Machine& machine, std::string_view raw, std::span<const Decoded> answers, bool across,
                   bool json) {
  const bool named = std::ranges::any_of(answers, [](const Decoded& one) { return one.match != Match::fields; });
  if (across && !named) answers = {};
  if (json) {
    print_json(raw, answers, named);
    return named;
  }
  across ? print_across(raw, answers) : print_text(raw, answers);
  print_notes(raw, answers);
  const std::string_view cpu = machine.model().empty() ? machine.cpu() : machine.model();
  if (!named) cli::print_note(tool, fmt::format("{} has no name on {}", raw, across ? "any model" : cpu));
  return named;
}

/// An attr is too long to stand beside its answer, so its config words stand for it, after any type that is the same
/// on every machine.
std::string label_of_attr(std::span<const Decoded> answers) {
  if (answers.empty()) return "perf_event_attr";
  const Encoding& encoding = answers.front().encoding;
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_MAX));
  std::string label = type < PERF_TYPE_MAX ? fmt::format("type={},", type) : "";
  label += fmt::format("config={:#x}", encoding.config[0]);
  return encoding.config[1] == 0 ? label : label + fmt::format(",config1={:#x}", encoding.config[1]);
}

/// Says whether each event of the input has a name.
bool answer(const Machine& machine, std::string_view raw, Input kind, bool across, bool json) {
  const auto answers = across ? decode_across(machine, raw) : decode(machine, raw);
  if (!answers) {
    cli::print_refusal(tool, json, "raw", raw, answers.error());
    return false;
  }
  if (kind == Input::attr) return print_answers(machine, label_of_attr(*answers), *answers, across, json);
  if (answers->empty() || answers->back().encoding.event_index == 0) {
    return print_answers(machine, raw, *answers, across, json);
  }
  bool all_named = true;
  for (auto first = answers->begin(), end = first; first != answers->end(); first = end) {
    const Encoding& event = first->encoding;
    end = std::find_if(first, answers->end(), [&](auto& one) { return one.encoding.event_index != event.event_index; });
    all_named &= print_answers(machine, raw.substr(event.span.offset, event.span.length), {first, end}, across, json);
  }
  return all_named;
}

int run(int argc, char** argv) {
  cli::CommandLine command_line(tool, "Turns raw event codes back into names.", examples);
  std::vector<std::string> inputs;
  std::string format = "text";
  bool across = false;
  cli::MachineFlags machine_flags;
  command_line.arguments("RAW", inputs,
                         "r2724, 0x2724, CONFIG,CONFIG1, pmu/terms/, a whole register, or a list. - reads one a "
                         "line, or the output of strace or perf stat -vv");
  machine_flags.add_to(command_line);
  command_line.flag("--across", across, "Look on every model");
  command_line.choice("--format", {"text", "json"}, format, "Text or JSON Lines");
  if (const auto status = command_line.parse(argc, argv)) return *status;
  if (cli::no_inputs(inputs)) return command_line.refuse("give a raw code, or - to read them from standard input");

  const auto machine = machine_flags.open(format);
  if (!machine) {
    cli::print_error(tool, machine.error());
    return cli::wrong_call;
  }
  int status = 0;
  PastedLines lines([&](std::string_view raw, Input kind) {
    if (!answer(cli::machine_for(*machine, raw), raw, kind, across, format == "json")) status = no_match;
  });
  cli::for_each_input(inputs, [&](std::string_view text) { lines.add(text); });
  lines.finish();
  return status;
}

}  // namespace
}  // namespace pmucat::decode_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(decode_tool::tool, decode_tool::no_match, [&] { return decode_tool::run(argc, argv); });
}
