#pragma once

#include "profiles/part.h"
#include "profiles/views.h"
#include "scores/kernel_machine.h"

namespace hrrp {

/// A baseline: a support vector machine on standardised amplitudes, with a Gaussian kernel, C = 10 and gamma = 1 / the
/// number of values. The evidence for a class is its votes, with ties broken by the decision values.
class SvmPart final : public Part {
 public:
  static std::string name() { return "svm"; }
  static PartTraits traits() { return {.holds_out = HoldsOut::by_refitting, .novelty = Novelty::votes}; }

  explicit SvmPart(const PartTraining& training);
  SvmPart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return machine_.memory_bytes(); }
  std::string describe() const override { return "a support vector machine on standardised amplitudes"; }
  Cues cues() const override { return writer_.cues(); }
  std::string_view reference_contents() const override { return "profiles"; }

 private:
  KernelMachine fit_machine(const PartTraining& training);
  void standardize(View values) const;

  ViewWriter writer_;
  Matrix scaling_;  // The means, then one over the deviations.
  KernelMachine machine_;
};

}  // namespace hrrp
