#include "decision/scene_session.h"

#include "core/error.h"

namespace hrrp {

SceneSession::SceneSession(const TrainedModel& model, const DecisionOptions& options)
    : model_(model), decider_(model, options) {}

template <class Value>
void SceneSession::decode(const Encoding& encoding, Geometry stored, std::span<const Value> values,
                          std::span<const Complex> diff) {
  constexpr bool kComplex = std::is_same_v<Value, Complex>;
  if (!decoder_ || decoder_->stored() != stored || decoder_->takes_complex() != kComplex)
    decoder_.emplace(encoding, stored, kComplex);
  amplitudes_.resize(decoder_->geometry().cells);
  sum_.resize(amplitudes_.size());
  diff_.resize(amplitudes_.size());
  decoder_->decode(values, amplitudes_, decoding_, sum_);
  decoder_->decode_diff(diff, diff_, decoding_);
}

std::span<const RowPrediction> SceneSession::decide(double range_m, double slope, double noise_power) {
  require(range_m >= 0 && std::isfinite(range_m + slope) && slope != 0,
          "a scene needs a range_m of 0 or more and a slope, and has {} and {}", range_m, slope);
  const DataFormat& format = model_.format;
  predictions_.clear();
  decider_.decide({sum_, diff_, format.grid.cell_m, range_m + format.gate_m(), slope, noise_power}, 0, predictions_);
  return predictions_;
}

std::span<const RowPrediction> SceneSession::separate(std::span<const Complex> sum, std::span<const Complex> diff,
                                                      double range_m, double slope, double noise_power) {
  const Encoding& encoding = model_.format.encoding;
  require(!encoding.antennas, "this model makes sum and diff itself, so it takes the frame of all the antennas");
  require(sum.size() == diff.size(), "sum has {} cells, and diff has {}", sum.size(), diff.size());
  const bool has_any_length = encoding.background.empty() && encoding.chirps == 1;
  require(has_any_length || sum.size() == model_.format.stored.size(), "sum has {} values, and the model takes {}",
          sum.size(), model_.format.stored.size());
  decode(encoding, {sum.size() / encoding.chirps, encoding.chirps}, sum, diff);
  return decide(range_m, slope, noise_power);
}

template <class Value>
std::span<const RowPrediction> SceneSession::separate_frame(std::span<const Value> frame, double range_m) {
  const DataFormat& format = model_.format;
  if (!format.encoding.antennas) fail("this model was trained without antennas, so it takes sum and diff");
  require(frame.size() == format.stored.size(), "the frame has {} values, and the model takes {}", frame.size(),
          format.stored.size());
  const bool took_real = format.grid.cells < format.stored.cells;
  require(format.encoding.domain != Domain::beat || std::is_same_v<Value, float> == took_real,
          "the samples must be real or complex as the training data's were");
  decode(format.encoding, format.stored, frame, {});
  return decide(range_m, slope_of(*format.encoding.antennas), NAN);
}

std::span<const RowPrediction> SceneSession::separate(std::span<const float> frame, double range_m) {
  return separate_frame(frame, range_m);
}

std::span<const RowPrediction> SceneSession::separate(std::span<const Complex> frame, double range_m) {
  return separate_frame(frame, range_m);
}

}  // namespace hrrp
