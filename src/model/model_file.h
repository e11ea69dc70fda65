// A model file is a zip of manifest.json and .npy arrays. It holds no time, thread count or absolute path, so the
// same training gives the same bytes.
#pragma once

#include "model/model.h"

namespace hrrp {

inline constexpr size_t kModelFormat = 2;

void save_model(const TrainedModel& model, const Path& path);
std::string model_to_bytes(const TrainedModel& model);

/// Throws if the model is damaged, or of a newer format.
TrainedModel load_model(const Path& path);
TrainedModel model_from_bytes(std::span<const std::byte> bytes);

/// As part of another bundle.
void save_model(const TrainedModel& model, const BundleWriter& bundle);
TrainedModel load_model(const BundleReader& bundle);

/// Whether the file is a zip with a manifest.
bool is_model_file(const Path& path);

}  // namespace hrrp
