// A PMU's type, CPUs and fields, from sysfs or from a table.
#pragma once

#include <pmucat/detail/field.hpp>
#include <pmucat/encoding.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/format.hpp"
#include "catalog/name.hpp"

namespace pmucat::machine {

struct NamedField {
  std::string name;
  detail::Field field;
  std::optional<Error> broken;  ///< Its format file is unusable, which spoils the events that need the field
};

/// Where a term of the catalogue goes on one PMU.
struct TermPlace {
  detail::Field field;          ///< No bits if the PMU has no usable field of that name
  std::uint64_t field_bit = 0;  ///< As `Layout::bit_of`
  std::uint64_t shiftable = 0;  ///< Values up to this lie in the field's lowest range of bits
};

struct Layout {
  std::optional<Error> broken;  ///< Spoils every event of the PMU
  std::optional<std::uint32_t> type;
  std::string cpus;
  bool cpu_wide = false;
  /// The first `catalog::attr_words` are the whole words `config` to `config4`.
  std::vector<NamedField> fields;
  std::vector<TermPlace> term_places;  ///< By the index of the term
  /// The bits of all fields but the whole words.
  detail::Config known_bits{};

  /// All fields but the whole words.
  [[nodiscard]] std::span<const NamedField> named() const { return std::span(fields).subspan(catalog::attr_words); }

  /// Ignores case; null if there is no such field.
  [[nodiscard, gnu::always_inline]] const NamedField* find(std::string_view name) const {
    for (const NamedField& field : named()) {
      if (catalog::same_name(field.name, name)) return &field;
    }
    for (const NamedField& word : std::span(fields).first(catalog::attr_words)) {
      if (catalog::same_name(word.name, name)) return &word;
    }
    return nullptr;
  }

  /// The field's bit in `Encoding::Source::fields`.
  [[nodiscard]] std::uint64_t bit_of(const NamedField& field) const {
    const auto index = static_cast<std::size_t>(&field - fields.data());
    return index < 64 ? std::uint64_t{1} << index : 0;
  }
};

[[nodiscard]] Layout read_layout(const std::string& folder, const catalog::Catalog& catalog);

/// With no table, a layout of the whole words only.
[[nodiscard]] Layout builtin_layout(const catalog::Table* table, std::optional<std::uint32_t> type,
                                    const catalog::Catalog& catalog);

}  // namespace pmucat::machine
