// What tests in the VM share.
#pragma once

#include <pmucat/group.hpp>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace pmucat::test {

/// Retires exactly 2 * `rounds` instructions. `rounds` must not be 0.
[[gnu::always_inline]] inline void spin(std::uint64_t rounds) {
#ifdef __riscv
  asm volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(rounds));
#else
  asm volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(rounds) : : "cc");
#endif
}

[[gnu::noinline]] inline std::uint64_t around_spin(const Group& group, std::size_t index, std::uint64_t rounds) {
  const Count start = group.read_serialized(index);
  spin(rounds);
  return *(group.read_serialized(index) - start);
}

/// What the counter sees of `rounds` rounds, without the reads. The least of a few, since a read may be retried.
inline std::uint64_t spin_count(const Group& group, std::size_t index, std::uint64_t rounds) {
  const auto least = [&](std::uint64_t n) {
    return std::min({around_spin(group, index, n), around_spin(group, index, n), around_spin(group, index, n)});
  };
  return least(rounds + 1) - least(1);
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
