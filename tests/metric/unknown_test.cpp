// Take away a count or a fact, or make a divisor 0: each metric that depends on it must be unknown.
#include <gtest/gtest.h>
#include <pmucat/metrics.hpp>
#include <pmucat/tables.hpp>

#include <map>
#include <random>
#include <set>

#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

/// An event, or a literal with its `#`.
using Operand = std::string;
using Values = std::map<Operand, unsigned>;

constexpr const char* operands[] = {"cycles",        "instructions", "branches", "faults",
                                    "#num_packages", "#num_cores",   "#smt_on"};

struct RandomFormula {
  std::string text;
  std::set<Operand> needs;     ///< No value can be right without these
  std::set<Operand> divisors;  ///< Nor if one of these is 0
};

RandomFormula random_formula(std::mt19937& random, int depth) {
  const Operand operand = operands[random() % std::size(operands)];
  if (depth == 0) return {operand, {operand}, {}};
  RandomFormula result = random_formula(random, depth - 1);
  const std::string left = "(" + result.text + ")";
  const unsigned form = random() % 4;
  if (form == 0) {
    const char* const forms[] = {"/", "%", ","};
    const std::string sign = forms[random() % 3];
    result.text = (sign == "," ? "d_ratio(" : "(") + left + sign + operand + ")";
    result.needs.insert(operand);
    result.divisors.insert(operand);
  } else if (form == 1) {
    result.text = "7 if " + left + " else 9";
  } else {
    RandomFormula right = random_formula(random, depth - 1);
    const char* const signs[] = {"+", "-", "*", "<", ">", ">=", "> 1 ^ 1 <", "* 0 *"};
    result.text = form == 2 ? left + signs[random() % std::size(signs)] + "(" + right.text + ")"
                            : (random() % 2 == 0 ? "min(" : "max(") + left + ", -(" + right.text + "))";
    result.needs.merge(right.needs);
    result.divisors.merge(right.divisors);
  }
  return result;
}

MetricReport evaluate_with(const Machine& machine, const std::string& names, const Values& values) {
  std::string text = "1,,dummy\n";
  MetricOptions options;
  for (const auto& [name, value] : values) {
    if (name.starts_with('#')) options.set += name + "=" + std::to_string(value) + ",";
    if (!name.starts_with('#')) text += std::to_string(value) + ",," + name + "\n";
  }
  return evaluate_metrics(machine, names, text, options).value();
}

TEST(Unknown, SurvivesEveryOperator) {
  std::mt19937 random(1);
  std::vector<RandomFormula> formulas;
  std::string file;
  for (int i = 0; i < 200; ++i) {
    formulas.push_back(random_formula(random, 1 + (i % 4)));
    file += (i == 0 ? "[" : ",") + std::string(R"({"MetricGroup":"all","MetricName":"m)") + std::to_string(i) +
            R"(","MetricExpr":")" + formulas.back().text + "\"}";
  }
  const TempDir folder;
  const auto tables = open_tables({folder.write("mine.json", file + "]")}).value();
  const Machine machine = Machine::open({.cpu = "amdzen4", .tables = tables}).value();
  Values whole;
  for (const char* operand : operands) whole[operand] = static_cast<unsigned>(1 + (random() % 1000));
  const MetricReport before = evaluate_with(machine, "all", whole);

  for (const char* operand : operands) {
    Values changed = whole;
    changed[operand] = 0;
    const MetricReport with_zero = evaluate_with(machine, "all", changed);
    changed.erase(operand);
    const MetricReport without = evaluate_with(machine, "all", changed);
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      SCOPED_TRACE(formulas[i].text + ", changing " + operand);
      const auto original = before.rows[0].values.at(i).value;
      const MetricValue& lacking = without.rows[0].values[i];
      ASSERT_TRUE(original);
      EXPECT_EQ(lacking.value, formulas[i].needs.contains(operand) ? std::nullopt : original);
      EXPECT_EQ(lacking.reason.empty(), lacking.value.has_value());
      EXPECT_EQ(with_zero.rows[0].values[i].value.has_value(), !formulas[i].divisors.contains(operand));
    }
  }
}

/// A value that changes with a count or a fact depends on it.
TEST(Unknown, ReachesEachPortableMetricThatDependsOnIt) {
  std::mt19937 random(2);
  const std::string names = "portable::summary,portable::topdown";
  for (const char* cpu : {"skylakex", "amdzen4", "0x410fd490"}) {
    const Machine machine = Machine::open({.cpu = cpu}).value();
    Values whole{{"#smt_on", 1}};
    const std::vector<Metric> metrics = find_metrics(machine, names).value();
    for (const Metric& metric : metrics) {
      for (const std::string& event : metric.events) {
        // These two are other names for `cycles`, and would stand in for it.
        if (event != "cpu_cycles" && event != "ls_not_halted_cyc")
          whole[event] = static_cast<unsigned>(1000 + (random() % 1'000'000));
      }
    }
    const MetricReport before = evaluate_with(machine, names, whole);
    int dependents = 0;
    for (const auto& [operand, value] : whole) {
      Values changed = whole;
      changed[operand] = value / 2;
      const MetricReport halved = evaluate_with(machine, names, changed);
      changed.erase(operand);
      const MetricReport without = evaluate_with(machine, names, changed);
      for (std::size_t i = 0; i < metrics.size(); ++i) {
        if (halved.rows[0].values[i].value == before.rows[0].values[i].value) continue;
        ++dependents;
        EXPECT_EQ(without.rows[0].values[i].value, std::nullopt)
            << cpu << ": " << metrics[i].name << " without " << operand;
      }
    }
    EXPECT_GT(dependents, 10) << cpu;
  }
}

}  // namespace
}  // namespace pmucat::test
