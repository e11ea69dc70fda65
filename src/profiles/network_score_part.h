#pragma once

#include "profiles/part.h"

namespace hrrp {

inline constexpr size_t kPublishedEpochs = 100;

/// The published network, with one of the scores on it.
class NetworkScorePart final : public Part {
 public:
  static std::string name() { return "network-score"; }
  static PartTraits traits() {
    return {.holds_out = HoldsOut::by_members, .stage = Stage::networks, .novelty = Novelty::learned};
  }

  static std::string_view score_of(const Options& options);

  explicit NetworkScorePart(const PartTraining& training);
  NetworkScorePart(const BundleReader& bundle, const PartContext& context);

  /// The same network, with its score fitted to other features. The score must be one that keeps them, and names the
  /// class itself.
  NetworkScorePart(const NetworkScorePart& old, ConstView features, std::span<const size_t> labels, size_t classes,
                   const Options& options);

  const Score& score() const { return *score_; }

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return network_.memory_bytes() + score_->memory_bytes(); }
  std::string describe() const override { return "the published network, scored by " + score_name_; }

  bool finds_neighbors() const override { return score_->index() != nullptr; }
  std::string_view reference_contents() const override { return score_->reference_contents(); }
  std::optional<Matrix> embed(const ProfileBatch& given, ConstView preprocessed) const override;
  ConstView reference_features() const override { return score_->reference_features(); }

 private:
  nn::Classifier network_;
  std::string score_name_;
  std::unique_ptr<Score> score_;
};

}  // namespace hrrp
