#include "recognizer/model.h"

#include "recognizer/scene_detector.h"

namespace hrrp {

size_t TrainedModel::memory_bytes() const {
  const size_t beside =
      3 * bank.size() * sizeof(size_t) + calibration.scores.size() * (sizeof(double) + sizeof(size_t));
  return beside + (detector ? detector->memory_bytes() : scene_detector->memory_bytes());
}

std::string_view TrainedModel::bank_contents() const {
  return detector ? detector->bank_contents() : scene_detector->bank_contents();
}

}  // namespace hrrp
