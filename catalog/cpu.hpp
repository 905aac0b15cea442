// From a CPU id to a model.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/cpu_name.hpp"

namespace pmucat::catalog {

/// The architecture whose CPU ids have the form of `id`, known CPU or not: "GenuineIntel-6-55-4" (the stepping may be
/// left out), a MIDR, a PVR, "IBM,3931,704,A01,3.7,002f", or RISC-V's three numbers. Case is ignored.
[[nodiscard]] std::optional<Arch> arch_of_id(std::string_view id);

/// The first rule that has this id; null if there is none, or if the id lacks a stepping and steppings tell two
/// models apart.
[[nodiscard]] const CpuRule* find_rule(const Catalog& catalog, std::string_view id);

/// The compiled-in models, with their names and CPU ids and no tables. It is a small object file of its own.
[[nodiscard]] const Catalog& builtin_cpus();

/// The models that x86 CPUs of the rule's vendor and family have, the rule's own last.
[[nodiscard]] std::vector<const Model*> family_of(const Catalog& catalog, const CpuRule& rule);

/// The model that has the events of Arm's architecture. It serves each core that has no table of its own.
inline constexpr std::string_view arm_architecture = "pmuv3";

/// The tables' name for Arm's standard PMU.
inline constexpr std::string_view arm_pmu = "armv8_pmuv3";

/// Whether an arm64 CPU has Arm's standard PMU. It is taken to, unless a known CPU of the same maker lacks it.
[[nodiscard]] bool has_pmuv3(const Catalog& catalog, std::string_view midr);

/// Whether the CPU is of the model's architecture and has its vendor's kind of PMU. Says nothing of the generation.
[[nodiscard]] bool could_be(const Catalog& catalog, std::string_view id, const Model& model);

/// Whether the space-separated `list` holds `name`, in any case.
[[nodiscard]] bool lists_name(std::string_view list, std::string_view name);

/// Whether the POSIX extended regex matches all of `text`, in any case.
[[nodiscard]] bool matches_regex(std::string_view pattern, std::string_view text);

[[nodiscard]] std::string_view to_string(Arch arch);

}  // namespace pmucat::catalog
