#include "api/conversions.h"
#include "api/messages.h"
#include "decision/scene_session.h"
#include "decision/session.h"

namespace hrrp {

struct Workspace::State {
  template <class Value>
  Prediction predict(std::span<const Value> profile) {
    return prediction_of(session ? session->predict(profile) : RowPrediction(), *model);
  }

  template <class... Scene>
  std::span<const Prediction> separate(const Scene&... scene) {
    model->scene_recognizer();
    targets.clear();
    for (const RowPrediction& prediction : scenes->separate(scene...))
      targets.push_back(prediction_of(prediction, *model));
    return targets;
  }

  std::shared_ptr<const TrainedModel> model;
  std::optional<Session> session;
  std::unique_ptr<SceneSession> scenes;
  std::vector<Prediction> targets;
};

Workspace::Workspace(Model model, const WorkspaceOptions& options) : state_(std::make_unique<State>()) {
  const TrainedModel& trained = *(state_->model = std::move(model.trained_));
  with_cpp_messages([&] {
    if (trained.separates_targets()) {
      state_->scenes = std::make_unique<SceneSession>(trained, decision_of(options));
    } else {
      state_->session.emplace(trained, decision_of(options));
    }
  });
}

Workspace::Workspace(Workspace&& other) noexcept = default;
Workspace& Workspace::operator=(Workspace&& other) noexcept = default;
Workspace::~Workspace() = default;

Prediction Workspace::predict(std::span<const float> profile) noexcept { return state_->predict(profile); }
Prediction Workspace::predict(std::span<const std::complex<float>> profile) noexcept {
  return state_->predict(profile);
}

void Workspace::start_recording() noexcept {
  if (std::optional<Session>& session = state_->session) session->forget_dwell();
}

std::span<const Prediction> Workspace::separate(const MonopulseScene& scene) {
  return state_->separate(scene.sum, scene.diff, scene.range_m, scene.slope, scene.noise_power.value_or(NAN));
}

std::span<const Prediction> Workspace::separate_frame(std::span<const float> frame, double range_m) {
  return state_->separate(frame, range_m);
}

std::span<const Prediction> Workspace::separate_frame(std::span<const std::complex<float>> frame, double range_m) {
  return state_->separate(frame, range_m);
}

}  // namespace hrrp
