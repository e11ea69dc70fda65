#pragma once

#include "scores/score.h"

namespace hrrp {

/// The distance to the k-th nearest training feature, all at unit length.
class DeepKnnScore final : public Score {
 public:
  explicit DeepKnnScore(const ScoreFitting& fitting);
  DeepKnnScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  const NeighborIndex* index() const override { return &index_; }
  void save(const BundleWriter& bundle) const override;

 private:
  size_t k_;
  NeighborIndex index_;
};

/// The distance to the nearest preprocessed training profile, which also gives the class. It needs no network.
class NearestProfileScore final : public Score {
 public:
  explicit NearestProfileScore(const ScoreFitting& fitting);
  NearestProfileScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  const NeighborIndex* index() const override { return &index_; }
  std::string_view reference_contents() const override { return "profiles"; }
  void save(const BundleWriter& bundle) const override;

 private:
  std::vector<size_t> labels_;
  NeighborIndex index_;
};

/// Copies `rows` to `result`, each at unit length.
void copy_at_unit_length(ConstView rows, Matrix& result);
Matrix at_unit_length(Matrix rows);

}  // namespace hrrp
