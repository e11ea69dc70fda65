#include "profiles/kernel_ridge_part.h"

#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"
#include "signal/blur.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

// In cells. The deviations of the blurs are 1.2 and 4.
constexpr size_t kFineReach = 3;
constexpr size_t kCoarseReach = 10;
// More axes than this change no result.
constexpr size_t kEnvelopeAxes = 32;
// The solution's time grows with the cube of its examples. Larger sets have enough rows for the other parts.
constexpr size_t kMostRidgeExamples = 768;
// Five times more or less of the ridge, or twice of gamma, moves the accuracy by under a point.
constexpr float kKernelRidge = 0.1F;
// Gamma is this over the mean squared distance between two examples.
constexpr double kKernelSharpness = 2;

// The exponent of a kernel is good to about this.
constexpr float kKernelRounding = 1e-6F;

struct KernelRidgeWork {
  Buffer<float> powers;
  Matrix envelopes;
  Matrix centred;
  Matrix points;
  Matrix kernel_values;
};

// The amplitudes and the labels. Over a noise floor, each row also has a noisier copy, as a new recording may be.
std::pair<Matrix, std::vector<size_t>> ridge_examples(const PartTraining& training) {
  const std::vector<size_t> sources = training.references_by_class(kMostRidgeExamples);
  const size_t copies = training.has_noise_floor() ? 2 : 1;
  const std::vector<size_t> places = evenly_spaced(all_rows(copies * sources.size()), kMostRidgeExamples);
  std::vector<size_t> rows;
  for (const size_t place : places) rows.push_back(sources[place % sources.size()]);
  Matrix amplitudes = gather(training.references.profiles.amplitudes, rows);
  Random random = Random(training.options.seed).stream("envelopes");
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= sources.size()) add_random_noise(amplitudes[i], random);
  }
  return {std::move(amplitudes), gather(training.references.labels, rows)};
}

}  // namespace

KernelRidgePart::KernelRidgePart(const PartTraining& training, Envelope envelope)
    : envelope_(envelope), geometry_(training.geometry()) {
  const auto [amplitudes, labels] = ridge_examples(training);
  KernelRidgeWork work;
  write_envelopes(training.preprocessor.apply(amplitudes), work.envelopes, work.powers);
  mean_ = mean_row(work.envelopes);
  axes_ = leading_subspace(work.envelopes, std::min({kEnvelopeAxes, geometry_.size(), labels.size()}), 2);
  Matrix points(labels.size(), axes_.columns());
  project(work.envelopes, mean_[0], axes_, points, work.centred);
  // Two rows lie twice as far apart, in squares, as one does from the mean. The offset is that of rounding.
  const double spread = kernels::dot(points.values(), points.values()) / static_cast<double>(labels.size()) + 1e-10;
  kernel_ = {transposed(points), kKernelSharpness / (2 * spread)};
  coefficients_ = kernel_.ridge_coefficients(labels, training.classes(), kKernelRidge);
}

KernelRidgePart::KernelRidgePart(const BundleReader& bundle, const PartContext& context, Envelope envelope)
    : envelope_(envelope),
      geometry_(context.sizes.geometry),
      mean_(bundle.matrix("mean", 1, geometry_.size())),
      axes_(bundle.matrix("axes", geometry_.size(), BundleReader::kAny)),
      kernel_(bundle.matrix("examples", axes_.columns(), BundleReader::kAny), bundle.number("gamma")),
      coefficients_(bundle.matrix("coefficients", kernel_.vectors().columns(), context.sizes.classes)) {
  require(kernel_.gamma() > 0 && !coefficients_.empty(), "its part {} is not valid", name(envelope));
}

void KernelRidgePart::save(const BundleWriter& bundle) const {
  bundle.matrix("mean", mean_);
  bundle.matrix("axes", axes_);
  bundle.matrix("examples", kernel_.vectors());
  bundle.number("gamma", kernel_.gamma());
  bundle.matrix("coefficients", coefficients_);
}

// The fourth root of the blurred power, at unit length.
void KernelRidgePart::write_envelopes(ConstView profiles, Matrix& envelopes, Buffer<float>& powers) const {
  envelopes.resize(profiles.rows(), geometry_.size());
  powers.resize(geometry_.size());
  for (size_t row = 0; row < profiles.rows(); ++row) {
    std::ranges::copy(profiles[row], powers.begin());
    kernels::compress(powers, 0, 1);
    blur(powers, geometry_, envelope_ == Envelope::fine ? kFineReach : kCoarseReach, envelopes[row]);
    kernels::compress(envelopes[row], 0, -2);
    kernels::normalize(envelopes[row]);
  }
}

void KernelRidgePart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                             AnyScratch& scratch) const {
  auto& work = scratch.get<KernelRidgeWork>();
  write_envelopes(input.preprocessed, work.envelopes, work.powers);
  work.points.resize(results.size(), axes_.columns());
  project(work.envelopes, mean_[0], axes_, work.points, work.centred);
  kernel_.evaluate(work.points, work.kernel_values);
  kernels::multiply(work.kernel_values, coefficients_, classes);
  for (size_t row = 0; row < results.size(); ++row)
    results[row].score =
        std::log(std::max(-std::log(kernels::finite_maximum(work.kernel_values[row])), kKernelRounding));
}

size_t KernelRidgePart::memory_bytes() const {
  return axes_.values().size_bytes() + kernel_.vectors().values().size_bytes() + coefficients_.values().size_bytes();
}

std::string KernelRidgePart::describe() const {
  return fmt::format("kernel ridge regression on the profile's {} envelope",
                     envelope_ == Envelope::fine ? "fine" : "coarse");
}

}  // namespace hrrp
