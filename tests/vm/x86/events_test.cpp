// What the driver programs for the catalogue's events.
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

TEST(Driver, RegistersACorePmu) {
  EXPECT_TRUE(std::filesystem::exists("/sys/devices/cpu/format") ||
              std::filesystem::exists("/sys/devices/cpu_core/format"))
      << vm_model();
}

}  // namespace
}  // namespace pmucat::test
