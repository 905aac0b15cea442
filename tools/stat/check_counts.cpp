#include "tools/stat/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "tools/cli/json_line.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/stat/verdict.hpp"

namespace pmucat::stat_tool {
namespace {

/// One event on one core type.
struct CountCheck {
  std::string event;
  std::string pmu;  ///< Empty if the event has no encoding
  Expectation expectation;
  Result<Judgement> judgement;

  [[nodiscard]] std::string_view verdict() const {
    constexpr std::string_view names[] = {"right", "off", "dead", "alive"};
    return judgement ? names[static_cast<int>(judgement->verdict)] : "untested";
  }

  [[nodiscard]] std::string detail() const {
    if (!judgement) return judgement.error().message;
    if (judgement->verdict == Verdict::dead) return "it opens and counts nothing";
    const std::string counted = fmt::format("{:.2f} a round", judgement->each_round);
    return expectation.each_round ? fmt::format("{}, expected {}", counted, *expectation.each_round) : counted;
  }
};

std::vector<CountCheck> check_counts(const Machine& machine, std::string_view mode) {
  const std::pair<const char*, Expectation> events[] = {
      {"cycles", {}},
      {"ref-cycles", {}},
      {"instructions", in_fixed_loop(each_round::instructions)},
      {"branches", in_fixed_loop(each_round::branches)},
      {"branch-misses", mispredictions()},
      {"L1-dcache-loads", in_fixed_loop(each_round::loads)},
      {"L1-dcache-stores", in_fixed_loop(each_round::stores)},
      {"portable::branches", in_fixed_loop(each_round::branches)},
      {"portable::conditional_branches", in_fixed_loop(each_round::conditional_branches)},
      {"portable::taken_branches", in_fixed_loop(each_round::taken_branches)},
      {"portable::branch_misses", mispredictions()},
      {"portable::loads", in_fixed_loop(each_round::loads)},
      {"portable::stores", in_fixed_loop(each_round::stores)},
  };
  std::vector<CountCheck> checks;
  for (const auto& [name, expectation] : events) {
    const std::string event = name + std::string(mode);
    const auto encodings = machine.encode_all(event);
    if (!encodings) {
      checks.push_back({event, "", expectation, encodings.error()});
      continue;
    }
    for (Encoding encoding : *encodings) {
      encoding.name = event;
      checks.push_back({event, std::string(encoding.pmu), expectation, judge(encoding, expectation)});
    }
  }
  return checks;
}

void print_count_as_json(const CountCheck& check, std::FILE* file) {
  const std::string_view verdict = check.verdict();
  cli::JsonLine line;
  line.text("check", "count").boolean("ok", verdict == "right" || verdict == "alive").text("detail", check.detail());
  line.text("event", check.event).text("verdict", verdict);
  check.pmu.empty() ? line.null("pmu") : line.text("pmu", check.pmu);
  check.judgement ? line.number("counted", check.judgement->each_round) : line.null("counted");
  check.expectation.each_round ? line.number("expected", *check.expectation.each_round) : line.null("expected");
  line.print(file);
}

}  // namespace

void print_check(std::string_view name, bool ok, std::string_view detail, bool json, std::FILE* file) {
  if (json) {
    cli::JsonLine().text("check", name).boolean("ok", ok).text("detail", detail).print(file);
  } else {
    cli::print_wrapped(file, fmt::format("{:<16} {:<4} ", name, ok ? "yes" : "no"), detail);
  }
}

void print_count_checks(const Machine& machine, std::string_view mode, bool json, std::FILE* file) {
  const std::vector<CountCheck> checks = check_counts(machine, mode);
  const auto number = [&](std::string_view verdict) {
    return std::ranges::count(checks, verdict, &CountCheck::verdict);
  };
  if (number("untested") == std::ssize(checks)) {
    print_check("counts", false, "no hardware event opens, so none is judged", json, file);
    return;
  }
  std::string summary = fmt::format("{} right, {} off, {} dead, {} alive, {} untested", number("right"), number("off"),
                                    number("dead"), number("alive"), number("untested"));
  if (PMUCAT_FIXED_LOOP_IS_KNOWN == 0) {
    summary += "; instructions, branches, loads and stores are judged on x86-64, arm64 and riscv64 only";
  }
  print_check("counts", number("off") + number("dead") == 0, summary, json, file);

  // The first event, cycles, has an encoding for each core type.
  const bool hybrid = std::ranges::count(checks, checks.front().event, &CountCheck::event) > 1;
  for (const CountCheck& check : checks) {
    if (json) {
      print_count_as_json(check, file);
    } else {
      const std::string place = hybrid && !check.pmu.empty() ? " on " + check.pmu : "";
      cli::print_wrapped(file, fmt::format("  {:<9}", check.verdict()), check.event + place + ": " + check.detail());
    }
  }
}

}  // namespace pmucat::stat_tool
