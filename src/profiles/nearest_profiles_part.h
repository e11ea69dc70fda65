#pragma once

#include "profiles/part.h"
#include "profiles/profile_matcher.h"

namespace hrrp {

/// The nearest reference profiles, each at its best shift. Novelty is the log of the mean squared distance to the k
/// nearest. A class gains by how much nearer its nearest match is than the farthest match of the shortlist.
class NearestProfilesPart final : public Part {
 public:
  static std::string name() { return "nearest-profiles"; }
  static PartTraits traits() {
    return {.holds_out = HoldsOut::by_exclusion, .novelty = Novelty::profile_distance, .weights = {1, 0.15}};
  }

  /// What it leaves in the scratch, for the residual network.
  struct Matches {
    std::vector<ProfileMatcher::Fit> fits;
    ProfileMatcher::Scratch matching;
    const ProfileMatcher* matcher = nullptr;

    std::span<const ProfileMatcher::Fit> of(size_t row) const {
      return std::span(fits).subspan(row * ProfileMatcher::kShortlist, ProfileMatcher::kShortlist);
    }
  };

  explicit NearestProfilesPart(const PartTraining& training);
  NearestProfilesPart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return matcher_.memory_bytes(); }
  std::string describe() const override;

  bool finds_neighbors() const override { return true; }
  std::string_view reference_contents() const override { return "profiles"; }

  const ProfileMatcher& matcher() const { return matcher_; }
  size_t k() const { return k_; }

 private:
  ProfileMatcher matcher_;
  size_t k_;
  std::vector<size_t> labels_;
  bool stores_profiles_ = false;
};

}  // namespace hrrp
