#pragma once

#include <span>

#include "core/monitor.h"
#include "core/random.h"
#include "data/dataset.h"
#include "nn/frozen_network.h"
#include "profiles/profile_matcher.h"
#include "signal/preprocessing.h"

namespace hrrp {

/// A small network that looks at how a profile differs from its best matches, and says whether the difference is
/// that of another look at the same object (speckle, noise) or that of another object (a scatterer moved).
/// A distance cannot tell those apart. It sees only short stretches at a time, and knows no classes.
class ResidualNetwork {
 public:
  static constexpr size_t kMostExamples = 49'152;

  struct Scratch {
    Matrix pictures;
    Matrix outputs;
    nn::FrozenNetwork::Scratch network;
  };

  struct Training {
    ConstView amplitudes;  ///< Of `rows`.
    std::span<const size_t> rows;
    std::span<const size_t> labels;  ///< These two are of every row of the data.
    std::span<const size_t> blocks;
    std::span<const size_t> reference_rows;
    const Preprocessor& preprocessor;
    const ProfileMatcher& matcher;
    bool noise_floor;
  };

  /// Each row is matched with its own block left out: as it is, deformed, or with its whole class left out.
  ResidualNetwork(const Training& training, const Random& random, Monitor& monitor);
  ResidualNetwork(const BundleReader& bundle, Geometry geometry);
  void save(const BundleWriter& bundle) const;
  size_t memory_bytes() const { return network_.weight_count() * sizeof(float); }

  /// The log odds of another object. `templates` are the matcher's for the profile.
  double score(std::span<const float> profile, std::span<const float> templates, float noise_share,
               Scratch& scratch) const;

 private:
  nn::Extent extent() const { return {geometry_.cells, 3 * geometry_.channels + 1}; }
  void draw(std::span<const float> profile, std::span<const float> templates, float noise_share,
            std::span<float> picture) const;
  void add_examples(const Training& training, std::span<const size_t> places, size_t chunk, Random random,
                    View pictures) const;

  Geometry geometry_;
  // They bring profiles and their differences to a spread of 1.
  double profile_gain_ = 1;
  double difference_gain_ = 1;
  nn::FrozenNetwork network_;
};

}  // namespace hrrp
