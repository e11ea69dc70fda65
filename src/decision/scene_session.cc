#include "decision/scene_session.h"

#include "core/error.h"

namespace hrrp {

SceneSession::SceneSession(const TrainedModel& model, const DecisionOptions& options)
    : model_(model), decider_(model, options) {}

std::span<const RowPrediction> SceneSession::separate(std::span<const Complex> sum, std::span<const Complex> diff,
                                                      double range_m, double slope, double noise_power) {
  require(sum.size() == diff.size(), "sum has {} cells, and diff has {}", sum.size(), diff.size());
  require(range_m >= 0 && std::isfinite(range_m + slope) && slope != 0,
          "a scene needs a range_m of 0 or more and a slope, and has {} and {}", range_m, slope);
  const DataFormat& format = model_.format;
  if (!decoder_ || decoder_->stored().cells != sum.size())
    decoder_.emplace(format.encoding, Geometry{sum.size()}, true);
  sum_.resize(decoder_->geometry().cells);
  diff_.resize(sum_.size());
  decoder_->decode(sum, sum_, decoding_);
  decoder_->decode(diff, diff_, decoding_);
  const double gate_m = static_cast<double>(format.encoding.gate.value_or(Gate{}).begin) * format.grid.cell_m;
  predictions_.clear();
  decider_.decide({sum_, diff_, format.grid.cell_m, range_m + gate_m, slope, noise_power}, 0, predictions_);
  return predictions_;
}

}  // namespace hrrp
