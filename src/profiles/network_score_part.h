#pragma once

#include "core/monitor.h"
#include "profiles/recognizer.h"
#include "recipes/options.h"

namespace hrrp {

/// The published preprocessing and network, with one score on it.
class NetworkRecognizer final : public Recognizer {
 public:
  static constexpr std::string_view kKind = "network";

  NetworkRecognizer(Geometry geometry, nn::Classifier network, std::string score_name, std::unique_ptr<Score> score);
  NetworkRecognizer(const BundleReader& bundle, const RecognizerSizes& sizes);

  void assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
              Scratch& scratch) const override;
  Matrix embed(ConstView amplitudes) const override { return features_of(network_.features, amplitudes); }
  ConstView reference_features() const override {
    return score_name_ == "bdc" ? score_->index()->references() : ConstView();
  }
  const Preprocessor& preprocessor() const override { return preprocessor_; }
  size_t memory_bytes() const override { return network_.memory_bytes() + score_->memory_bytes(); }
  std::string_view reference_contents() const override { return score_->reference_contents(); }
  bool finds_neighbors() const override { return score_->index() != nullptr; }
  std::string_view kind() const override { return kKind; }
  void save(const BundleWriter& bundle) const override;

 private:
  Preprocessor preprocessor_;
  nn::Classifier network_;
  std::string score_name_;
  std::unique_ptr<Score> score_;
};

/// Trains the published network on the listed rows of preprocessed profiles.
nn::Classifier train_published_network(ConstView profiles, const Dataset& data, std::vector<size_t> rows,
                                       const Options& options, Monitor& monitor);

/// What a score needs, for the given rows of the training data. `network` may be null.
ScoreFitting fitting_for(const Dataset& data, std::span<const size_t> labels, const Activations& rows,
                         const nn::Classifier* network, const Options& options, Monitor& monitor);

/// The published method: the network trains on every row, and the threshold comes from those same rows.
FittedRecognizer fit_published(const Dataset& data, const Options& options, Monitor& monitor);

/// The same with a threshold from blocks that the network has not seen.
FittedRecognizer fit_calibrated_network(const Dataset& data, const Options& options, Monitor& monitor);

}  // namespace hrrp
