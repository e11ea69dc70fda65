#pragma once

#include "profiles/part.h"
#include "scores/gaussian_kernel.h"

namespace hrrp {

/// How much of a profile's detail is blurred away. Speckle changes with the aspect far sooner than the envelope does.
enum class Envelope : std::uint8_t { fine, coarse };

/// Kernel ridge regression on the profile's envelope. With k(x, y) = exp(-gamma |x - y|^2), K its matrix among the
/// training rows and Y their classes, the class evidence is k(x, rows) (K + ridge I)^-1 Y. Novelty is the log of the
/// squared distance to the nearest of them.
class KernelRidgePart final : public Part {
 public:
  static std::string name(Envelope envelope) {
    return envelope == Envelope::fine ? "fine-envelope" : "coarse-envelope";
  }
  static PartTraits traits(Envelope envelope) {
    return {.stage = Stage::far_targets,
            .novelty = envelope == Envelope::coarse ? Novelty::envelope_distance : Novelty::none};
  }

  KernelRidgePart(const PartTraining& training, Envelope envelope);
  KernelRidgePart(const BundleReader& bundle, const PartContext& context, Envelope envelope);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override;
  std::string describe() const override;
  std::string_view reference_contents() const override { return "profiles"; }

 private:
  void write_envelopes(ConstView profiles, Matrix& envelopes, Buffer<float>& powers) const;

  Envelope envelope_;
  Geometry geometry_;
  Matrix mean_;
  Matrix axes_;
  GaussianKernel kernel_;  // Of the examples, along the axes.
  Matrix coefficients_;
};

}  // namespace hrrp
