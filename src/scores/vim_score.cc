#include "scores/vim_score.h"

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

// The shortest feature whose logits are all zero, by the eigenvectors of the weights' K x K Gram matrix.
Matrix origin_of(const nn::FrozenNetwork& head) {
  const Matrix& weights = head.last_weights();
  const PrincipalAxes gram = principal_axes(weights, Matrix(1, weights.columns(), 0));
  const Matrix axes = transposed(gram.axes);
  Matrix solution(1, weights.columns(), 0);
  for (size_t i = 0; i < axes.rows() && gram.variances[i] > 1e-6 * gram.variances[0]; ++i) {
    const double along =
        kernels::dot(axes[i], head.last_bias()[0]) / (gram.variances[i] * static_cast<double>(weights.rows()));
    kernels::add_scaled(axes[i], static_cast<float>(-along), solution[0]);
  }
  Matrix origin(1, weights.rows());
  kernels::multiply(solution, transposed(weights), origin);
  return origin;
}

}  // namespace

VimScore::VimScore(const ScoreFitting& fitting) : origin_(origin_of(*fitting.head)) {
  const Matrix axes = transposed(principal_axes(fitting.rows.features, origin_).axes);
  minor_axes_ = transposed(axes.slice(axes.rows() / 2, axes.rows()));
  Scratch scratch;
  residuals(fitting.rows.features, scratch);
  std::vector<float> tops(fitting.labels.size());
  for (size_t row = 0; row < tops.size(); ++row) tops[row] = std::ranges::max(fitting.rows.class_scores[row]);
  // A loss with learned points may leave the top logit below zero.
  alpha_ = std::abs(mean(tops)) / (mean(scratch.values) + 1e-20);
}

VimScore::VimScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : origin_(bundle.matrix("origin", 1, sizes.feature)),
      minor_axes_(bundle.matrix("minor_axes", sizes.feature, BundleReader::kAny)),
      alpha_(bundle.number("alpha")) {}

void VimScore::save(const BundleWriter& bundle) const {
  bundle.matrix("origin", origin_);
  bundle.matrix("minor_axes", minor_axes_);
  bundle.number("alpha", alpha_);
}

void VimScore::residuals(ConstView features, Scratch& scratch) const {
  scratch.rows.resize(features.rows(), minor_axes_.columns());
  project(features, origin_[0], minor_axes_, scratch.rows, scratch.more_rows);
  scratch.values.resize(features.rows());
  for (size_t row = 0; row < features.rows(); ++row)
    scratch.values[row] = std::sqrt(kernels::dot(scratch.rows[row], scratch.rows[row]));
}

void VimScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  residuals(batch.features, scratch);
  for (size_t row = 0; row < results.size(); ++row)
    results[row].score = alpha_ * scratch.values[row] - log_sum_exp(batch.class_scores[row]);
}

}  // namespace hrrp
