#pragma once

#include <optional>

#include "core/monitor.h"
#include "data/dataset.h"

namespace hrrp {

/// What a model does with a profile that is receiver noise alone.
struct NoiseRule {
  /// False where profiles of the known classes look like noise too, so that the look says nothing.
  bool recognizes_noise = false;
  /// The class of the empty scene, which such a profile gets. Without one it is unknown.
  std::optional<size_t> empty_class;
};

/// Which training rows are receiver noise alone.
class NoiseRows {
 public:
  explicit NoiseRows(const Dataset& data);

  /// For a model whose classes are numbered as these labels are.
  NoiseRule rule_for(const Labels& labels) const;
  /// Of those that are noise alone.
  void warn_of_classes(Monitor& monitor) const;
  /// Without the dropouts: rows of noise in a class that otherwise has a clear echo. Warns of them.
  std::vector<size_t> rows_to_keep(Monitor& monitor) const;

 private:
  size_t rows_;
  std::vector<size_t> dropouts_;
  std::vector<std::string> noise_classes_;
  bool recognizes_noise_ = false;
};

}  // namespace hrrp
