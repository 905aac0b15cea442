// Writes a catalogue as C++.
#pragma once

#include <span>
#include <string>

#include "codegen/generate/counter_rules.hpp"
#include "codegen/generate/portable_events.hpp"
#include "codegen/tables/metrics.hpp"
#include "codegen/tables/pack.hpp"
#include "codegen/tables/rules.hpp"

namespace pmucat::codegen {

/// `bytes` in double quotes, with an octal escape for each that needs one.
[[nodiscard]] std::string string_literal(std::string_view bytes);

/// The source file that defines catalog::builtin().
[[nodiscard]] std::string emit_catalog(const Packed& packed);

/// The source of `builtin_alias_parts`.
[[nodiscard]] std::string emit_alias_parts(const Rules& rules);

/// The one that defines catalog::builtin_descriptions().
[[nodiscard]] std::string emit_descriptions(const Packed& packed);

/// The one that defines catalog::builtin_counter_rules().
[[nodiscard]] std::string emit_counter_rules(const PackedCounterRules& packed);

/// The one that defines catalog::builtin_portable_events().
[[nodiscard]] std::string emit_portable_events(const PackedPortableEvents& packed);
/// The one that defines catalog::builtin_metrics().
[[nodiscard]] std::string emit_metrics(const PackedMetrics& packed);

/// The one that defines embedded_rule_files().
[[nodiscard]] std::string emit_rule_files(std::span<const RuleFile> files);

// Writes the headers of compile-time encoding, whose format <pmucat/detail/constant.hpp> gives.

/// Fills `output`/include/pmucat/models with a header for each name of each CPU model. For the tests, it also writes
/// `output`/all_models.hpp, which includes them all and defines PMUCAT_EACH_MODEL(X) as X("name") for each.
void write_model_headers(const catalog::Catalog& catalog, const catalog::PortableEvents& portable,
                         const std::string& output);

}  // namespace pmucat::codegen
