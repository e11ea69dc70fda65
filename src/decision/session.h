#pragma once

#include <optional>
#include <span>

#include "decision/decision.h"

namespace hrrp {

/// Predicts one profile at a time, on the calling thread, with no allocation. The model must outlive it.
class Session {
 public:
  /// Throws for a model of several targets.
  Session(const TrainedModel& model, const DecisionOptions& options);

  size_t values_per_profile() const { return model_.format.stored.size(); }

  /// Values as the training data had them. Any that cannot be a profile give an invalid prediction.
  RowPrediction predict(std::span<const float> values) { return decide(real_decoder_, values); }
  RowPrediction predict(std::span<const Complex> values) { return decide(complex_decoder_, values); }
  /// The latest one, decoded.
  ProfileBatch profile() const { return profile_; }
  /// Starts a new recording.
  void forget_dwell() { dwell_.clear(); }

 private:
  template <class Value>
  RowPrediction decide(const std::optional<Decoder>& decoder, std::span<const Value> values) {
    const bool decoded =
        decoder && values.size() == values_per_profile() && (decoder->gives_phase() || !uses_phase_) &&
        decoder->decode(values, profile_.amplitudes[0], decoding_, as_complex(profile_.complex_cells.values()));
    return decoded && is_valid_profile(profile_.amplitudes[0]) ? decide_amplitudes() : RowPrediction();
  }
  RowPrediction decide_amplitudes();

  const TrainedModel& model_;
  // Empty where the model cannot take such values.
  std::optional<Decoder> real_decoder_;
  std::optional<Decoder> complex_decoder_;
  Decider decider_;
  Dwell dwell_;
  bool uses_phase_;
  ProfileStore profile_;
  Matrix logits_;
  Decoder::Scratch decoding_;
  AnyScratch recognizing_;
};

}  // namespace hrrp
