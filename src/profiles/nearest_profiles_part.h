#pragma once

#include <array>

#include "calibration/score_normalization.h"
#include "profiles/recognizer.h"
#include "scores/nearest_row_score.h"

namespace hrrp {

/// The default. A classifier's features discard much that tells an unknown from a known, and a profile's distance
/// knows nothing of classes, so it looks at both and adds the evidence, each part on the scale of known profiles.
class TwoViewRecognizer final : public Recognizer {
 public:
  static constexpr std::string_view kKind = "two-view";

  /// The log distance to the nearest profiles, the log distance to the nearest feature, how far the network's output
  /// for made-up unknowns is above its best class, and the comparer's log odds.
  using Views = std::array<double, 4>;

  /// A network with one output more than there are classes, and the reference set as its features at unit length.
  struct Member {
    nn::Classifier network;
    NeighborIndex features;
  };

  /// All that is fitted to held-out rows.
  struct Fusion {
    Views weights{};
    std::vector<ScoreNormalization> trends;  ///< One for each view.
    double profile_vote = 0;                 ///< The weight of the nearest profiles in the choice of class.
    std::vector<double> allowances;          ///< Taken off the score, for each class.

    double score(const Views& views, const Covariates& covariates) const;
    /// `votes` are the network's class scores, and are overwritten.
    size_t classify(std::span<float> votes, std::span<const Neighbor> matches, std::span<const size_t> labels) const;
  };

  /// The views of a batch, without the fusion.
  struct Observer {
    Preprocessor preprocessor;
    ProfileMatcher matcher;
    size_t k;
    std::vector<size_t> labels;  ///< Of the reference set.
    std::optional<ResidualNetwork> comparer;
    std::vector<Member> members;
  };

  TwoViewRecognizer(Observer observer, Fusion fusion) : observer_(std::move(observer)), fusion_(std::move(fusion)) {}
  TwoViewRecognizer(const BundleReader& bundle, const RecognizerSizes& sizes);

  void assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
              Scratch& scratch) const override;
  Matrix embed(ConstView amplitudes) const override;
  ConstView reference_features() const override { return observer_.members.front().features.references(); }
  const Preprocessor& preprocessor() const override { return observer_.preprocessor; }
  size_t memory_bytes() const override;
  std::string_view reference_contents() const override { return "profiles"; }
  std::string_view kind() const override { return kKind; }
  void save(const BundleWriter& bundle) const override;

  /// From the scratch's profiles, fills its matches, its views and its votes, as means over the given members.
  static void observe(const Observer& observer, std::span<const Member> members, Exclusion exclusion,
                      std::span<const Assessment> started, Scratch& scratch);

 private:
  Observer observer_;
  Fusion fusion_;
};

}  // namespace hrrp
