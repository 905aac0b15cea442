// The seam between the core library and the optional one that reads event tables at run time.
#pragma once

#include <pmucat/error.hpp>

#include <memory>
#include <span>
#include <string>

#include "catalog/catalog.hpp"
#include "catalog/metrics.hpp"

namespace pmucat {

inline namespace v0_2 {
/// The two libraries exchange private layouts, so they must be of one release. libpmucat defines this type, and
/// libpmucat-tables derives from it, so the loader refuses a pair whose namespaces differ.
struct PMUCAT_API SameRelease {
  virtual ~SameRelease();
};
}  // namespace v0_2

class Tables : public SameRelease {
 public:
  /// One whole catalogue for these CPU ids or model names (several on big.LITTLE), with the tables of systems on a
  /// chip; for every model if there are none. What the files do not replace is copied from `builtin`.
  virtual Result<std::shared_ptr<const catalog::Catalog>> load(std::span<const std::string> cpus,
                                                               const catalog::Catalog& builtin) const = 0;

  /// Every model's names and CPU ids, and no table. Of the trees, only the map files are read.
  virtual Result<std::shared_ptr<const catalog::Catalog>> load_index(const catalog::Catalog& builtin) const = 0;

  /// The metrics that the files have for these models, and for every CPU.
  virtual Result<std::shared_ptr<const catalog::MetricTables>> load_metrics(
      std::span<const std::string> models) const = 0;
};

}  // namespace pmucat
