#pragma once

#include <span>
#include <vector>

#include "archive/bundle.h"
#include "neighbors/neighbor_index.h"
#include "signal/cyclic_warp.h"

namespace hrrp {

/// Finds the training profiles nearest to a profile, each at its best cyclic shift of up to `shifts` cells.
///
/// Trying every shift of every row would cost too much. So a shortlist comes from an exact search among short
/// sketches, blurred so that a small shift changes them little, and only the shortlist is matched in full.
/// Where shifts are allowed, the best few are also tried at half cells, and stretched as a change of elevation would.
class ProfileMatcher {
 public:
  static constexpr size_t kShortlist = 24;

  /// A reference profile against one of the query's looks, at one shift. Look 0 is the query itself.
  struct Fit {
    Neighbor match;
    size_t look = 0;
    size_t shift = 0;
  };

  struct Scratch {
    std::vector<Neighbor> shortlists;
    NeighborIndex::Scratch search;
    Matrix sketches;
    Matrix looks;
    Matrix moved;
    Matrix wrapped;
    Matrix dots;
  };

  /// `profiles` are preprocessed: at unit length or zero, as cells x channels.
  ProfileMatcher(Matrix profiles, Geometry geometry, size_t shifts);
  /// The profiles are not saved with it.
  ProfileMatcher(const BundleReader& bundle, Matrix profiles, Geometry geometry);
  void save(const BundleWriter& bundle) const;

  const Matrix& profiles() const { return profiles_; }

  size_t shifts() const { return shifts_; }
  size_t memory_bytes() const { return profiles_.values().size_bytes() + index_.memory_bytes(); }

  /// `kShortlist` matches a query, nearest first, on the calling thread; any beyond the reference set are infinitely
  /// far.
  void match(ConstView queries, Exclusion exclusion, std::span<Fit> matches, Scratch& scratch) const;
  /// On all threads.
  std::vector<Fit> match(ConstView queries, Exclusion exclusion = {}) const;
  /// From one query's matches: the best, and then the mean of the best four, each moved and stretched onto the query.
  void write_templates(std::span<const Fit> matches, Scratch& scratch, std::span<float> templates) const;

 private:
  // The query as it would be half a cell on, or slightly stretched, and the way back.
  struct Look {
    CyclicWarp there;
    CyclicWarp back;
  };

  std::vector<Look> make_looks() const;
  std::span<const float> wrap(std::span<const float> profile, Scratch& scratch) const;
  void take_looks(std::span<const float> query, Scratch& scratch) const;
  void fit_shifts(std::span<const float> query, std::span<Fit> fits, Scratch& scratch) const;
  void try_looks(Fit& fit, Scratch& scratch) const;
  void rank(std::span<const float> query, std::span<const Neighbor> shortlist, std::span<Fit> matches,
            Scratch& scratch) const;

  Matrix profiles_;
  Geometry geometry_;
  size_t shifts_;
  Matrix sketching_;  // Blurs and projects in one product.
  NeighborIndex index_;
  std::vector<Look> looks_ = make_looks();
};

/// log of the mean squared distance of the k nearest matches.
double log_distance(std::span<const ProfileMatcher::Fit> matches, size_t k);
double log_distance(Neighbor match);

}  // namespace hrrp
