#include "model/model.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/random.h"

namespace hrrp {

std::vector<std::string> ReferenceOrigin::hashes_of(const Labels& groups) {
  std::vector<std::string> hashes;
  for (const std::string& name : groups.names()) {
    hashes.push_back(fmt::format("{:016x}", fingerprint(std::as_bytes(std::span(Path(name).filename().native())))));
  }
  std::ranges::sort(hashes);
  return hashes;
}

const Recognizer& TrainedModel::recognizer() const {
  require(!separates_targets(), "this model separates the targets of monopulse scenes, and takes no plain profile");
  return *std::get<std::shared_ptr<const Recognizer>>(any_recognizer);
}

const SceneRecognizer& TrainedModel::scene_recognizer() const {
  require(separates_targets(), "this model takes one target a profile, and no monopulse scene");
  return *std::get<std::shared_ptr<const SceneRecognizer>>(any_recognizer);
}

size_t TrainedModel::memory_bytes() const {
  const size_t beside =
      3 * references.size() * sizeof(size_t) + calibration.scores.size() * (sizeof(double) + sizeof(size_t));
  return beside + std::visit([](const auto& own) { return own->memory_bytes(); }, any_recognizer);
}

std::string_view TrainedModel::reference_contents() const {
  return std::visit([](const auto& own) { return own->reference_contents(); }, any_recognizer);
}

void TrainedModel::list_parts() {
  summary.parts.clear();
  if (separates_targets()) return;
  summary.relies_on = recognizer().cues().names();
  for (const Ensemble& part : recognizer().parts()) summary.parts.emplace_back(part.kind->name);
}

}  // namespace hrrp
