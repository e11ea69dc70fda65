#pragma once

#include "archive/bundle.h"
#include "calibration/hold_out.h"
#include "profiles/matching_choice.h"

namespace hrrp {

/// The training rows that a recogniser keeps. Parts work out their own views of them when they are loaded.
struct ReferenceSet {
  std::vector<size_t> labels;
  /// After conditioning. The complex cells are kept only if a part needs them, and neither for the published method.
  ProfileStore profiles;
  /// With the profiles, all that is needed to fit the cheap parts again.
  HoldOut hold_out;

  bool has_profiles() const { return !profiles.amplitudes.empty(); }
  bool has_phase() const { return !profiles.complex_cells.empty(); }
  size_t memory_bytes() const {
    return profiles.amplitudes.values().size_bytes() + profiles.complex_cells.values().size_bytes();
  }

  /// From the complex cells, if there are any. Only those are saved.
  void derive_amplitudes();
  void save(const BundleWriter& bundle) const;
  static ReferenceSet load(const BundleReader& bundle, size_t values, size_t classes, size_t rows);
};

}  // namespace hrrp
