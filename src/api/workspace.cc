#include "api/conversions.h"
#include "decision/scene_session.h"
#include "decision/session.h"

namespace hrrp {

struct Workspace::State {
  template <class Value>
  Prediction predict(std::span<const Value> profile) {
    return prediction_of(session ? session->predict(profile) : RowPrediction(), *model);
  }

  std::shared_ptr<const TrainedModel> model;
  std::optional<Session> session;
  std::unique_ptr<SceneSession> scenes;
  std::vector<Prediction> targets;
};

Workspace::Workspace(Model model, const WorkspaceOptions& options) : state_(std::make_unique<State>()) {
  const TrainedModel& trained = *(state_->model = std::move(model.trained_));
  const DecisionOptions decision{options.reject_rate, options.dwell};
  if (trained.separates_targets()) {
    state_->scenes = std::make_unique<SceneSession>(trained, decision);
  } else {
    state_->session.emplace(trained, decision);
  }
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
  state_->model->scene_recognizer();
  state_->targets.clear();
  for (const RowPrediction& prediction :
       state_->scenes->separate(scene.sum, scene.diff, scene.range_m, scene.slope, scene.noise_power.value_or(NAN))) {
    state_->targets.push_back(prediction_of(prediction, *state_->model));
  }
  return state_->targets;
}

}  // namespace hrrp
