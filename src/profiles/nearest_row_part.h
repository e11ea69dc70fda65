#pragma once

#include "profiles/class_distances.h"
#include "profiles/part.h"
#include "profiles/views.h"

namespace hrrp {

/// In one view of the profile, the evidence for a class is -log of the squared distance to its nearest reference row.
/// Distances are taken along the view's leading principal axes, and what a profile has outside those is added.
class NearestRowPart final : public Part {
 public:
  /// What each member leaves in the scratch, under `slot`.
  struct Coordinates {
    Matrix along_axes;
    std::vector<float> outside;  ///< The squared length of the rest.
  };

  static std::string name(ProfileView view) { return fmt::format("nearest-{}", facts_of(view).name); }
  static PartTraits traits(ProfileView view);
  static size_t slot(ProfileView view, size_t member) { return member * kViews.size() + static_cast<size_t>(view); }

  NearestRowPart(const PartTraining& training, ProfileView view);
  NearestRowPart(const BundleReader& bundle, const PartContext& context, ProfileView view);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override;
  std::string describe() const override {
    return fmt::format("the nearest training row, by {}", facts_of(view_).description);
  }

  Cues cues() const override { return writer_.cues(); }
  std::string_view reference_contents() const override { return "profiles"; }
  std::optional<Matrix> embed(const ProfileBatch& given, ConstView preprocessed) const override;

  /// Its rows of the reference set, class by class, with their coordinates and their classes.
  std::span<const size_t> rows() const { return rows_; }
  ConstView points() const { return points_; }
  std::span<const size_t> labels() const { return labels_; }

 private:
  void index(ConstView values, const ReferenceSet& references, size_t classes);

  ProfileView view_;
  ViewWriter writer_;
  std::vector<size_t> rows_;
  Matrix mean_;
  Matrix axes_;
  Matrix points_;
  std::vector<size_t> labels_;
  ClassDistances distances_;
};

}  // namespace hrrp
