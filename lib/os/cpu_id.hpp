// CPU ids, spelled as perf spells them. Each function gives an empty string if it cannot tell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pmucat::os {

/// From CPUID leaf 0's vendor and leaf 1's EAX: "GenuineIntel-6-55-4".
[[nodiscard]] std::string x86_id(std::string_view vendor, std::uint32_t signature);

/// From a CPUID signature as vendors write it, "0xb06d0" or "A10F11". Its family tells the vendor. Or from the
/// decimal form in a perf.data, "GenuineIntel,6,85,4".
[[nodiscard]] std::string signature_id(std::string_view signature);

/// The MIDR of the first CPU of a list such as "4-7" that the sysfs tree shows.
[[nodiscard]] std::string arm64_id(const std::string& sysfs, std::string_view cpus);

/// From /proc/cpuinfo: POWER's PVR, 32-bit Arm's MIDR, or RISC-V's vendor, architecture and implementation.
[[nodiscard]] std::string cpuinfo_id(std::string_view cpuinfo);

/// From /proc/sysinfo and /proc/service_levels: "IBM,3931,704,A01,3.7,002f".
[[nodiscard]] std::string s390_id(std::string_view sysinfo, std::string_view service_levels);

/// This host's, on any architecture but arm64, where each core type has its own.
[[nodiscard]] std::string host_cpu_id();

}  // namespace pmucat::os
