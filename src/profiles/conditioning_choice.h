#pragma once

#include "archive/bundle.h"
#include "core/monitor.h"
#include "data/dataset.h"
#include "signal/conditioning.h"

namespace hrrp {

/// Finds the blemishes of the training data. A common background is removed only if the classes then part far better,
/// since near the sensor it may be the signal.
Conditioning choose_conditioning(const Dataset& data, Monitor& monitor);

/// On the calling thread. Allocates only while `result` and `scratch` grow.
void condition(const Conditioning& conditioning, const ProfileBatch& given, size_t channels, ProfileStore& result,
               std::vector<float>& scratch);
/// On all threads.
void condition(const Conditioning& conditioning, Dataset& data);

void save_conditioning(const Conditioning& conditioning, const BundleWriter& bundle);
Conditioning load_conditioning(const BundleReader& bundle, Geometry geometry);

}  // namespace hrrp
