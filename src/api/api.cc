#include "core/error.h"
#include "decision/session.h"
#include "hrrp/hrrp.h"
#include "model/model_file.h"

namespace hrrp {
namespace {

Prediction prediction_of(const RowPrediction& prediction, const TrainedModel& model) {
  return {prediction.verdict, prediction.label(model), prediction.nearest_label(model),
          prediction.nearest, prediction.score,        prediction.p_value,
          prediction.snr_db,  prediction.range_m,      prediction.cross_range_m};
}

}  // namespace

Model Model::load(const std::filesystem::path& path) { return Model(std::make_shared<TrainedModel>(load_model(path))); }
Model Model::from_bytes(std::span<const std::byte> bytes) {
  return Model(std::make_shared<TrainedModel>(model_from_bytes(bytes)));
}

const std::vector<std::string>& Model::classes() const { return trained_->classes; }
std::size_t Model::cells() const { return trained_->format.stored.cells; }
std::size_t Model::channels() const { return trained_->format.stored.channels; }
bool Model::separates_targets() const { return trained_->scene_recognizer != nullptr; }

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
  if (trained.recognizer) state_->session.emplace(trained, decision);
  if (trained.scene_recognizer) state_->scenes = std::make_unique<SceneSession>(trained, decision);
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
  state_->model->require_scenes();
  state_->targets.clear();
  for (const RowPrediction& prediction :
       state_->scenes->separate(scene.sum, scene.diff, scene.range_m, scene.slope, scene.noise_power.value_or(NAN))) {
    state_->targets.push_back(prediction_of(prediction, *state_->model));
  }
  return state_->targets;
}

}  // namespace hrrp
