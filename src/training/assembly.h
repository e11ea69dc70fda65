// What training and updating share, in making a model of a fitted recogniser.
#pragma once

#include "model/model.h"

namespace hrrp {

/// Where the listed rows of the data came from.
ReferenceOrigin origin_of(const Dataset& data, std::span<const size_t> rows);

/// Warns of classes whose held-out rows were rejected far more often than the reject rate.
void warn_of_rejected_classes(const FittedRecognizer& fitted, const Labels& labels, double rate, Monitor& monitor);

/// Warns if the held-out rows were classified little better than by always naming the largest class.
void warn_if_near_chance(const TrainedModel& model, Monitor& monitor);

}  // namespace hrrp
