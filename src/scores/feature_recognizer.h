#pragma once

#include <memory>
#include <optional>

#include "scores/score.h"

namespace hrrp {

/// A score and the paper's threshold, on features that come from outside. Safe to share between threads.
class FeatureRecognizer {
 public:
  struct Options {
    std::string score = "bdc";
    size_t k = 5;
    double phi = 0.05;
    /// The network's last layer, for a score that needs logits: features x classes, and one row.
    ConstView weights;
    ConstView bias;
  };

  /// Each label is below the number of classes, and each class has a row.
  FeatureRecognizer(ConstView features, std::span<const size_t> labels, std::span<const std::string> classes,
                    const Options& options);
  explicit FeatureRecognizer(std::span<const std::byte> bytes);
  std::string to_bytes() const;

  std::vector<Assessment> assess(ConstView features, Exclusion exclusion = {}) const;
  double threshold() const { return threshold_; }
  const std::vector<size_t>& boundary_rows() const { return boundary_rows_; }

 private:
  std::string name_;
  ScoreSizes sizes_;
  nn::FrozenNetwork head_;
  std::shared_ptr<const Score> score_;
  double threshold_ = 0;
  std::vector<size_t> boundary_rows_;
};

}  // namespace hrrp
