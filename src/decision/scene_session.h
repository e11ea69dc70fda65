#pragma once

#include <optional>
#include <vector>

#include "decision/decision.h"

namespace hrrp {

/// Separates one scene at a time, on the calling thread. The model must outlive it. Its memory grows with the largest
/// scene so far.
class SceneSession {
 public:
  SceneSession(const TrainedModel& model, const DecisionOptions& options);

  /// The channels as the training data had them. `noise_power` is NaN to have it estimated.
  std::span<const RowPrediction> separate(std::span<const Complex> sum, std::span<const Complex> diff, double range_m,
                                          double slope, double noise_power);
  /// A frame of the training data's size, for a model with antennas.
  std::span<const RowPrediction> separate(std::span<const float> frame, double range_m);
  std::span<const RowPrediction> separate(std::span<const Complex> frame, double range_m);

 private:
  template <class Value>
  std::span<const RowPrediction> separate_frame(std::span<const Value> frame, double range_m);
  template <class Value>
  void decode(const Encoding& encoding, Geometry stored, std::span<const Value> values, std::span<const Complex> diff);
  std::span<const RowPrediction> decide(double range_m, double slope, double noise_power);

  const TrainedModel& model_;
  SceneDecider decider_;
  std::optional<Decoder> decoder_;
  Decoder::Scratch decoding_;
  std::vector<float> amplitudes_;
  std::vector<Complex> sum_;
  std::vector<Complex> diff_;
  std::vector<RowPrediction> predictions_;
};

}  // namespace hrrp
