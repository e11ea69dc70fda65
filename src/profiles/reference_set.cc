#include "profiles/reference_set.h"

#include "core/error.h"
#include "core/limits.h"
#include "signal/conditioning.h"

namespace hrrp {

void ReferenceSet::derive_amplitudes() {
  if (!has_phase()) return;
  profiles.amplitudes.resize(profiles.complex_cells.rows(), profiles.complex_cells.columns() / 2);
  std::ranges::transform(as_complex(profiles.complex_cells.values()), profiles.amplitudes.data(), magnitude);
}

void ReferenceSet::save(const BundleWriter& bundle) const {
  bundle.indices("labels", labels);
  if (!has_profiles()) return;
  if (has_phase()) {
    bundle.matrix("complex_cells", profiles.complex_cells);
  } else {
    bundle.matrix("amplitudes", profiles.amplitudes);
  }
  bundle.count("folds", hold_out.folds);
  bundle.flag("by_recordings", hold_out.by_recordings);
  bundle.flag("has_blocks", hold_out.has_blocks);
  bundle.indices("blocks", hold_out.blocks);
  bundle.indices("fold_of", hold_out.fold_of);
}

ReferenceSet ReferenceSet::load(const BundleReader& bundle, size_t values, size_t classes, size_t rows) {
  ReferenceSet set{bundle.indices("labels", rows, classes)};
  if (!bundle.has("folds")) return set;
  if (bundle.has("complex_cells")) {
    set.profiles.complex_cells = bundle.matrix("complex_cells", rows, 2 * values);
    set.derive_amplitudes();
  } else {
    set.profiles.amplitudes = bundle.matrix("amplitudes", rows, values);
  }
  require(valid_rows(set.profiles.amplitudes).size() == rows, "one of its reference profiles is all zero");
  set.hold_out.folds = bundle.count("folds", 1, 64);
  set.hold_out.by_recordings = bundle.flag("by_recordings");
  set.hold_out.has_blocks = bundle.has("has_blocks") && bundle.flag("has_blocks");
  set.hold_out.blocks = bundle.indices("blocks", rows, rows);
  set.hold_out.fold_of = bundle.indices("fold_of", rows, kMaxRows);
  return set;
}

}  // namespace hrrp
