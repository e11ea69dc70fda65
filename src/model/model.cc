#include "model/model.h"

#include <fmt/format.h>

#include "core/random.h"
#include "scenes/scene_recognizer.h"

namespace hrrp {

std::vector<std::string> ReferenceOrigin::hashes_of(const Labels& groups) {
  std::vector<std::string> hashes;
  for (const std::string& name : groups.names()) {
    hashes.push_back(fmt::format("{:016x}", fingerprint(std::as_bytes(std::span(Path(name).filename().native())))));
  }
  std::ranges::sort(hashes);
  return hashes;
}

void TrainedModel::require_profiles() const {
  require(recognizer != nullptr, "this model separates the targets of monopulse scenes, and takes no plain profile");
}

void TrainedModel::require_scenes() const {
  require(scene_recognizer != nullptr, "this model takes one target a profile, and no monopulse scene");
}

size_t TrainedModel::memory_bytes() const {
  const size_t beside =
      3 * references.size() * sizeof(size_t) + calibration.scores.size() * (sizeof(double) + sizeof(size_t));
  return beside + (recognizer ? recognizer->memory_bytes() : scene_recognizer->memory_bytes());
}

std::string_view TrainedModel::reference_contents() const {
  return recognizer ? recognizer->reference_contents() : scene_recognizer->reference_contents();
}

}  // namespace hrrp
