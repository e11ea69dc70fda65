#pragma once

#include "scores/score.h"

namespace hrrp {

/// The mean squared error with which an autoencoder, plain or adversarial, rebuilds the preprocessed profile.
class ReconstructionScore final : public Score {
 public:
  ReconstructionScore(const ScoreFitting& fitting, bool adversarial);
  ReconstructionScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  size_t memory_bytes() const override { return autoencoder_.weight_count() * sizeof(float); }
  void save(const BundleWriter& bundle) const override { autoencoder_.save(bundle); }

 private:
  nn::FrozenNetwork autoencoder_;
};

}  // namespace hrrp
