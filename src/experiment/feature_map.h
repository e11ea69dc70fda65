#pragma once

#include <vector>

#include "experiment/outcomes.h"

namespace hrrp {

/// A sample of the test and training features on one t-SNE map.
struct FeatureMap {
  FeatureMap(const TrainedModel& model, const Dataset& test, const Outcomes& outcomes);

  struct Point {
    double x = 0;
    double y = 0;
    size_t truth = 0;
    bool is_training = false;
    /// Among the model's reject rate of training features with the largest boundary coefficient.
    bool on_boundary = false;
  };

  std::vector<Point> points;
};

}  // namespace hrrp
