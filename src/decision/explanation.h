#pragma once

#include "model/model.h"

namespace hrrp {

/// Which cells make up the distance from each profile to its nearest reference profile. Each matrix has a row for each
/// profile, in the cells and channels that were given. The row of a profile that is not valid is NaN.
struct Explanation {
  Matrix profiles;              ///< As they were compared: preprocessed, at unit length.
  Matrix matches;               ///< The nearest reference profile, moved and stretched onto the profile.
  Matrix shares;                ///< Each cell's share of the squared distance between those two.
  std::vector<size_t> nearest;  ///< The match's row in the reference set.
};

/// Whether the model matches whole profiles, as the default recipe does.
bool can_explain(const TrainedModel& model);

/// On all threads. Throws for a model that cannot.
Explanation explain(const TrainedModel& model, const ProfileBatch& batch);

}  // namespace hrrp
