#include "lib/machine/tables.hpp"

#include <pmucat/detail/system_error.hpp>
#include <pmucat/tables.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <system_error>

#include "catalog/cpu.hpp"
#include "codegen/tables/metrics.hpp"
#include "codegen/tables/pack.hpp"
#include "codegen/tables/sources.hpp"
#include "codegen/tables/vendor_text.hpp"
#include "lib/tables/loader.hpp"

namespace pmucat {
namespace {

/// The view points into `packed`, so the two stay where they were made.
struct OwnedCatalog {
  explicit OwnedCatalog(codegen::Packed arrays) : packed(std::move(arrays)), view(packed.view()) {}

  codegen::Packed packed;
  catalog::Catalog view;
};

struct OwnedMetrics {
  explicit OwnedMetrics(codegen::PackedMetrics arrays) : packed(std::move(arrays)) {}

  codegen::PackedMetrics packed;
  catalog::MetricTables view{packed.sets, packed.rows, packed.strings.c_str()};
};

Error error_of(const codegen::BadFile& failure) {
  const auto* unreadable = dynamic_cast<const codegen::UnreadableFile*>(&failure);
  if (unreadable == nullptr) return {Code::bad_file, failure.what()};
  return {.code = detail::code_of_errno(unreadable->system_error),
          .message = failure.what(),
          .system_error = unreadable->system_error};
}

template <typename ReadModels>
Result<std::shared_ptr<const catalog::Catalog>> catalog_of(const codegen::Rules& rules, const ReadModels& read_models) {
  try {
    const auto owner = std::make_shared<OwnedCatalog>(codegen::pack(read_models(), rules));
    return std::shared_ptr<const catalog::Catalog>(owner, &owner->view);
  } catch (const codegen::BadFile& failure) {
    return error_of(failure);
  }
}

class FileTables final : public Tables {
 public:
  FileTables(std::vector<std::string> paths, codegen::Warn warn)
      : paths_(std::move(paths)), warn_(std::move(warn)), rules_(codegen::embedded_rule_files()) {}

  Result<std::shared_ptr<const catalog::Catalog>> load(std::span<const std::string> cpus,
                                                       const catalog::Catalog& builtin) const override {
    const auto read = [&](std::span<const std::string> paths, const catalog::Catalog& under) {
      return catalog_of(rules_, [&] { return tables::load_models(paths, cpus, under, rules_, warn_); });
    };
    std::shared_ptr<const catalog::Catalog> all = remembered_models();
    if (all == nullptr) {
      auto loaded = read(paths_, builtin);
      if (loaded && cpus.empty()) remember_all_models(*loaded);
      return loaded;
    }
    std::vector<std::string> extra_files = paths_;
    std::erase_if(extra_files, codegen::is_source);
    if (cpus.empty() || extra_files.empty()) return all;
    return read(extra_files, *all);
  }

  Result<std::shared_ptr<const catalog::Catalog>> load_index(const catalog::Catalog& builtin) const override {
    return catalog_of(rules_, [&] { return tables::list_models(paths_, builtin, rules_, warn_); });
  }

  Result<std::shared_ptr<const catalog::MetricTables>> load_metrics(
      std::span<const std::string> models) const override {
    const auto wants = [&](std::string_view names) {
      return std::ranges::any_of(models, [&](const std::string& model) { return catalog::lists_name(names, model); });
    };
    try {
      const auto owner = std::make_shared<OwnedMetrics>(codegen::pack_metrics(read_metrics(paths_, rules_, wants)));
      return std::shared_ptr<const catalog::MetricTables>(owner, &owner->view);
    } catch (const codegen::BadFile& failure) {
      return error_of(failure);
    }
  }

 private:
  std::shared_ptr<const catalog::Catalog> remembered_models() const {
    const std::lock_guard lock(mutex_);
    return all_models_;
  }

  void remember_all_models(const std::shared_ptr<const catalog::Catalog>& all) const {
    const std::lock_guard lock(mutex_);
    all_models_ = all;
  }

  std::vector<std::string> paths_;
  codegen::Warn warn_;
  codegen::Rules rules_;
  mutable std::mutex mutex_;
  /// A look across models loads them all and then opens each. From then on, no tree is read again.
  mutable std::shared_ptr<const catalog::Catalog> all_models_;
};

}  // namespace

Result<std::shared_ptr<const Tables>> open_tables(std::vector<std::string> paths,
                                                  std::function<void(const std::string& message)> on_warning) {
  for (std::string& path : paths) {
    if (access(path.c_str(), R_OK) != 0) {
      const int cause = errno;
      return Error{.code = cause == ENOENT || cause == ENOTDIR ? Code::bad_file : detail::code_of_errno(cause),
                   .message = codegen::concat(
                       {"cannot read tables from '", path, "': ", std::generic_category().message(cause)}),
                   .system_error = cause};
    }
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  }
  if (!on_warning) on_warning = codegen::refuse;
  return {std::make_shared<FileTables>(std::move(paths), std::move(on_warning))};
}

}  // namespace pmucat
