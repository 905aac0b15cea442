// What tests in the VM share.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

namespace pmucat::test {

/// Retires exactly 2 * `rounds` instructions. `rounds` must not be 0.
[[gnu::always_inline]] inline void spin(std::uint64_t rounds) {
  asm volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(rounds) : : "cc");
}

/// Changes /proc/sys/kernel/NAME until the end of the scope.
class KernelSetting {
 public:
  KernelSetting(const std::string& name, int value) : path_("/proc/sys/kernel/" + name) {
    std::ifstream(path_) >> old_;
    std::ofstream(path_) << value;
  }
  ~KernelSetting() { std::ofstream(path_) << old_; }
  KernelSetting(const KernelSetting&) = delete;
  KernelSetting& operator=(const KernelSetting&) = delete;

 private:
  std::string path_;
  std::string old_;
};

}  // namespace pmucat::test
