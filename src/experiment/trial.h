#pragma once

#include <optional>

#include "core/monitor.h"
#include "data/dataset.h"
#include "data/selection.h"

namespace hrrp {

/// The training and test rows of one seed of a comparison.
struct Trial {
  /// Without test data, three tenths of each class's recordings are set aside, and at least one. Where no class is
  /// named and the test has no new one, a third of the classes are drawn as the unknowns.
  Trial(const Dataset& data, const std::optional<Dataset>& given_test, ClassChoice classes, std::uint64_t seed,
        Monitor& monitor);

  Dataset train;
  Dataset test;
  bool classes_were_drawn = false;

  std::vector<std::string> unknown_classes() const;
};

}  // namespace hrrp
