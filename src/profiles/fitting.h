#pragma once

#include "calibration/calibration.h"
#include "hrrp/summary.h"
#include "profiles/recognizer.h"

namespace hrrp {

/// What a recipe for one target a profile is given. Every row is valid and labelled.
struct Fitting {
  const Dataset& data;
  const Options& options;
  Monitor& monitor;
  NetworkCache* cache = nullptr;
};

/// What it makes of that.
struct FittedRecognizer {
  std::shared_ptr<const Recognizer> recognizer;
  Calibration calibration;
  std::vector<size_t> reference_rows;  ///< The training rows in the reference set, in its order.
  Summary summary;

  /// Sets the threshold, and the summary's account of it, from rows that were held out in the given blocks.
  void calibrate(std::span<const Assessment> results, std::span<const size_t> labels, std::span<const size_t> blocks);
};

}  // namespace hrrp
