#pragma once

#include "core/random.h"
#include "profiles/nearest_profiles_part.h"

namespace hrrp {

/// A small network that looks at how a profile differs from its best matches, and says whether the difference is that
/// of another look at the same object (speckle, noise) or that of another object (a scatterer moved). A distance cannot
/// tell those apart. It sees only a few cells at a time, where the training profiles have an echo, and knows no
/// classes. Novelty is its log odds.
class ResidualNetworkPart final : public Part {
 public:
  static std::string name() { return "residual-network"; }
  static PartTraits traits() {
    return {.holds_out = HoldsOut::by_halves,
            .stage = Stage::networks,
            .needs = NearestProfilesPart::name(),
            .novelty = Novelty::learned,
            .weights = {0, 3.3},
            .follows_noise = false};
  }

  /// Each row is matched with its own block left out: as it is, as a synthetic outlier, or with its class left out.
  explicit ResidualNetworkPart(const PartTraining& training);
  ResidualNetworkPart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return network_.weight_count() * sizeof(float); }
  std::string describe() const override { return "a network that judges how a profile differs from its matches"; }

  std::shared_ptr<const Part> carried_over(std::span<const size_t> /*old_classes*/) const override {
    return std::make_shared<ResidualNetworkPart>(*this);
  }

 private:
  nn::Extent extent() const { return {window_.end - window_.begin, 3 * geometry_.channels + 1}; }
  void write_input(std::span<const float> profile, std::span<const float> templates, float noise_share,
                   std::span<float> input) const;
  void write_examples(const PartTraining& training, std::span<const size_t> rows, size_t chunk, Random random,
                      View inputs) const;

  Geometry geometry_;
  Gate window_;  // The cells that it looks at.
  // They bring profiles and their residuals to a spread of 1.
  double profile_gain_ = 1;
  double difference_gain_ = 1;
  nn::FrozenNetwork network_;
};

}  // namespace hrrp
