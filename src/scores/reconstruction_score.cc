#include "scores/reconstruction_score.h"

#include "core/error.h"
#include "generative/autoencoder.h"
#include "kernels/vector.h"

namespace hrrp {

ReconstructionScore::ReconstructionScore(const ScoreFitting& fitting, bool adversarial)
    : autoencoder_(nn::train_autoencoder(
          fitting.rows.profiles, {fitting.rows.profiles.columns() / fitting.channels, fitting.channels}, adversarial,
          fitting.epochs, Random(fitting.seed).stream("autoencoder"), *fitting.monitor)) {}

ReconstructionScore::ReconstructionScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : autoencoder_(nn::FrozenNetwork::load(bundle, sizes.profile)) {
  require(autoencoder_.output_size() >= sizes.profile, "its autoencoder gives too few cells");
}

void ReconstructionScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  scratch.rows.resize(results.size(), autoencoder_.output_size());
  autoencoder_.run(batch.profiles, scratch.rows, scratch.network);
  for (size_t row = 0; row < results.size(); ++row) {
    results[row].score = kernels::squared_distance(batch.profiles[row], scratch.rows[row]) /
                         static_cast<double>(batch.profiles.columns());
  }
}

}  // namespace hrrp
