#pragma once

#include "scores/kernel_machine.h"
#include "scores/score.h"

namespace hrrp {

/// Minus the decision of a one-class support vector machine on up to 5,000 training features, with nu = 0.1 and
/// gamma = 1 / (columns x the variance of all their entries).
class OneClassScore final : public Score {
 public:
  explicit OneClassScore(const ScoreFitting& fitting);
  OneClassScore(const BundleReader& bundle, const ScoreSizes& sizes) : machine_(bundle, sizes.feature, 1) {}

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  std::string_view reference_contents() const override { return "features"; }
  size_t memory_bytes() const override { return machine_.memory_bytes(); }
  void save(const BundleWriter& bundle) const override { machine_.save(bundle); }

 private:
  KernelMachine machine_;
};

/// The same with a machine for each class, and minus the largest of their decisions. One machine encloses the space
/// between the classes too, which is where a network puts the features of unknown profiles.
class PerClassScore final : public Score {
 public:
  explicit PerClassScore(const ScoreFitting& fitting);
  PerClassScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  std::string_view reference_contents() const override { return "features"; }
  size_t memory_bytes() const override;
  void save(const BundleWriter& bundle) const override;

 private:
  std::vector<KernelMachine> machines_;
  std::vector<double> rows_;  // That each was fitted to. libsvm's decisions grow in proportion.
};

}  // namespace hrrp
