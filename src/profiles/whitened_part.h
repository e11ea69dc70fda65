#pragma once

#include "profiles/nearest_row_part.h"

namespace hrrp {

/// What a whitened distance is measured to, and which differences it discounts.
enum class Whitening : std::uint8_t {
  nearest_row,  ///< Those between a row and its nearest row of the same class in another recording.
  class_mean,   ///< Those between a row and its class's mean, as in linear discriminant analysis.
};

/// The same evidence as a view's nearest rows give, with Mahalanobis distances. The covariance is that of differences
/// within a class, shrunk as by Ledoit and Wolf (2004).
class WhitenedPart final : public Part {
 public:
  static std::string name(ProfileView view, Whitening whitening) {
    return fmt::format("{}-{}", whitening == Whitening::class_mean ? "mean" : "whitened", facts_of(view).name);
  }
  static PartTraits traits(ProfileView view, Whitening whitening) {
    return {.holds_out = HoldsOut::by_refitting,
            .cues = facts_of(view).cues,
            .needs = NearestRowPart::name(view),
            .assumes_one_mode = whitening == Whitening::class_mean};
  }

  WhitenedPart(const PartTraining& training, ProfileView view, Whitening whitening);
  WhitenedPart(const BundleReader& bundle, const PartContext& context, ProfileView view, Whitening whitening);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override { bundle.matrix("transform", transform_); }
  size_t memory_bytes() const override { return distances_.memory_bytes(); }
  std::string describe() const override;

 private:
  void index(const NearestRowPart& source, size_t classes);

  ProfileView view_;
  Whitening whitening_;
  Matrix transform_;
  ClassDistances distances_;
};

/// The matrix that turns rows like these differences into rows of about unit covariance.
Matrix whitening_transform(ConstView differences);

}  // namespace hrrp
