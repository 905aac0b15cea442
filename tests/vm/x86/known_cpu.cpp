// Skips a whole test program if the VM's Linux is older than its CPU.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

class NeedsKnownCpu : public testing::Environment {
  void SetUp() override {
    if (driver_knows_cpu()) return;
    std::cout << "needs a kernel that knows this CPU\n";
    std::exit(77);
  }
};

const auto* const needs_known_cpu = testing::AddGlobalTestEnvironment(new NeedsKnownCpu);

}  // namespace
}  // namespace pmucat::test
