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

}  // namespace hrrp
