#include <fmt/ranges.h>

#include "api/conversions.h"
#include "api/messages.h"
#include "core/error.h"
#include "decision/predictor.h"
#include "model/description.h"
#include "model/model_file.h"
#include "training/recalibration.h"
#include "training/training.h"
#include "training/updating.h"

namespace hrrp {
namespace {

class CallbackMonitor final : public Monitor {
 public:
  explicit CallbackMonitor(const Progress& callback) : callback_(callback) {}

  void progress(std::string_view task, size_t done, size_t total) override {
    if (callback_ && !callback_(task, done, total)) throw Cancelled();
  }
  void warn(std::string_view text) override { warnings_.push_back(in_cpp_terms(text)); }

  Trained finish(TrainedModel model) const {
    Summary summary = model.summary;
    summary.warnings = warnings_;
    return {ModelAccess::wrap(std::move(model)), std::move(summary)};
  }

 private:
  const Progress& callback_;
  std::vector<std::string> warnings_;
};

bool is_complex(const Profiles& profiles) { return profiles.values.index() == 1; }

size_t value_count(const Profiles& profiles) {
  return std::visit([](auto values) { return values.size(); }, profiles.values);
}

RowValues rows_of(const Profiles& profiles, const Decoder& decoder) {
  const size_t width = decoder.stored().size();
  require(value_count(profiles) % width == 0, "{} values are no whole number of profiles of {}", value_count(profiles),
          width);
  return std::visit([&](auto values) { return RowValues(BasicView(values.data(), values.size() / width, width)); },
                    profiles.values);
}

Labels labels_of(std::span<const std::string> names, size_t rows, std::string_view what) {
  require(names.empty() || names.size() == rows, "there are {} profiles and {} {}", rows, names.size(), what);
  return Labels(names.empty() ? std::vector<std::string>(rows) : std::vector(names.begin(), names.end()));
}

Dataset dataset_of(const Profiles& profiles, std::span<const std::string> labels, const Decoder& decoder) {
  Dataset data = dataset_of(rows_of(profiles, decoder), decoder);
  data.labels = labels_of(labels, data.rows(), "labels");
  data.groups = labels_of(profiles.groups, data.rows(), "groups");
  return data;
}

Decoder decoder_of(const TrainedModel& model, const Profiles& profiles) {
  DataFormat format = model.format;
  if (!profiles.encoding.background.empty()) format.encoding.background = profiles.encoding.background;
  return decoder_for(format, format.stored, is_complex(profiles));
}

// `work(monitor)` makes a model.
template <class Work>
Trained run_training(const Progress& progress, const Work& work) {
  CallbackMonitor monitor(progress);
  return monitor.finish(with_cpp_messages([&] { return work(monitor); }));
}

}  // namespace

Model Model::load(const std::filesystem::path& path) { return ModelAccess::wrap(load_model(path)); }

Model Model::from_bytes(std::span<const std::byte> bytes) { return ModelAccess::wrap(model_from_bytes(bytes)); }

void Model::save(const std::filesystem::path& path) const { save_model(*trained_, path); }

std::vector<std::byte> Model::to_bytes() const {
  const std::string text = model_to_bytes(*trained_);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

const std::vector<std::string>& Model::classes() const { return trained_->classes; }
std::size_t Model::cells() const { return trained_->format.stored.cells; }
std::size_t Model::channels() const { return trained_->format.stored.channels / chirps(); }
std::size_t Model::chirps() const { return trained_->format.encoding.chirps; }
bool Model::separates_targets() const { return trained_->separates_targets(); }
const Options& Model::options() const { return trained_->options; }
const Summary& Model::summary() const { return trained_->summary; }
std::string Model::describe() const { return fmt::format("{}\n", fmt::join(describe_training(*trained_), "\n")); }

std::vector<Prediction> Model::predict(const Profiles& profiles, const WorkspaceOptions& options,
                                       const Progress& progress) const {
  return with_cpp_messages([&] {
    const Decoder decoder = decoder_of(*trained_, profiles);
    const RowValues rows = rows_of(profiles, decoder);
    const Labels groups = labels_of(profiles.groups, row_count(rows), "groups");
    CallbackMonitor monitor(progress);
    std::vector<Prediction> predictions;
    for (const RowPrediction& row :
         Predictor(*trained_, decision_of(options)).predict(rows, decoder, groups.codes(), monitor))
      predictions.push_back(prediction_of(row, *trained_));
    return predictions;
  });
}

Features Model::embed(const Profiles& profiles) const {
  return with_cpp_messages([&]() -> Features {
    const Decoder decoder = decoder_of(*trained_, profiles);
    const Matrix features = hrrp::embed(*trained_, rows_of(profiles, decoder), decoder);
    return {features.columns(), {features.values().begin(), features.values().end()}};
  });
}

Trained train(const Profiles& profiles, std::span<const std::string> labels, const Options& options,
              const Progress& progress) {
  return run_training(progress, [&](Monitor& monitor) {
    const size_t runs = profiles.channels * profiles.encoding.chirps;
    require(runs > 0 && !labels.empty() && value_count(profiles) % (labels.size() * runs) == 0,
            "{} values do not make {} profiles of {} channels", value_count(profiles), labels.size(),
            profiles.channels);
    const Decoder decoder(profiles.encoding, {value_count(profiles) / labels.size() / runs, runs}, is_complex(profiles),
                          profiles.cell_m);
    return train(dataset_of(profiles, labels, decoder), options, monitor);
  });
}

Trained calibrate(const Model& model, const Profiles& profiles, std::span<const std::string> labels,
                  const Progress& progress, bool force) {
  const TrainedModel& old = ModelAccess::unwrap(model);
  return run_training(progress, [&](Monitor& monitor) {
    return recalibrate(old, dataset_of(profiles, labels, decoder_of(old, profiles)), {}, monitor, force);
  });
}

Trained update(const Model& model, const Profiles& profiles, std::span<const std::string> labels,
               const Progress& progress) {
  const TrainedModel& old = ModelAccess::unwrap(model);
  return run_training(progress, [&](Monitor& monitor) {
    require_updatable(old);
    return update(old, dataset_of(profiles, labels, decoder_of(old, profiles)), {}, monitor);
  });
}

Trained forget(const Model& model, const std::vector<std::string>& classes, const Progress& progress) {
  return run_training(progress,
                      [&](Monitor& monitor) { return update(ModelAccess::unwrap(model), {}, classes, monitor); });
}

}  // namespace hrrp
